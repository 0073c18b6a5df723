import type { Node } from "../../syntax/node.ts";
import { ITEM, type Path } from "../ir/dialect.ts";
import type { Program, TypeImport } from "../ir/program.ts";
import { unwrap } from "./expressions.ts";

const DEEPEST = 8;
const CLOSED =
  /^(?:\w+\.)*(?:int|float|bool|None|Decimal|UUID\d?|date|datetime|time|timedelta|(?:Strict|Positive|NonNegative)(?:Int|Float|Bool)|IPv(?:4|6|Any)Address|con(?:int|float)\(.*)$/;
/** pydantic and FastAPI refuse a value that does not match. */
export const ANCHORED_PATTERN =
  /\b(?:pattern|regex)\s*=\s*r?["']\^(?:\[[^^\]][^\]]*\]|\\[^SWD]|[^.["'\\])*\$["']/;

/** For `list[int]`: `list`, and `int`. */
function generic(type: Node): { name: string; args: Node[] } | undefined {
  if (type.kind !== "generic_type" && type.kind !== "subscript") return undefined;
  const [head, ...rest] = type.children;
  return {
    name: head?.text.replace(/.*\./, "") ?? "",
    args: type.kind === "subscript" ? rest : (rest[0]?.children ?? []),
  };
}

export function typeName(wrapped: Node): Node | undefined {
  const type = unwrap(wrapped);
  if (type.kind === "identifier" || type.kind === "attribute") return type;
  const applied = generic(type);
  const inner =
    applied && /^(?:Optional|Annotated)$/.test(applied.name) ? applied.args[0] : type.children[0];
  return inner && type.kind !== "string" ? typeName(inner) : undefined;
}

export function isClosedType(
  program: Program,
  wrapped: Node,
  path: Path,
  imported: TypeImport,
  depth = 0,
): boolean {
  const type = unwrap(wrapped);
  const closed = (inner: Node | undefined, at = path): boolean =>
    !!inner && depth < DEEPEST && isClosedType(program, inner, at, imported, depth + 1);
  const [key, ...rest] = path;
  const isClass = type.kind === "class_definition";
  if (!isClass && (CLOSED.test(type.text) || ANCHORED_PATTERN.test(type.text))) return true;
  if (type.kind === "union_type" || type.kind === "binary_operator")
    return type.children.every((option) => closed(option));
  const { name, args = [] } = generic(type) ?? {};
  if (name === "Literal") return true;
  if (name === "Union") return args.every((option) => closed(option));
  if (name === "Optional" || name === "Annotated" || name === "Final") return closed(args[0]);
  if (name)
    return (
      /^(?:list|set|sequence|iterable|tuple)$/i.test(name) &&
      closed(args[0], key === ITEM ? rest : [])
    );

  const other =
    type.kind === "identifier" && depth < DEEPEST ? imported(program, type.text) : undefined;
  const foreign = other?.program.bindings.topLevel(other.name)?.writes[0];
  const given = foreign?.from.is === "value" ? foreign.from.node : foreign?.at;
  if (other && given) return isClosedType(other.program, given, path, imported, depth + 1);

  const declaration = program.resolve(type);
  if (declaration.kind !== "class_definition") return declaration !== type && closed(declaration);
  const bases = declaration.field("superclasses");
  if (/Enum\b|Choices\b/.test(bases?.text ?? "")) return true;
  const field = key === undefined ? undefined : program.bindings.field(declaration, key)?.writes[0];
  return field
    ? closed(field.type, rest) || ANCHORED_PATTERN.test(field.at.text)
    : (bases?.children ?? []).some((base) => closed(base));
}
