import type { Node } from "../../syntax/node.ts";
import { ITEM, type Occurrence, type Path, type Source, type Write } from "../ir/dialect.ts";
import { operatorOf, withLaterWrites } from "../ir/operators.ts";
import { CLASSES, FUNCTIONS, hasModifier, isLabel } from "./declarations.ts";

const SCOPES = new Set([
  ...FUNCTIONS,
  ...CLASSES,
  ...`program block constructor_body for_statement switch_block try_with_resources_statement`.split(
    " ",
  ),
]);
const ARMS = new Set(["switch_rule", "switch_block_statement_group"]);

export const valueFrom = (node: Node, path: Path = []): Source => ({ is: "value", node, path });
export const writeOf = (at: Node, from: Source, more: Partial<Write> = {}): Write => ({
  at,
  from,
  into: [],
  timing: "statement",
  ...more,
});

function typeOf(declaration: Node | undefined): Node | undefined {
  const type = declaration?.field("type");
  return type?.text === "var" ? undefined : type;
}

/** Before its declaration, a local's name may still mean a field. */
function local(name: Node, write: Write, scope = write.at.closest(SCOPES)): Occurrence {
  return { scope, since: scope && CLASSES.has(scope.kind) ? 0 : name.start, writes: [write] };
}

function ofParameter(name: Node, node: Node): Occurrence | undefined {
  const list = node.parent as Node;
  const fn = FUNCTIONS.has(list.kind) ? list : list.parent;
  // A record's components are its fields.
  if (!fn || !FUNCTIONS.has(fn.kind)) return undefined;
  const index = fn === list ? 0 : list.children.indexOf(node);
  const rest = node.kind === "spread_parameter";
  const from: Source = { is: "parameter", fn, node, index, name: name.text, path: [], rest };
  return { scope: fn, writes: [writeOf(node, from, { timing: "entry", type: typeOf(node) })] };
}

export function occurrence(name: Node): Occurrence | undefined {
  const parent = name.parent as Node;
  if (isLabel(name)) return undefined;
  const isNamed = parent.field("name") === name;
  if (CLASSES.has(parent.kind) && isNamed)
    return {
      scope: parent.closest(SCOPES),
      writes: [writeOf(parent, valueFrom(parent), { timing: "entry" })],
    };
  switch (parent.kind) {
    case "method_invocation":
      return isNamed ? undefined : {};
    case "formal_parameter":
      return isNamed ? ofParameter(name, parent) : {};
    case "inferred_parameters":
      return ofParameter(name, name);
    case "lambda_expression":
      return parent.field("parameters") === name ? ofParameter(name, name) : {};
    case "variable_declarator":
    case "resource": {
      if (!isNamed) return {};
      if (parent.parent?.kind === "spread_parameter") return ofParameter(name, parent.parent);
      const type = typeOf(parent.kind === "resource" ? parent : parent.parent);
      const write = writeOf(parent, valueFrom(parent.field("value") ?? parent), { type });
      const isOpen =
        parent.parent?.kind === "field_declaration" && !hasModifier(parent.parent, "final");
      return { ...local(name, write), writes: isOpen ? withLaterWrites(write) : [write] };
    }
    case "enhanced_for_statement": {
      const from = valueFrom(parent.field("value") ?? parent, [ITEM]);
      return isNamed ? local(name, writeOf(name, from, { type: typeOf(parent) }), parent) : {};
    }
    case "instanceof_expression": {
      const from = valueFrom(parent.field("left") ?? parent);
      return isNamed ? local(name, writeOf(parent, from, { type: parent.field("right") })) : {};
    }
    case "catch_formal_parameter":
      return local(name, writeOf(parent, { is: "unknown" }, { timing: "entry" }), parent.parent);
    case "type_pattern":
    case "record_pattern_component":
      return name.kind === "identifier"
        ? local(
            name,
            writeOf(name, { is: "unknown" }, { type: parent.children[0] }),
            parent.closest(ARMS),
          )
        : {};
    case "assignment_expression": {
      if (parent.field("left") !== name) return {};
      const isPlain = operatorOf(parent) === "=";
      const from = valueFrom((isPlain && parent.field("right")) || parent);
      return { writes: [writeOf(parent, from, { timing: isPlain ? "statement" : "append" })] };
    }
    case "update_expression":
      return {
        isReadToo: true,
        writes: [writeOf(parent, valueFrom(parent), { timing: "append" })],
      };
    default:
      return {};
  }
}
