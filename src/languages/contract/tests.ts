import type { Program } from "../../flow/index.ts";
import type { Span } from "../../model/finding.ts";
import type { Node } from "../../syntax/node.ts";

/** How much an assertion can tell apart. A `void` one cannot fail. */
export const STRENGTH = { void: 0, vague: 1, partial: 2, exact: 3 } as const;

/** A mark that keeps a test from counting, such as a skip. */
export interface Mark {
  span: Span;
  what: string;
  hasCondition?: boolean;
}

export interface Declared {
  title: string;
  suite: string;
  marks: Mark[];
  isTable: boolean;
  /** The whole test with its table, the place that a finding points to, and its code. */
  node: Node;
  head: Node;
  body: Node | undefined;
  /** Its table's rows, where they are not a list before its body. One may be a line of a text. */
  rows?: (Node | string)[];
  /** The subtests in its body, which are declared by themselves. */
  inner?: Node[];
}

export interface Claim {
  node: Node;
  actual?: Node;
  expected?: Node;
  strength: number;
  isTrivial?: boolean;
  /** A call that only happens to throw, which counts in a test with no other assertion. */
  isImplicit?: boolean;
  /** The name of the call of which it only says that it gave no error. */
  checksErrorOf?: string | undefined;
  /** The project's own function that it calls to assert. */
  helper?: { name: string; isInFile: boolean };
}

/** How one language's test frameworks spell tests and assertions. */
export interface Framework {
  /** Kinds of nodes: `memberName` are those of a member's name, where that is no plain name. */
  kinds: { call: string; list: string; literal: string[]; memberName: string[] };
  testsIn(program: Program): Declared[];
  claimsIn(program: Program, body: Node): Claim[];
  /** Whether a list before a table's test names its columns, and so holds no rows. */
  isHeader?(items: string[]): boolean;
  /** Whether a failure inside `inner` is lost at its parent. */
  swallows?(parent: Node, inner: Node): boolean;
  /** `claimsIn` gives the calls of asserting helpers too, so no other call is taken for one. */
  claimsHelpers?: boolean;
  /** Where errors are results: the name of each call that may give one. */
  fallibleCallsIn?(program: Program, body: Node): string[];
  /** The queries that throw when they find nothing, as `ByText…` in normal form. */
  lookupsIn?(body: Node): string[];
  /** Whether a literal only words a failure. */
  isMessage?(literal: Node): boolean;
}
