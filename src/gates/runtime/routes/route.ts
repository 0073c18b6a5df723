import type { Tree } from "../../../graph/tree.ts";
import type { Term } from "../../../languages/contract/outline.ts";
import type { Family } from "../../../syntax/script.ts";
import type { Code } from "./code/code.ts";

export interface Route {
  /** As its framework writes it. */
  route: string;
  /** With `[name]` for a dynamic segment, and `[[name]]` for an optional one. */
  pattern: string;
  file: string;
  /** The code that declares it, where no file's name does. */
  declaration?: Term;
  /** Its own files, or its own code. */
  uses: (string | Term)[];
  /** The layouts and middleware that it shares with other routes. */
  wrappers: (string | Term)[];
  /** Files that set it up. A change in them chooses it only where it reaches no other route. */
  setUpBy?: string[];
  /** A server's handlers share files, so they are followed function by function. */
  isHandler?: boolean;
  /** Why it cannot be opened. Asked only of a route that would be, since it may parse files. */
  obstacle?(): string | undefined;
}

/** One app, as the frameworks see it. */
export interface Project {
  tree: Tree;
  code: Code;
  cwd: string;
  /** Without tests. Like all paths here, they start at the repository's root. */
  files: string[];
  inApp(path: string): string;
  dependsOn(name: string): boolean;
  /** The source files of a language whose text has this, so that only those are parsed. */
  holding(family: Family, sign: RegExp): string[];
}

export type Framework = (project: Project) => Route[];

export const NO_GET = "it does not answer GET";
export const UNKNOWN_PREFIX = "notyet cannot tell where it is mounted";
