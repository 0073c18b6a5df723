import type { Node } from "../../syntax/node.ts";

export const listOf = (node: Node | undefined): Node[] => (node ? [node] : []);

/** Gives a target, which may be a pattern, the value of an expression or of a part of it. */
export interface Bind {
  is: "bind";
  target: Node;
  source: Node;
  path: readonly string[];
}

export interface Loop {
  is: "loop";
  /** Runs once, before the first round. */
  first?: Node | undefined;
  test?: Node | undefined;
  testsLast?: boolean;
  /** For a loop over a collection. */
  each?: Bind;
  body: Node[];
  /** Runs after each round. */
  next?: Node | undefined;
  /** Runs when the loop ends without a `break`. */
  otherwise?: Node | undefined;
}

export interface Arm {
  /** The subject equals one of these; `any` for a default, `unknown` for a pattern. */
  matches: Node[] | "any" | "unknown";
  binds?: Bind[];
  guard?: Node | undefined;
  body: Node[];
  /** It never runs on into the next, although others may. */
  leaves?: boolean;
}

export interface Switch {
  is: "switch";
  first?: Node | undefined;
  subject: Node;
  arms: Arm[];
  /** An arm runs on into the next, unless it breaks. */
  fallsThrough: boolean;
}

export interface Try {
  is: "try";
  body: Node[];
  handlers: Node[][];
  /** Runs after a body that threw nothing. */
  otherwise?: Node | undefined;
  always?: Node | undefined;
}

export interface Jump {
  is: "jump";
  to: "return" | "throw" | "break" | "continue";
  value?: Node | undefined;
  label?: string | undefined;
}

/** A statement as the analysis sees it, in any language. */
export type Statement =
  /** An expression, or a declaration. */
  | { is: "run" }
  | { is: "block"; body: Node[] }
  | {
      is: "if";
      first?: Node | undefined;
      arms: { test: Node; body: Node[] }[];
      otherwise: Node[] | "throws";
    }
  | { is: "labelled"; label: string; body: Node }
  | Bind
  | Loop
  | Switch
  | Try
  | Jump;
