import type { Node } from "./node.ts";

/**
 * What formatters add, drop or swap: separators, brackets round an expression, and the style of
 * quotes.
 */
const LAYOUT = /[\s,;()"'`\\]+/g;

/** A node's code without its comments and layout, so that reformatting leaves it equal. */
export function normalForm(node: Node): string {
  let code = node.text;
  if (/\/[/*]|#/.test(code)) {
    for (const comment of node.comments().reverse()) {
      code = code.slice(0, comment.start - node.start) + code.slice(comment.end - node.start);
    }
  }
  return withoutLayout(code);
}

export function withoutLayout(code: string): string {
  return code.replace(LAYOUT, "");
}
