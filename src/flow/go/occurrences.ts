import type { Node } from "../../syntax/node.ts";
import {
  type Dialect,
  ITEM,
  KEYS,
  type Member,
  type Occurrence,
  type Path,
  RECEIVER,
  resultKey,
  type Source,
  type Write,
} from "../ir/dialect.ts";
import { operatorOf, withLaterWrites } from "../ir/operators.ts";
import { listOf } from "../ir/statement.ts";
import { entry, FUNCTIONS, namesIn } from "./expressions.ts";

const SCOPES = new Set(
  `source_file block if_statement for_statement expression_switch_statement type_switch_statement
  expression_case type_case default_case communication_case`.split(/\s+/),
);

const valueFrom = (node: Node, path: Path = []): Source => ({ is: "value", node, path });
const written = (at: Node, from: Source, more: Partial<Write> = {}): Write[] => [
  { at, from, into: [], timing: "statement", ...more },
];

/** A function's body shares its scope with the parameters. */
function scopeOf(node: Node): Node | undefined {
  const scope = node.closest(SCOPES);
  return scope?.parent && FUNCTIONS.has(scope.parent.kind) ? scope.parent : scope;
}

/** A local name holds only after its statement, whose right side may read an outer namesake. */
function declared(statement: Node, writes: Write[]): Occurrence {
  const scope = scopeOf(statement);
  return { scope, since: scope?.parent ? statement.end : 0, writes };
}

/** What the name at a position on the left is given by the values on the right. */
function sourceAt(position: number, right: Node): Source {
  const values = right.kind === "expression_list" ? right.children : [right];
  const own = values[position];
  return own ? valueFrom(own) : valueFrom(values[0] ?? right, [resultKey(position)]);
}

function ofParameter(name: Node, node: Node): Occurrence | undefined {
  const list = node.parent as Node;
  const fn = list.parent;
  if (!fn || !FUNCTIONS.has(fn.kind)) return undefined;
  const type = node.field("type");
  if (fn.field("result") === list)
    return {
      scope: fn,
      isReadToo: true,
      writes: written(node, valueFrom(node), { timing: "entry", type }),
    };
  const all = list.children.flatMap((one) => (one.field("name") ? namesIn(one) : [one]));
  const index = fn.field("receiver") === list ? RECEIVER : all.indexOf(name);
  const rest = node.kind.startsWith("variadic");
  const from: Source = { is: "parameter", fn, node, index, name: name.text, path: [], rest };
  return { scope: fn, writes: written(node, from, { timing: "entry", type }) };
}

function ofListed(name: Node, list: Node): Occurrence {
  const holder = list.parent as Node;
  const position = list.children.indexOf(name);
  if (holder.field("alias") === list)
    return {
      scope: holder,
      since: holder.field("value")?.end,
      writes: written(list, valueFrom(holder.field("value") ?? holder)),
    };
  const right = holder.field("left") === list && holder.field("right");
  if (!right) return {};
  if (operatorOf(holder).length > 1)
    return { writes: written(holder, valueFrom(holder), { timing: "append" }) };
  const from =
    holder.kind === "range_clause"
      ? valueFrom(right, [position === 0 ? KEYS : ITEM])
      : sourceAt(position, right);
  const declares = holder.tokens.some(({ kind }) => kind === ":=");
  return declares ? declared(holder, written(holder, from)) : { writes: written(holder, from) };
}

export function occurrence(name: Node): Occurrence | undefined {
  const { parent } = name;
  if (!parent || name.text === "_") return undefined;
  switch (parent.kind) {
    case "package_clause":
    case "import_spec":
      return undefined;
    case "qualified_type":
      return parent.field("name") === name ? undefined : {};
    case "literal_element": {
      const own = parent.parent && entry(parent.parent);
      return own?.keyNode === name && own.key !== undefined ? undefined : {};
    }
    case "parameter_declaration":
    case "variadic_parameter_declaration":
      return name.kind === "identifier" ? ofParameter(name, parent) : {};
    case "var_spec":
    case "const_spec": {
      if (name.kind !== "identifier") return {};
      const value = parent.field("value");
      const from = value ? sourceAt(namesIn(parent).indexOf(name), value) : valueFrom(parent);
      const writes = written(parent, from, { type: parent.field("type") });
      const isOpen = parent.kind === "var_spec" && !parent.closest(FUNCTIONS);
      return declared(parent, isOpen ? writes.flatMap(withLaterWrites) : writes);
    }
    case "expression_list":
      return ofListed(name, parent);
    case "inc_statement":
    case "dec_statement":
      return { isReadToo: true, writes: written(parent, valueFrom(parent), { timing: "append" }) };
    case "function_declaration":
    case "type_spec":
    case "type_alias":
      return parent.field("name") === name
        ? {
            scope: scopeOf(parent),
            writes: written(parent, valueFrom(parent), { timing: "entry" }),
          }
        : {};
    default:
      return {};
  }
}

/** The fields of a struct, or the methods of an interface. */
function elementsOf(classNode: Node): Node[] {
  const type = classNode.field("type");
  if (type?.kind === "struct_type") return type.children[0]?.children ?? [];
  return type?.kind === "interface_type" ? type.children : [];
}

export function members(classNode: Node): Member[] {
  return elementsOf(classNode).flatMap((at) => {
    const from: Source = at.kind === "method_elem" ? valueFrom(at) : { is: "unknown" };
    const [write] = written(at, from, { timing: "entry", type: at.field("type") }) as [Write];
    return namesIn(at).map(({ text }) => ({ name: text, write, isPrivate: false }));
  });
}

/** What a type embeds, or is another name for. */
export function heritage(classNode: Node): ReturnType<Dialect["heritage"]> {
  const embedded = elementsOf(classNode).filter((one) => !one.field("name"));
  const bases =
    classNode.kind === "type_alias"
      ? classNode.children.slice(-1)
      : embedded.flatMap(({ children }) => children.slice(0, 1));
  return { bases, interfaces: [] };
}

export function outerNames(node: Node): string[] {
  if (/^(?:source_file|(?:var|const|type)_declaration|var_spec_list)$/.test(node.kind))
    return node.children.flatMap(outerNames);
  return (/^(?:var|const)_spec$/.test(node.kind) ? namesIn(node) : listOf(node.field("name"))).map(
    ({ text }) => text,
  );
}
