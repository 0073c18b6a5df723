import type { Node } from "../../syntax/node.ts";
import { type Argument, type Assignment, type Entry, type Expr, ITEM } from "../ir/dialect.ts";
import { unescaped } from "../ir/escapes.ts";

export const FUNCTIONS = new Set([
  "arrow_function",
  "function_expression",
  "function_declaration",
  "generator_function",
  "generator_function_declaration",
  "method_definition",
]);
export const CLASSES = new Set(["class", "class_declaration", "abstract_class_declaration"]);

const WRAPS_FIRST = new Set([
  "parenthesized_expression",
  "await_expression",
  "as_expression",
  "satisfies_expression",
  "non_null_expression",
  "jsx_expression",
  "template_substitution",
  "instantiation_expression",
]);
const WRAPS_LAST = new Set(["sequence_expression", "type_assertion"]);

export function unwrap(wrapped: Node): Node {
  let node = wrapped;
  for (;;) {
    const inner = WRAPS_FIRST.has(node.kind)
      ? node.children[0]
      : WRAPS_LAST.has(node.kind)
        ? node.children.at(-1)
        : undefined;
    if (!inner) return node;
    node = inner;
  }
}

export function passedOver(wrapped: Node): Node[] {
  const inner = wrapped.kind === "parenthesized_expression" ? wrapped.children[0] : wrapped;
  return inner?.kind === "sequence_expression" ? inner.children.slice(0, -1) : [];
}

const operatorOf = (node: Node): string => node.field("operator")?.text ?? "";

/** A property's name; undefined when it is computed from something other than a literal. */
export function keyOf(key: Node | undefined): string | undefined {
  const inner = key?.kind === "computed_property_name" ? key.children[0] : key;
  if (inner?.kind === "string") return inner.text.slice(1, -1);
  return inner === key ? key?.text : undefined;
}

function argumentOf(node: Node): Argument {
  return node.kind === "spread_element"
    ? { value: node.children[0] ?? node, spread: true }
    : { value: node };
}

export function entry(node: Node): Entry | undefined {
  if (node.kind === "shorthand_property_identifier")
    return { key: node.text, keyNode: node, value: node };
  if (node.kind === "jsx_attribute") {
    const [keyNode, value] = node.children;
    return keyNode && { key: keyNode.text, keyNode, value: value ?? keyNode };
  }
  const [key, value] = node.kind === "pair" ? [node.field("key"), node.field("value")] : [];
  return (
    key &&
    value && {
      key: keyOf(key),
      keyNode: key.kind === "computed_property_name" ? key.children[0] : key,
      value,
    }
  );
}

function recordEntry(node: Node): Entry[] {
  if (node.kind === "spread_element") return [argumentOf(node)];
  if (node.kind === "method_definition") return [{ key: keyOf(node.field("name")), value: node }];
  const found = entry(node);
  return found ? [found] : [];
}

const SIDES: Record<string, [target: string, value: string]> = {
  variable_declarator: ["name", "value"],
  public_field_definition: ["name", "value"],
  field_definition: ["property", "value"],
  assignment_expression: ["left", "right"],
  augmented_assignment_expression: ["left", "right"],
};

export function assignment(node: Node): Assignment | undefined {
  const [target, value] = SIDES[node.kind]?.map((field) => node.field(field)) ?? [];
  const isCompound = node.kind === "augmented_assignment_expression";
  return target && value && { target, value, isCompound };
}

function templateParts(node: Node): (string | Node)[] {
  return node.children.map((child) =>
    child.kind === "template_substitution" ? child : unescaped(child.text),
  );
}

/** A chain of `+` nests as deep as it is long, so it is flattened in a loop. */
function summands(sum: Node): Node[] {
  const parts: Node[] = [];
  let node: Node | undefined = sum;
  for (
    ;
    node?.kind === "binary_expression" && operatorOf(node) === "+";
    node = node.field("left")
  ) {
    parts.push(node.field("right") ?? node);
  }
  return [...(node ? [node] : []), ...parts.reverse()];
}

const OPERATORS: Record<string, string> = {
  "&&": "and",
  "||": "or",
  "??": "or",
  "!": "not",
  "===": "==",
  "!==": "!=",
};

function lowerOperation(node: Node, operands: (Node | undefined)[]): Expr {
  const written = operatorOf(node);
  const operator = node.kind === "augmented_assignment_expression" ? written.slice(0, -1) : written;
  const present = operands.filter((operand) => operand !== undefined);
  const counts =
    present.some(({ kind }) => kind === "number") &&
    present.every(({ kind }) => /^(?:number|identifier|member_expression)$/.test(kind));
  if (operator === "+" && present.length === 2 && !(counts && written === "+"))
    return { is: "text", parts: written === "+" ? summands(node) : present, operator };
  return { is: "operation", operator: OPERATORS[operator] ?? operator, operands: present };
}

function lowerCall(node: Node, callee: Node | undefined): Expr {
  const list = node.field("arguments");
  if (!callee) return { is: "unknown" };
  if (list?.kind === "template_string")
    return { is: "call", callee, args: [{ value: list }], form: "tag" };
  const args = (list?.children ?? []).map(argumentOf);
  const form = node.kind === "new_expression" ? "new" : "call";
  const method = callee.kind === "member_expression" ? callee.field("property")?.text : undefined;
  const target = callee.field("object");
  if (method === "call" && target && !/hasOwnProperty/.test(callee.text))
    return { is: "call", callee: target, args: args.slice(1), form };
  if (method === "apply" && target && args.length === 2 && target.text !== "Reflect")
    return { is: "call", callee: target, args: [{ ...(args[1] as Argument), spread: true }], form };
  return { is: "call", callee, args, form };
}

function lowerElement(node: Node): Expr {
  const callee = node.field("name");
  const args = node.children.flatMap((child): Argument[] => {
    if (child.kind === "jsx_expression") return child.children.map(argumentOf);
    const attribute = entry(child);
    return attribute ? [{ name: attribute.key, value: attribute.value }] : [];
  });
  return callee ? { is: "call", callee, args, form: "element" } : { is: "unknown" };
}

function lowerMember(object: Node | undefined, key: string, index?: Node): Expr {
  if (!object) return { is: "unknown" };
  const literalKey =
    index?.kind === "string"
      ? index.text.slice(1, -1)
      : index?.kind === "number"
        ? index.text
        : undefined;
  return literalKey === undefined
    ? { is: "member", object, key, index }
    : { is: "member", object, key: literalKey };
}

export function lower(node: Node): Expr {
  const { kind } = node;
  switch (kind) {
    case "identifier":
    case "shorthand_property_identifier":
    case "shorthand_property_identifier_pattern":
    case "type_identifier":
    case "import":
    case "meta_property":
      return { is: "name", name: node.text };
    case "this":
      return { is: "self" };
    case "super":
      return { is: "self", isSuper: true };
    case "string":
      return { is: "literal", value: unescaped(node.text.slice(1, -1)) };
    case "number":
      return { is: "literal", value: Number(node.text.replace(/[_n]/g, "")) };
    case "true":
    case "false":
      return { is: "literal", value: kind === "true" };
    // A JSX attribute with no value stands for true.
    case "property_identifier":
      return { is: "literal", value: true };
    case "null":
    case "undefined":
      return { is: "literal", value: null };
    case "regex":
      return {
        is: "regex",
        source: node.field("pattern")?.text ?? "",
        flags: node.field("flags")?.text ?? "",
      };
    case "template_string": {
      const parts = templateParts(node);
      return parts.every((part) => typeof part === "string")
        ? { is: "literal", value: parts.join("") }
        : { is: "text", parts };
    }
    case "member_expression":
      return lowerMember(node.field("object"), node.field("property")?.text ?? ITEM);
    case "nested_type_identifier":
      return lowerMember(node.field("module"), node.field("name")?.text ?? ITEM);
    case "subscript_expression":
      return lowerMember(node.field("object"), ITEM, node.field("index"));
    case "call_expression":
      return lowerCall(node, node.field("function"));
    case "new_expression":
      return lowerCall(node, node.field("constructor"));
    case "jsx_opening_element":
    case "jsx_self_closing_element":
      return lowerElement(node);
    case "binary_expression":
    case "augmented_assignment_expression":
      return lowerOperation(node, [node.field("left"), node.field("right")]);
    case "unary_expression":
    case "update_expression":
      return lowerOperation(node, [node.field("argument")]);
    case "ternary_expression":
      return { is: "choice", options: node.children.slice(1), test: node.children[0] };
    case "assignment_expression":
      return { is: "choice", options: node.children.slice(1) };
    case "array":
      return { is: "list", items: node.children.map(argumentOf) };
    case "object":
      return { is: "record", entries: node.children.flatMap(recordEntry) };
    case "enum_declaration":
      return { is: "literal", value: 0 };
    default:
      return { is: FUNCTIONS.has(kind) ? "function" : CLASSES.has(kind) ? "class" : "unknown" };
  }
}
