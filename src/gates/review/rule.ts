import type { Program } from "../../flow/index.ts";
import type { Span, TextEdit } from "../../model/finding.ts";
import type { Effort } from "../../model/rule.ts";
import type { Node } from "../../syntax/node.ts";
import type { Family } from "../../syntax/script.ts";

export interface ReviewRule {
  id: string;
  effort: Effort;
  message: string;
  /** An ast-grep rule for each language. */
  match: Partial<Record<Family, object>>;
}

export interface Remark {
  at: Span;
  message?: string;
  /** What identifies it, where that is not its own code. */
  code?: string;
  /** Set when this one takes more effort than its rule does. */
  effort?: Effort | undefined;
  edit?: TextEdit | undefined;
}

/** What a few rules need to know of other files. */
export interface Surroundings {
  /** The texts of the route files beside this one. */
  neighbours(): string[];
  /** Whether another file takes this name from this one, or pytest does, as a fixture. */
  isTaken(name: string): boolean;
}

/**
 * Makes remarks of what a rule's `match` found, or finds them itself. `text` is the whole file with
 * its comments.
 */
export type Reviewer = (
  matches: Node[],
  program: Program,
  text: string,
  surroundings: Surroundings,
) => Remark[];

/** The fix that takes code out. What must go or change with it is worked out when it is made. */
export const removal = ({ start, end }: Span): TextEdit => ({ start, end, text: "" });
