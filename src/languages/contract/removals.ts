import type { Span, TextEdit } from "../../model/finding.ts";
import type { Node } from "../../syntax/node.ts";

/** All that one round of fixes takes out of a file. */
export interface Removals {
  text: string;
  goes(node: Node): boolean;
  /** Whether a node holds a comment other than those that end the line of something that goes. */
  holdsComment(node: Node): boolean;
  /** The end of a span, with a separator and a comment that are all that follows on its line. */
  endOfLine(span: Span): number;
  /** Takes a statement or an item out from among its siblings, with its separator. */
  fromList(node: Node, items?: Node[]): TextEdit;
}

/** The edit that takes a node out and leaves what a person would; undefined where none is safe. */
export type Remover = (node: Node, removals: Removals) => TextEdit | undefined;
