import type { Node } from "../../syntax/node.ts";
import type { Program } from "./program.ts";

/** Whether a value is a set of characters to choose from, and not a collection of things. */
export function isAlphabet(program: Program, node: Node): boolean {
  const value = program.resolve(node);
  const { is } = program.expr(value);
  return (
    is === "literal" ||
    is === "text" ||
    /char|alpha|digit|letter|ascii|hex|symbols/i.test(`${node.text} ${value.text.slice(0, 80)}`)
  );
}
