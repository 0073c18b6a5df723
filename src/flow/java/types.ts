import { regex } from "../../model/regex.ts";
import type { Node } from "../../syntax/node.ts";
import type { Typing } from "../ir/typing.ts";
import { annotationLike } from "./declarations.ts";
import { declarations } from "./heads.ts";

/** A byte or a char is a piece of text, and so is left out. */
const CLOSED = regex`
  ^(?:(?:List|Set|Collection|Optional)<)?(?:\w+\.)*(?:int|long|short|float|double|boolean|Integer
  |Long|Short|Float|Double|Boolean|Big(?:Decimal|Integer)|UUID|Instant|Duration|Date|Year(?:Month)?
  |(?:Local|Offset|Zoned)(?:Date|Time|DateTime))(?:\[\]|>)?$|^Class\b
`;
const HOLDS_ITEMS =
  /(?:List|Set|Map|Collection|Iterable|Iterator|Optional|Queue|Deque|Enumeration)</;
const ACCESSOR = /^(?:(set)|get|is)([A-Z])(.*)$/;

export function typeName(type: Node): Node | undefined {
  if (type.kind === "type_identifier" || type.kind === "scoped_type_identifier") return type;
  const inner =
    type.kind === "generic_type"
      ? type.children[0]
      : type.kind === "annotated_type" && type.children.at(-1);
  return inner ? typeName(inner) : undefined;
}

function writtenType(node: Node): Node | undefined {
  const { kind } = node;
  if (kind === "parenthesized_expression") return node.children[0] && writtenType(node.children[0]);
  return kind === "cast_expression" || kind === "object_creation_expression"
    ? node.field("type")
    : undefined;
}

export const typing: Typing = {
  declarations,
  // A class goes by its own name, since a `*` import does not show its package.
  nameOfImport: (_, path) => path.join("."),
  writtenType,
  itemType: (type) =>
    type.field("element") ??
    (HOLDS_ITEMS.test(type.text) ? type.child("type_arguments")?.children.at(-1) : undefined),
  resultType: (fn) => fn.field("type"),
  isClosed(type) {
    if (type.kind.endsWith("_declaration")) return type.kind === "enum_declaration";
    return CLOSED.test(type.text) || !!annotationLike(type.parent, /^Pattern$/);
  },
  takes(fn, count) {
    const all = fn.field("parameters")?.children ?? [];
    return all.at(-1)?.kind === "spread_parameter" ? count >= all.length - 1 : count === all.length;
  },
  // Lombok and records write these.
  accessedBy(method, count) {
    const [, sets, first = "", rest = method] = ACCESSOR.exec(method) ?? [];
    return count === (sets ? 1 : 0)
      ? { field: first.toLowerCase() + rest, isWrite: !!sets }
      : undefined;
  },
  fitsByMethods: false,
  implementerSign: (word) => ({ word, preceding: "\\b(?:implements|extends)\\b[^{;]{0,200}" }),
};
