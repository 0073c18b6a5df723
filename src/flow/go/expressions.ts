import type { Node } from "../../syntax/node.ts";
import { type Argument, type Assignment, type Entry, type Expr, ITEM } from "../ir/dialect.ts";
import { unescaped } from "../ir/escapes.ts";
import { lowerFormat } from "../ir/formats.ts";
import { lowerOperation, operatorOf, SOME_NUMBER } from "../ir/operators.ts";

export const FUNCTIONS = new Set([
  "function_declaration",
  "method_declaration",
  "func_literal",
  "method_elem",
]);
export const CLASSES = new Set(["type_spec", "type_alias"]);
export const NAMES = new Set(["identifier", "type_identifier", "package_identifier"]);
export const STRINGS = new Set(["interpreted_string_literal", "raw_string_literal"]);

const HOLDS_ITEMS = /^(?:\[|chan\b|<-|strings\.Builder$|bytes\.Buffer$)/;
const UNKNOWN: Expr = { is: "unknown" };

const isTarget = ({ parent }: Node): boolean =>
  !!parent && parent.parent?.field("left") === parent && parent.kind === "expression_list";

/** A conversion, and a pointer that is not written through, stand for the value in them. */
function wrappedBy(node: Node): Node | undefined {
  switch (node.kind) {
    case "parenthesized_expression":
    case "literal_element":
      return node.children[0];
    case "expression_list":
      return node.children.length === 1 ? node.children[0] : undefined;
    case "unary_expression":
      return /^[&*]$/.test(operatorOf(node)) && !isTarget(node) ? node.field("operand") : undefined;
    case "type_assertion_expression":
      return node.field("operand");
    case "type_conversion_expression":
      return node.field("type")?.kind === "generic_type" ? undefined : node.field("operand");
    case "generic_type":
      return node.field("type");
    case "call_expression":
      return node.field("function")?.text === "string"
        ? node.field("arguments")?.children[0]
        : undefined;
    default:
      return undefined;
  }
}

export function unwrap(node: Node): Node {
  const inner = wrappedBy(node);
  return inner ? unwrap(inner) : node;
}

export function stringValue(node: Node | undefined): string | undefined {
  if (!node || !STRINGS.has(node.kind)) return undefined;
  const text = node.text.slice(1, -1);
  return node.kind === "raw_string_literal" ? text : unescaped(text);
}

export const namesIn = (declaration: Node): Node[] =>
  declaration.children.filter(({ kind }) => kind === "identifier" || kind === "field_identifier");

/** Whether a literal's keys are expressions, and not the names of fields. */
const hasComputedKeys = (body: Node | undefined): boolean =>
  body?.parent?.field("type")?.kind === "map_type";

export function entry(node: Node): Entry | undefined {
  const [written, value] = node.kind === "keyed_element" ? node.children : [];
  if (!written || !value) return undefined;
  const keyNode = unwrap(written);
  const isField = keyNode.kind === "identifier" && !hasComputedKeys(node.parent);
  return { key: isField ? keyNode.text : stringValue(keyNode), keyNode, value };
}

export function assignment(node: Node): Assignment | undefined {
  const { kind } = node;
  if (kind === "var_spec" || kind === "const_spec") {
    const [value, names] = [node.field("value"), namesIn(node)];
    return value && { target: names.length === 1 ? (names[0] as Node) : node, value };
  }
  if (kind === "send_statement") return { target: node, value: node.field("value") ?? node };
  if (!/^(?:assignment|receive)_statement$|^short_var_declaration$/.test(kind)) return undefined;
  const [target, value] = node.children;
  return target && value && { target, value, isCompound: operatorOf(node).length > 1 };
}

/** The empty value of a type, which may be filled through a pointer to it. */
function zeroOf(type: Node | undefined): Expr {
  const text = type?.text ?? "";
  return HOLDS_ITEMS.test(text) ? { is: "list", items: [] } : { is: "record", entries: [] };
}

const argumentOf = (node: Node): Argument =>
  node.kind === "variadic_argument"
    ? { value: node.children[0] ?? node, spread: true }
    : { value: node };

function lowerCall(callee: Node, given: Node[]): Expr {
  const args = given.map(argumentOf);
  const [first] = given;
  const name = callee.end - callee.start < 12 ? callee.text : "";
  if (name === "new" || name === "make") return zeroOf(first);
  if (name === "append" && first)
    return { is: "list", items: [{ value: first, spread: true }, ...args.slice(1)] };
  const format = name === "fmt.Sprintf" && !args.at(-1)?.spread ? stringValue(first) : undefined;
  const text = format === undefined ? undefined : lowerFormat(format, given.slice(1));
  return text ?? { is: "call", callee, args, form: "call" };
}

function lowerLiteral(body: Node): Expr {
  const { children } = body;
  if (children.length === 0) return zeroOf(body.parent?.field("type") ?? body);
  const entries = children.flatMap((child) => entry(child) ?? []);
  return entries.length > 0
    ? { is: "record", entries }
    : { is: "list", items: children.map(argumentOf) };
}

function lowerIndex(object: Node, index: Node): Expr {
  const key = index.kind === "int_literal" ? index.text : stringValue(index);
  return key === undefined
    ? { is: "member", object, key: ITEM, index }
    : { is: "member", object, key };
}

export function lower(node: Node): Expr {
  const { kind } = node;
  if (NAMES.has(kind)) return node.text === "_" ? UNKNOWN : { is: "name", name: node.text };
  if (STRINGS.has(kind)) return { is: "literal", value: stringValue(node) ?? "" };
  if (FUNCTIONS.has(kind)) return { is: "function" };
  if (CLASSES.has(kind)) return { is: "class" };
  const [first, second] = node.children;
  switch (kind) {
    case "rune_literal":
      return { is: "literal", value: unescaped(node.text.slice(1, -1)) };
    case "int_literal":
      return { is: "literal", value: Number(node.text.replaceAll("_", "")) };
    case "float_literal":
    case "iota":
    case "const_spec":
      return SOME_NUMBER;
    case "true":
    case "false":
      return { is: "literal", value: kind === "true" };
    // A switch with no subject compares its cases with true.
    case "expression_switch_statement":
    case "select_statement":
      return { is: "literal", value: true };
    case "nil":
      return { is: "literal", value: null };
    case "var_spec":
      return zeroOf(node.field("type"));
    case "selector_expression":
    case "qualified_type":
      return first && second ? { is: "member", object: first, key: second.text } : UNKNOWN;
    case "index_expression":
      return first && second ? lowerIndex(first, second) : UNKNOWN;
    case "slice_expression":
      return { is: "choice", options: node.children.slice(0, 1), isCopy: true };
    case "call_expression":
      return first ? lowerCall(first, node.field("arguments")?.children ?? []) : UNKNOWN;
    // The grammar cannot tell this from a call of a generic function.
    case "type_conversion_expression":
      return first ? lowerCall(first, node.children.slice(1)) : UNKNOWN;
    case "composite_literal":
      return second ? lowerLiteral(second) : UNKNOWN;
    case "literal_value":
      return lowerLiteral(node);
    // A channel, and what a pointer leads to, are taken for collections.
    case "send_statement":
    case "unary_expression": {
      const isInner = first && (kind === "send_statement" || /^(?:<-|\*)$/.test(operatorOf(node)));
      return isInner ? { is: "member", object: first, key: ITEM } : lowerOperation(node);
    }
    case "binary_expression":
    case "assignment_statement":
      return lowerOperation(node);
    case "inc_statement":
    case "dec_statement":
      return { is: "operation", operator: node.text.slice(-2), operands: node.children };
    case "expression_list":
      return { is: "results", values: node.children };
    // What a bare `return` gives.
    case "parameter_list":
      return { is: "results", values: node.children.flatMap(namesIn) };
    default:
      return UNKNOWN;
  }
}
