import type { Node } from "../../syntax/node.ts";
import { type Argument, type Assignment, type Entry, type Expr, ITEM } from "../ir/dialect.ts";
import { isString, lowerPercent, lowerString, stringValue } from "./strings.ts";

export const FUNCTIONS = new Set(["function_definition", "lambda"]);
export const CLASSES = new Set(["class_definition"]);

const WRAPPERS = new Set(["parenthesized_expression", "await", "type", "as_pattern"]);

export function unwrap(wrapped: Node): Node {
  let node = wrapped;
  while (WRAPPERS.has(node.kind) && node.children[0]) node = node.children[0];
  return node;
}

export function entry(node: Node): Entry | undefined {
  if (node.kind !== "pair" && node.kind !== "keyword_argument") return undefined;
  const [keyNode, value] = [node.field("key") ?? node.field("name"), node.field("value")];
  return (
    keyNode &&
    value && { key: node.kind === "pair" ? stringValue(keyNode) : keyNode.text, keyNode, value }
  );
}

export function assignment(node: Node): Assignment | undefined {
  const isWalrus = node.kind === "named_expression";
  if (!isWalrus && node.kind !== "assignment" && node.kind !== "augmented_assignment")
    return undefined;
  const [target, value] = isWalrus
    ? [node.field("name"), node.field("value")]
    : [node.field("left"), node.field("right")];
  return target && value && { target, value, isCompound: node.kind === "augmented_assignment" };
}

function argumentOf(node: Node): Argument {
  if (node.kind === "list_splat" || node.kind === "dictionary_splat")
    return { value: node.children[0] ?? node, spread: node.kind === "list_splat" || "keys" };
  const keyword = node.kind === "keyword_argument" ? entry(node) : undefined;
  return keyword ? { name: keyword.key, value: keyword.value } : { value: node };
}

function lowerCall(node: Node): Expr {
  const [callee, list] = [node.field("function"), node.field("arguments")];
  if (!callee || !list) return { is: "unknown" };
  const args = list.kind === "argument_list" ? list.children.map(argumentOf) : [{ value: list }];
  if (callee.text === "super") return { is: "self", isSuper: true };
  const isDictionary = callee.text === "dict" && args.length > 0 && args.every(({ name }) => name);
  return isDictionary
    ? { is: "record", entries: args.map(({ name, value }) => ({ key: name, value })) }
    : { is: "call", callee, args, form: "call" };
}

const operatorOf = (node: Node): string => node.field("operator")?.text ?? "";
const isNumber = (node: Node): boolean => node.kind === "integer" || node.kind === "float";

/** A chain of `+` nests as deep as it is long, so it is flattened in a loop. */
function summands(left: Node, right: Node): Node[] {
  const parts = [right];
  let node = left;
  for (
    ;
    node.kind === "binary_operator" && operatorOf(node) === "+";
    node = node.field("left") as Node
  ) {
    parts.push(node.field("right") as Node);
  }
  return [node, ...parts.reverse()];
}

function lowerBinary(node: Node): Expr {
  const [left, right] = [node.field("left"), node.field("right")];
  if (!left || !right) return { is: "unknown" };
  const operator = operatorOf(node).replace(/=$/, "");
  const operands = [left, right];
  if (operator === "%" && isString(unwrap(left))) return lowerPercent(unwrap(left), right);
  const repeated =
    operator === "*"
      ? operands.find((side) => isString(side) || /^(?:list|tuple)$/.test(side.kind))
      : undefined;
  if (repeated) return { is: "choice", options: [repeated], isCopy: true };
  if (!operands.some(isNumber)) {
    if (operator === "+" || operator === "%")
      return { is: "text", parts: operator === "+" ? summands(left, right) : operands, operator };
    // pathlib joins paths with a slash.
    if (operator === "/") return { is: "text", parts: [left, "/", right], operator };
    if (operator === "|") return { is: "choice", options: operands };
  }
  return { is: "operation", operator, operands };
}

function lowerComparison(node: Node): Expr {
  const [left, right] = node.children as [Node, Node | undefined];
  const written = node.text
    .slice(left.end - node.start, (right ?? left).start - node.start)
    .replace(/[\s\\]+/g, " ")
    .trim();
  if (node.children.length > 2) return { is: "operation", operator: "<", operands: node.children };
  return {
    is: "operation",
    operator: { is: "==", "is not": "!=" }[written] ?? written,
    operands: node.children,
  };
}

function lowerSubscript(node: Node): Expr {
  const [object, index] = [node.field("value"), node.field("subscript")];
  if (!object || !index) return { is: "unknown" };
  if (index.kind === "slice") return { is: "choice", options: [object], isCopy: true };
  const key = index.kind === "integer" ? index.text : stringValue(index);
  return key === undefined
    ? { is: "member", object, key: ITEM, index }
    : { is: "member", object, key };
}

export function lower(node: Node): Expr {
  const { kind } = node;
  const children = kind === "identifier" ? [] : node.children;
  switch (kind) {
    case "identifier":
      return node.text === "self" || node.text === "cls"
        ? { is: "self" }
        : { is: "name", name: node.text };
    case "string":
    case "concatenated_string":
      return lowerString(node);
    case "integer":
    case "float":
      return { is: "literal", value: Number(node.text.replaceAll("_", "")) };
    case "true":
    case "false":
      return { is: "literal", value: kind === "true" };
    case "none":
    case "ellipsis":
      return { is: "literal", value: null };
    case "dotted_name":
    case "attribute":
      return children[0]
        ? { is: "member", object: children[0], key: children[1]?.text ?? ITEM }
        : { is: "unknown" };
    case "subscript":
      return lowerSubscript(node);
    case "call":
      return lowerCall(node);
    case "binary_operator":
    case "augmented_assignment":
      return lowerBinary(node);
    case "comparison_operator":
      return lowerComparison(node);
    case "boolean_operator":
    case "unary_operator":
      return { is: "operation", operator: operatorOf(node), operands: children };
    case "delete_statement": {
      const operands = children[0]?.kind === "expression_list" ? children[0].children : children;
      return { is: "operation", operator: "delete", operands };
    }
    case "not_operator":
      return { is: "operation", operator: "not", operands: children };
    case "conditional_expression":
      return { is: "choice", options: children.filter((_, at) => at !== 1), test: children[1] };
    case "assignment":
    case "named_expression":
      return { is: "choice", options: children.slice(-1) };
    case "list":
    case "tuple":
    case "set":
    case "expression_list":
      return { is: "list", items: children.map(argumentOf) };
    case "list_comprehension":
    case "set_comprehension":
    case "generator_expression":
      return {
        is: "list",
        items: children.slice(0, 1).map(argumentOf),
        clauses: children.slice(1),
      };
    case "dictionary":
    case "dictionary_comprehension":
      return {
        is: "record",
        clauses: kind === "dictionary" ? undefined : children.slice(1),
        entries: children.flatMap(
          (child) => entry(child) ?? (child.kind === "dictionary_splat" ? argumentOf(child) : []),
        ),
      };
    default:
      return { is: FUNCTIONS.has(kind) ? "function" : CLASSES.has(kind) ? "class" : "unknown" };
  }
}
