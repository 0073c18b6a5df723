import type { Grammar } from "./scanner.ts";

/** A language's key in the rule files, and in every table that has a row for each language. */
export type Family = "js" | "py" | "go" | "java";

/** How one kind of file is parsed. */
export interface Syntax {
  family: Family;
  /** The first grammar that parses a file without errors is used. */
  grammars: Grammar[];
}

/** The code that a file holds, as one text in one syntax. */
export interface Script {
  syntax: Syntax;
  text: string;
  /** Turns an offset in `text` into one in the file. */
  toFile(offset: number): number;
}
