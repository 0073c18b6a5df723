import { groupBy } from "../../model/maps.ts";
import { anyKind, type Node } from "../../syntax/node.ts";
import { ITEM, type Path } from "../ir/dialect.ts";
import type { Program, TypeImport } from "../ir/program.ts";
import { keyOf } from "./expressions.ts";

const DEEPEST = 8;
const DECLARATIONS = anyKind([
  "interface_declaration",
  "type_alias_declaration",
  "enum_declaration",
]);

function declaredTypes(program: Program): Map<string | undefined, Node[]> {
  return groupBy(
    /\.[cm]?tsx?$|\.(?:vue|svelte|astro)$/.test(program.path)
      ? program.root.findAll(DECLARATIONS)
      : [],
    (declaration) => declaration.field("name")?.text,
  );
}

export function typeName(type: Node): Node | undefined {
  if (type.kind === "type_identifier" || type.kind === "nested_type_identifier") return type;
  const inner = /^(?:type_annotation|generic_type|union_type|parenthesized_type)$/.test(type.kind)
    ? type.children[0]
    : undefined;
  return inner && typeName(inner);
}

export function isClosedType(
  program: Program,
  type: Node,
  path: Path,
  imported: TypeImport,
  depth = 0,
): boolean {
  const closed = (inner: Node | undefined, at = path): boolean =>
    !!inner && depth < DEEPEST && isClosedType(program, inner, at, imported, depth + 1);
  const [key, ...rest] = path;
  const isItem = key === undefined || key === ITEM || /^\d+$|\)$/.test(key);
  switch (type.kind) {
    case "predefined_type":
      return /^(?:number|boolean|bigint)$/.test(type.text);
    case "literal_type":
    case "enum_declaration":
      return true;
    case "type_annotation":
    case "parenthesized_type":
    case "readonly_type":
      return closed(type.children[0]);
    case "union_type":
      return type.children.every((option) => isClosedType(program, option, path, imported, depth));
    case "intersection_type":
      return type.children.some((part) => closed(part));
    case "array_type":
      return isItem && closed(type.children[0], rest);
    case "generic_type": {
      const name = type.field("name")?.text ?? "";
      const argument = type.field("type_arguments")?.children[0];
      return /^(?:Readonly)?(?:Array|Set)$/.test(name)
        ? isItem && closed(argument, rest)
        : /^(?:Readonly|Partial|Required|Promise)$/.test(name) && closed(argument);
    }
    case "type_identifier": {
      const own = program.shared(declaredTypes).get(type.text)?.[0];
      const other = own || depth >= DEEPEST ? undefined : imported(program, type.text);
      const foreign = other?.program.shared(declaredTypes).get(other.name)?.[0];
      if (other && foreign) return isClosedType(other.program, foreign, path, imported, depth + 1);
      return type.text === "Date" || closed(own);
    }
    case "type_alias_declaration":
      return closed(type.field("value"));
    case "interface_declaration":
      return closed(type.field("body"));
    case "object_type":
    case "interface_body":
      return (
        key !== undefined &&
        closed(
          type.children.find((member) => keyOf(member.field("name")) === key)?.field("type"),
          rest,
        )
      );
    default:
      return false;
  }
}
