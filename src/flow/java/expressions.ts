import type { Node } from "../../syntax/node.ts";
import { type Argument, type Assignment, type Entry, type Expr, ITEM } from "../ir/dialect.ts";
import { unescaped } from "../ir/escapes.ts";
import { lowerFormat } from "../ir/formats.ts";
import { lowerOperation, operatorOf, SOME_NUMBER } from "../ir/operators.ts";
import { CLASSES, FUNCTIONS, isLabel } from "./declarations.ts";
import { qualified } from "./packages.ts";

export const NAMES = new Set(["identifier", "type_identifier"]);

const UNKNOWN: Expr = { is: "unknown" };
const MAKES_LIST = /^(?:(?:List|Set|Stream)\.of|Arrays\.asList|Collections\.singleton(?:List)?)$/;
const LIST = /(?:^|\.)(?:ArrayList|LinkedList|Vector|\w*HashSet|TreeSet)$/;
const BUILDER = /(?:^|\.)StringBu(?:ilder|ffer)$/;
const MAP = /(?:^|\.)(?:\w*HashMap|TreeMap|Hashtable)$/;
const SWITCHES = new Set(["switch_expression"]);

export function unwrap(node: Node): Node {
  const { kind } = node;
  if (kind === "cast_expression") return unwrap(node.field("value") as Node);
  const [inner] =
    kind === "parenthesized_expression" || kind === "generic_type" ? node.children : [];
  return inner ? unwrap(inner) : node;
}

/** In `a.b()` the name `b` stands for the member `a.b`, which has no node of its own. */
export function userOf(node: Node): Node | undefined {
  const call = node.parent;
  return call?.kind === "method_invocation" && call.field("object") === node
    ? call.field("name")
    : undefined;
}

export function stringValue(node: Node | undefined): string | undefined {
  if (node?.kind !== "string_literal") return undefined;
  const { text } = node;
  return unescaped(text.startsWith('"""') ? text.slice(3, -3).trimStart() : text.slice(1, -1));
}

export function entry(node: Node): Entry | undefined {
  const [keyNode, value] = node.kind === "element_value_pair" ? node.children : [];
  return keyNode && value && { key: keyNode.text, keyNode, value };
}

export function assignment(node: Node): Assignment | undefined {
  const { kind } = node;
  if (kind === "assignment_expression") {
    const [target, value] = node.children;
    return target && value && { target, value, isCompound: operatorOf(node) !== "=" };
  }
  if (kind !== "variable_declarator" && kind !== "resource" && kind !== "instanceof_expression")
    return undefined;
  const [target, value] = [node.field("name"), node.field("value") ?? node.field("left")];
  return target && value && { target, value };
}

function argumentOf(node: Node): Argument {
  const named = entry(node);
  return named ? { name: named.key, value: named.value } : { value: node };
}

const listOfItems = (nodes: Node[]): Expr => ({ is: "list", items: nodes.map(argumentOf) });

function lowerPairs(nodes: Node[]): Expr {
  const keys = nodes.filter((_, at) => at % 2 === 0 && nodes[at + 1]);
  return {
    is: "record",
    entries: keys.map((keyNode, at) => ({
      key: stringValue(keyNode),
      keyNode,
      value: nodes[at * 2 + 1] as Node,
    })),
  };
}

function lowerFormatted(format: Node | undefined, values: Node[]): Expr | undefined {
  const text = stringValue(format);
  return text === undefined ? undefined : lowerFormat(text, values);
}

function lowerInvocation(node: Node, callee: Node, given: Node[]): Expr {
  const object = node.field("object");
  const isShort = object && object.end - object.start < 24;
  const name = `${isShort ? object.text.replace(/^java\.\w+\./, "") : ""}.${callee.text}`;
  if (MAKES_LIST.test(name) && (given.length !== 1 || !name.startsWith("Arrays")))
    return listOfItems(given);
  if (name === "Map.of") return lowerPairs(given);
  const text =
    name === "String.format"
      ? lowerFormatted(given[0], given.slice(1))
      : name.endsWith(".formatted") && lowerFormatted(object, given);
  return text || { is: "call", callee, args: given.map(argumentOf), form: "call" };
}

function lowerCreation(node: Node, callee: Node, given: Node[]): Expr {
  const name = node.child("class_body") ? "" : unwrap(callee).text;
  const content = given.filter(({ kind }) => !kind.endsWith("integer_literal"));
  if (BUILDER.test(name)) return listOfItems(content);
  if (LIST.test(name))
    return { is: "list", items: content.map((value) => ({ value, spread: true })) };
  if (MAP.test(name) && content.length === 0) return lowerPairs([]);
  return { is: "call", callee, args: given.map(argumentOf), form: "new" };
}

function lowerName(node: Node): Expr {
  if (isLabel(node)) return UNKNOWN;
  const call = node.parent;
  const object =
    call?.kind === "method_invocation" && call.field("name") === node && call.field("object");
  return object ? { is: "member", object, key: node.text } : { is: "name", name: node.text };
}

/** What the arms of a `switch` that is an expression give. */
function armResults(node: Node): Node[] {
  const rule = {
    any: [
      { kind: "yield_statement" },
      { kind: "expression_statement", inside: { kind: "switch_rule" } },
    ],
  };
  return node
    .findAll(rule)
    .filter((one) => one.closest(SWITCHES) === node)
    .flatMap(({ children }) => children);
}

export function lower(node: Node): Expr {
  const { kind } = node;
  if (NAMES.has(kind)) return lowerName(node);
  if (FUNCTIONS.has(kind)) return { is: "function" };
  if (CLASSES.has(kind)) return { is: "class" };
  if (kind.endsWith("integer_literal"))
    return { is: "literal", value: Number(node.text.replace(/_|[lL]$/g, "")) };
  if (kind.endsWith("floating_point_literal")) return SOME_NUMBER;
  const [first, second, third] = node.children;
  const given = node.field("arguments")?.children ?? [];
  switch (kind) {
    case "string_literal":
      return { is: "literal", value: stringValue(node) ?? "" };
    case "character_literal":
      return { is: "literal", value: unescaped(node.text.slice(1, -1)) };
    case "class_literal":
    case "enum_constant":
      return { is: "literal", value: first?.text ?? "" };
    case "true":
    case "false":
      return { is: "literal", value: kind === "true" };
    case "null_literal":
    case "variable_declarator":
      return { is: "literal", value: null };
    // These two stand for the `this` that a bare name leaves out.
    case "formal_parameters":
    case "class_body":
    case "this":
    case "super":
      return { is: "self", isSuper: kind === "super" };
    case "field_access":
    case "scoped_type_identifier":
    case "scoped_identifier":
    case "method_reference":
      return (
        qualified(node) ??
        (first ? { is: "member", object: first, key: node.children.at(-1)?.text ?? ITEM } : UNKNOWN)
      );
    case "array_access":
      return first && second ? { is: "member", object: first, key: ITEM, index: second } : UNKNOWN;
    case "method_invocation":
      return lowerInvocation(node, node.field("name") as Node, given);
    case "object_creation_expression":
      return lowerCreation(node, node.field("type") as Node, given);
    case "explicit_constructor_invocation":
    case "annotation":
    case "marker_annotation":
      return {
        is: "call",
        callee: node.field("constructor") ?? (first as Node),
        args: given.map(argumentOf),
        form: "call",
      };
    case "array_creation_expression":
      return listOfItems(node.field("value")?.children ?? []);
    case "array_initializer":
    case "element_value_array_initializer":
      return listOfItems(node.children);
    case "ternary_expression":
      return second && third ? { is: "choice", options: [second, third], test: first } : UNKNOWN;
    case "switch_expression":
      return { is: "choice", options: armResults(node) };
    case "unary_expression":
    case "binary_expression":
    case "assignment_expression":
      return lowerOperation(node);
    case "update_expression":
      return {
        is: "operation",
        operator: node.text.includes("++") ? "++" : "--",
        operands: node.children,
      };
    case "instanceof_expression":
      return { is: "operation", operator: "instanceof", operands: node.children.slice(0, 1) };
    default:
      return UNKNOWN;
  }
}
