import type { Program } from "../../../flow/index.ts";
import type { Node } from "../../../syntax/node.ts";

const DEEPEST = 12;

/** Indentation and line ends are layout also inside a long text, such as a snapshot. */
export const withoutIndentation = (text: string): string =>
  text.includes("\n") ? text.replace(/^[ \t]+|\r/gm, "").trim() : text;

/** A value that is spelt out in full, in one spelling whatever its quotes and layout. */
export function constantOf(program: Program, node: Node, depth = 0): string | undefined {
  if (depth > DEEPEST) return undefined;
  const expr = program.expr(program.resolve(node));
  const inner = (part: Node): string | undefined => constantOf(program, part, depth + 1);
  if (expr.is === "literal")
    return JSON.stringify(
      typeof expr.value === "string" ? withoutIndentation(expr.value) : expr.value,
    );
  if (expr.is === "operation") {
    const [operand, other] = expr.operands;
    const amount = expr.operator === "-" && operand && !other ? inner(operand) : undefined;
    return amount && `-${amount}`;
  }
  if (expr.is === "list") {
    const items = expr.items.map(({ value }) => inner(value));
    return items.includes(undefined) ? undefined : `[${items.join()}]`;
  }
  if (expr.is !== "record") return undefined;
  const entries = expr.entries.map(({ key, value }) => {
    const constant = inner(value);
    return constant && `${key}:${constant}`;
  });
  return entries.includes(undefined) ? undefined : `{${entries.sort().join()}}`;
}
