import type { Node } from "../../syntax/node.ts";
import { operatorOf } from "../ir/operators.ts";
import type { Typing } from "../ir/typing.ts";
import { CLASSES, namesIn } from "./expressions.ts";
import { declarations } from "./heads.ts";
import { nameOfImport } from "./packages.ts";

/** A byte or a rune is a piece of text, and so is left out. */
const CLOSED =
  /^(?:\*|\[\d*\])*(?:u?int(?:16|32|64)?|float\d+|bool|time\.(?:Time|Duration)|uuid\.UUID|net\.IP|netip\.Addr)$/;
/** A validator's tag that admits no free text. */
const CLOSING_TAG =
  /\b(?:binding|validate):"[^"]*\b(?:oneof=|alphanum\b|alpha\b|numeric\b|uuid|hexadecimal|ip\b)/;

export function typeName(type: Node): Node | undefined {
  if (type.kind === "type_identifier" || type.kind === "qualified_type") return type;
  const [inner] = /^(?:pointer|generic|parenthesized)_type$/.test(type.kind) ? type.children : [];
  return inner && typeName(inner);
}

function writtenType(node: Node): Node | undefined {
  const { kind } = node;
  if (kind === "composite_literal" || kind === "type_assertion_expression")
    return node.field("type");
  if (kind === "call_expression")
    return /^(?:new|make)$/.test(node.field("function")?.text ?? "")
      ? node.field("arguments")?.children[0]
      : undefined;
  const isWrapper =
    /^(?:parenthesized_expression|literal_element|expression_list)$/.test(kind) ||
    (kind === "unary_expression" && operatorOf(node) === "&");
  return isWrapper && node.children[0] ? writtenType(node.children[0]) : undefined;
}

/** One type for each name of a list of parameters or results. */
const typesIn = (list: Node): (Node | undefined)[] =>
  list.children.flatMap((one) =>
    (one.field("name") ? namesIn(one) : [one]).map(() => one.field("type")),
  );

export const typing: Typing = {
  declarations,
  nameOfImport,
  writtenType,
  itemType: (type) =>
    type.field("element") ?? (type.kind === "map_type" ? type.field("value") : undefined),
  resultType(fn, position) {
    const result = fn.field("result");
    return result?.kind === "parameter_list" ? typesIn(result)[position] : result;
  },
  isClosed(node) {
    const type = CLASSES.has(node.kind) ? node.field("type") : node;
    return CLOSED.test(type?.text ?? "") || CLOSING_TAG.test(node.parent?.field("tag")?.text ?? "");
  },
  takes(fn, count) {
    const list = fn.field("parameters") as Node;
    // One argument may be a call with several results.
    return count === 1 || list.text.includes("...") || typesIn(list).length === count;
  },
  receiverType(fn) {
    const type = fn.field("receiver")?.children[0]?.field("type");
    return type && typeName(type);
  },
  fitsByMethods: true,
  implementerSign: (_, word) => ({ word, preceding: "func \\([^)\\n]*\\) " }),
};
