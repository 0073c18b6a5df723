import type { Node } from "../../syntax/node.ts";
import type { Branch, Expr, Write } from "./dialect.ts";

/* The operators and conditions that Go's and Java's grammars spell alike. */

const NAMES: Record<string, string> = { "&&": "and", "||": "or", "!": "not", "/": "//" };

export const operatorOf = (node: Node): string => node.field("operator")?.text ?? "";

/** A chain of `+` nests as deep as it is long, so it is flattened in a loop. */
function summands(left: Node, right: Node): Node[] {
  const parts = [right];
  let node = left;
  while (node.kind === "binary_expression" && operatorOf(node) === "+") {
    parts.push(node.field("right") as Node);
    node = node.field("left") as Node;
  }
  return [node, ...parts.reverse()];
}

/** A unary or binary expression, or the new value that a compound assignment gives. */
export function lowerOperation(node: Node): Expr {
  const written = operatorOf(node);
  const operator = node.kind.startsWith("assignment") ? written.slice(0, -1) : written;
  const [left, right] = node.children;
  if (operator === "+" && left && right)
    return { is: "text", parts: summands(left, right), operator };
  return { is: "operation", operator: NAMES[operator] ?? operator, operands: node.children };
}

/** A number that is not worked out. No fraction is, since `/` is taken to divide whole numbers. */
export const SOME_NUMBER: Expr = { is: "operation", operator: "number", operands: [] };

/** A variable that other files can set keeps no condition from holding by its first value. */
export function withLaterWrites(write: Write): Write[] {
  const isFlag =
    write.from.is === "value" && /^(?:true|false|null|nil|\d+)$/.test(write.from.node.text);
  return isFlag ? [write, { ...write, timing: "default" }] : [write];
}

export function branch(node: Node): Branch | undefined {
  const test = node.field("condition");
  const [whenTrue, whenFalse] = [node.field("consequence"), node.field("alternative")];
  if (test && whenTrue)
    return {
      test,
      whenTrue,
      whenFalse,
      falseBlock: node.kind === "if_statement" ? whenFalse : undefined,
    };
  const [left, right] = node.kind === "binary_expression" ? node.children : [];
  if (left && operatorOf(node) === "&&") return { test: left, whenTrue: right };
  return left && operatorOf(node) === "||" ? { test: left, whenFalse: right } : undefined;
}
