import type { Node } from "../../syntax/node.ts";
import type { Expr } from "../ir/dialect.ts";
import { unescaped } from "../ir/escapes.ts";

/** A format such as `{price:.2f}` takes only a number. */
const NUMERIC_FORMAT = /^:[^{]*[dfxXeg%]$/;

function partsOf(node: Node): (string | Node)[] {
  if (node.kind === "concatenated_string") return node.children.flatMap(partsOf);
  const isRaw = /^\w*r/i.test(node.children[0]?.text ?? "");
  return node.children.flatMap((child): (string | Node)[] => {
    if (child.kind === "string_content") return [isRaw ? child.text : unescaped(child.text)];
    if (child.kind !== "interpolation") return [];
    return [
      NUMERIC_FORMAT.test(child.child("format_specifier")?.text ?? "")
        ? "0"
        : (child.field("expression") ?? child),
    ];
  });
}

export const isString = (node: Node): boolean =>
  node.kind === "string" || node.kind === "concatenated_string";

export function lowerString(node: Node): Expr {
  const parts = partsOf(node);
  const numbers = node.children.flatMap((child) =>
    child.kind === "interpolation" && !parts.includes(child.children[0] as Node)
      ? child.children.slice(0, 1)
      : [],
  );
  const isLiteral = numbers.length === 0 && parts.every((part) => typeof part === "string");
  return isLiteral ? { is: "literal", value: parts.join("") } : { is: "text", parts, numbers };
}

export function stringValue(node: Node | undefined): string | undefined {
  const expr = node && isString(node) ? lowerString(node) : undefined;
  return expr?.is === "literal" ? String(expr.value) : undefined;
}

/** `template % values`, with each value in its place where the template shows that. */
export function lowerPercent(template: Node, values: Node): Expr {
  const items = values.kind === "tuple" ? values.children : [values];
  const pieces = stringValue(template)
    ?.replaceAll("%%", "")
    .split(/(%[-#+ \d.]*[a-zA-Z])/);
  if (pieces?.length !== items.length * 2 + 1) return { is: "text", parts: [template, values] };
  const parts = pieces.map((piece, at) =>
    at % 2 === 0 ? piece : /[sra]$/.test(piece) ? (items[at >> 1] as Node) : "0",
  );
  return { is: "text", parts, numbers: items.filter((item) => !parts.includes(item)) };
}
