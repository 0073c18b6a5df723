import type { Node } from "../../syntax/node.ts";
import type { Expr } from "./dialect.ts";

const VERB = /(%[-#+ ,\d.]*[a-zA-Z])/;
const TAKES_NUMBER = /[dfegtbo]$/;

/** A printf-style format with each value in its place. Undefined if they do not pair up. */
export function lowerFormat(format: string, values: Node[]): Expr | undefined {
  const pieces = format.replace(/%[%n]/g, "").split(VERB);
  if (pieces.length !== values.length * 2 + 1) return undefined;
  const parts = pieces.map((piece, at) => {
    if (at % 2 === 0) return piece;
    return TAKES_NUMBER.test(piece) ? "0" : (values[at >> 1] as Node);
  });
  return { is: "text", parts, numbers: values.filter((value) => !parts.includes(value)) };
}
