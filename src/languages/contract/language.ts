import type { Node } from "../../syntax/node.ts";
import type { Family, Script, Syntax } from "../../syntax/script.ts";
import type { FunctionReader } from "./functions.ts";
import type { ImportReader } from "./imports.ts";
import type { Mutator } from "./mutations.ts";
import type { Outline } from "./outline.ts";
import type { Remover } from "./removals.ts";
import type { TestProbes, TestRigs, TestSigns } from "./test-rigs.ts";
import type { Framework } from "./tests.ts";

/**
 * All that the gates know of one language. Every hook loads this much, so it holds only names and
 * patterns, and the code that reads the language is loaded by the first gate that asks for it.
 */
export interface Language {
  family: Family;
  /** By a file's extension, in lower case and with no dot. */
  syntaxes: ReadonlyMap<string, Syntax>;
  /** Files of another format that have code of this language inside. */
  markup?: {
    extensions: ReadonlySet<string>;
    reader(): Promise<(extension: string, text: string) => Script>;
  };
  files: FileNames;
  modules: ModuleSystem;
  sinkSigns: SinkSigns;
  testSigns: TestSigns;
  imports(): Promise<ImportReader>;
  tests(): Promise<Framework>;
  testProbes(): Promise<TestProbes>;
  /** A language without it has no mocks or snapshots that are read. */
  testRigs?(): Promise<TestRigs>;
  /** A language without it has no routes that the runtime gate can find. */
  outline?(): Promise<(root: Node, outline: Outline) => void>;
  /** A language without it has no changed functions whose running is watched. */
  functions?(): Promise<FunctionReader>;
  /** How a fix takes code out, where a statement may stand outside a block. */
  remover?(): Promise<Remover>;
  /** A language without it is not mutated. */
  mutator?(): Promise<Mutator>;
}

export interface FileNames {
  /** Tests, besides those that every language names alike, as `a.test.js` or `tests/a.py`. */
  test: RegExp;
  /** Files that declare types and run nothing. */
  typesOnly?: RegExp;
  /** Code that a running app is not expected to call, as migrations. */
  tooling?: RegExp;
  /** Files that decide what imports lead to. */
  manifest: RegExp;
}

export interface ModuleSystem {
  /** The files that are its modules. */
  file: RegExp;
  /** Specifiers that are known to be the runtime's own without a look at the project. */
  builtIn?: RegExp;
  /** What stands between the parts of a specifier. */
  separator: string;
  /** The ending of a file's name, where a specifier may spell it out. */
  writtenEnding?: RegExp;
  /** The name of the file that stands for its folder, where names are passed on through it. */
  packageFile?: string;
  /** Where an imported name may be a module of its own: the specifier of that module. */
  submodule?(specifier: string, name: string): string;
  /** Where an import from this folder may lead, for a caller that cannot list the project. */
  likelyFiles(specifier: string, folder: string): string[];
  /** The files of one folder see each other's names with no import. */
  isFolder?: boolean;
  hasDefaultExport: boolean;
  /** Whether what uses one method of an imported object counts as using its whole class. */
  sharesWholeClasses: boolean;
}

/** What a text must show for a sink to be reached in it. Without that it is not parsed. */
export interface SinkSigns {
  /** For a role of rules/flow, as `$response`: what a file shows when it has such a value. */
  roles: Record<string, RegExp>;
  /** A sticky pattern for what follows a module's name where the module is imported or used. */
  afterModule?: RegExp;
  /** A file may call a method of a type that only other files name. */
  infersTypes?: boolean;
}
