import type { Program } from "../../flow/index.ts";
import type { Node } from "../../syntax/node.ts";

/** Code that a request can reach. */
export interface Endpoint {
  /** Where a finding points. */
  node: Node;
  label: string;
  /** What identifies it in its file, where the label does not. */
  name?: string;
  /**
   * A `view` gets its URL from a table in another file, and an `entry` is a line of that table,
   * or a view that another one leads to.
   */
  kind?: "action" | "page" | "view" | "entry";
  /** The HTTP method, where the code gives a path too. */
  verb?: string;
  /** The URL's path, where the code gives it. */
  path?: string;
  /** The code that runs for this endpoint alone. */
  code: Node[];
  /** The app or router on which it is registered. */
  owner?: Node;
}

export interface Exported {
  node: Node;
  name: string;
}

/** What the checks that serve every language must ask about one language's parsed code. */
export interface Idioms {
  exportsOf(program: Program): Exported[];
  /** Whether a file can be asked to write out a default export. */
  canExportDefault(path: string): boolean;
  security: SecurityIdioms;
  /** Without it, the review rules that need it do not apply. */
  review?: ReviewIdioms;
}

export interface SecurityIdioms {
  endpointsOf(program: Program): Endpoint[];
  /** What else can have a guard, though no project is asked to give each one. */
  pagesOf(program: Program): Endpoint[];
  /** The kinds of nodes that can spell the name of an environment variable. */
  variableNameKinds: string[];
  /** The kinds of nodes that can give a setting its default. */
  fallbackKinds: string[];
  runsInBrowser: boolean;
  /** A plain variable can be a setting, and so a sink. */
  variablesAreSettings: boolean;
  /** Options are keyword arguments, so none can hide in an object that is made elsewhere. */
  optionsAreKeywords: boolean;
  /** Middleware also runs for the routes that were registered before it. */
  middlewareCoversEarlierRoutes: boolean;
  /** Under the `shell` option, a list's later items are the shell's own arguments. */
  shellReadsFirstItemOnly: boolean;
  /** Whether the code verifies a token with a call whose name does not say so. */
  verifiesToken?(scope: Node): boolean;
}

export interface ProjectTexts {
  paths(): string[];
  read(path: string): string;
  isTest(path: string): boolean;
}

/** Whether another file takes a name from the file at a path. */
export type TakenNames = (path: string) => (name: string) => boolean;

export interface ReviewIdioms {
  kinds: {
    call: string;
    /** For each kind of node that calls something, the field that names what it calls. */
    callees: Record<string, string>;
    /** The parents under which a call's result is dropped or only tested. */
    dropsOrTests: string[];
    record: string;
    errorHandler: string;
    declarations: string[];
  };
  /** Whether a call of this async function gives its promise, with no wrapper in between. */
  givesPromise(program: Program, callee: Node, fn: Node): boolean;
  /** An async function runs although nothing waits for it. */
  runsUnawaited: boolean;
  /** Whether the file is there to offer what it imports. */
  passesNamesOn?(program: Program): boolean;
  /** What a file needs when its last import goes. */
  inPlaceOfImports?(program: Program): string | undefined;
  /** Whether a name that is not exported is meant for its own file alone. */
  isPrivateName(name: string): boolean;
  /** Whether this declares a function that only its name keeps from other files. */
  isHiddenByName?(declaration: Node, name: string): boolean;
  /** Whether other files see the names at this file's top although it does not export them. */
  sharesTopLevel(program: Program): boolean;
  /** For a language with no exports. */
  takenNames?(project: ProjectTexts): TakenNames;
}
