import type { Span } from "../../model/finding.ts";
import type { Node } from "../../syntax/node.ts";

export interface Import extends Span {
  specifier: string;
  isTypeOnly?: boolean;
  /** Only its names are marked as types, so the compiler may keep the statement. */
  hasInlineTypes?: boolean;
  /** What loads it, where a package can offer each another file. A statement may become either. */
  loader?: "require" | "import" | "statement";
  /** The names that it takes. In Python each may be a module of its own. */
  names: string[];
  /** It stands in a `try`, so the program can do without it. */
  isOptional?: boolean;
  /** It is a name's first use, where the language needs no import. It may lead to nothing. */
  isImplied?: boolean;
}

export function impliedImports(uses: Node[], specifierOf: (text: string) => string): Import[] {
  const first = new Map(uses.toReversed().map((node) => [specifierOf(node.text), node]));
  return [...first]
    .map(([specifier, { span }]) => ({ specifier, ...span, names: [], isImplied: true }))
    .sort((a, b) => a.start - b.start);
}

/** What an import leads to. */
export type Target =
  /**
   * `folder` is set where the import takes a whole package, of which this is one file. `name` is
   * what the language calls the file, spelt as a package's name is.
   */
  | { is: "file"; path: string; folder?: string; name?: string }
  /** `name` is the whole specifier, with `node:` before a built-in module's. */
  | { is: "package"; name: string; undeclared?: string }
  | { is: "unresolved" };

export const UNRESOLVED: Target = { is: "unresolved" };

/** The project at one moment, as far as a resolver may look at it. */
export interface ProjectFiles {
  root: string;
  paths(): string[];
  has(path: string): boolean;
  /** Whether a file that git ignores, such as generated code, is on the disk. */
  hasIgnored(path: string): boolean;
  text(path: string): string | undefined;
}

export interface Resolver {
  /** One import may lead to several files. */
  (from: string, specifier: string, names: string[], loader?: Import["loader"]): Target[];
  /** Whether this file's compiler keeps a statement whose names are all types. */
  keepsEmptyImports?(from: string): boolean;
}

/** An import as it is after compiling. */
export function asCompiled<T extends Import>(one: T, from: string, resolver: Resolver): T {
  return one.hasInlineTypes && resolver.keepsEmptyImports?.(from)
    ? { ...one, isTypeOnly: undefined }
    : one;
}

export interface ImportReader {
  importsIn(root: Node): Import[];
  /** What a text seems to import, without a parse. It only narrows a search, and may say more. */
  likelyImports(text: string): Pick<Import, "specifier" | "names">[];
  resolverFor(files: ProjectFiles): Resolver;
  /** A user's glob for a package, spelt as a Target's name is. */
  asTargetGlob(glob: string): string;
}
