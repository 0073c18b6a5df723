import type { Node } from "../../syntax/node.ts";
import {
  ARITHMETIC,
  isLogging,
  type Mutation,
  type Mutator,
  replacing,
  swapping,
} from "../contract/mutations.ts";

const SWAPS = {
  ...ARITHMETIC,
  "===": "!==",
  "!==": "===",
  "==": "!=",
  "!=": "==",
  "&&": "||",
  "||": "&&",
  "++": "--",
  "--": "++",
};
const DECLARES_ONLY = /^(?:type_|interface_|ambient_|import_|enum_|decorator$)/;
const IS_TEXT = /^(?:string|template_string)$/;

const operatorOf = (node: Node | undefined): string => node?.field("operator")?.text ?? "";
const unwrapped = (node: Node | undefined): Node | undefined =>
  node?.kind === "parenthesized_expression" || node?.kind === "await_expression"
    ? unwrapped(node.children[0])
    : node;

function buildsText(node: Node | undefined): boolean {
  if (IS_TEXT.test(node?.kind ?? "")) return true;
  return (
    /^\+=?$/.test(operatorOf(node)) && [node?.field("left"), node?.field("right")].some(buildsText)
  );
}

function onlyLogs(node: Node | undefined): boolean {
  if (node?.kind === "call_expression") return isLogging(node.field("function"));
  const isWrapper = node?.kind === "statement_block" || node?.kind === "expression_statement";
  return isWrapper && node.children.length > 0 && node.children.every(onlyLogs);
}

function isSpared(node: Node): boolean {
  if (DECLARES_ONLY.test(node.kind) || node.kind === "throw_statement") return true;
  if (node.kind === "new_expression") return /Error$/.test(node.field("constructor")?.text ?? "");
  if (node.kind === "if_statement")
    return !node.field("alternative") && onlyLogs(node.field("consequence"));
  return node.kind === "call_expression" && onlyLogs(node);
}

function ofCondition(condition: Node | undefined, values: string[]): Mutation[] {
  const inner = condition?.kind === "parenthesized_expression" ? condition.children[0] : condition;
  return inner ? values.flatMap((value) => replacing(inner, "condition", value)) : [];
}

function ofBinary(node: Node): Mutation[] {
  if (buildsText(node)) return [];
  const neutral = { "&&": "true", "||": "false" }[operatorOf(node)];
  const comparisons = [node.field("left"), node.field("right")].filter((side) =>
    /^[<>]=?$|^[!=]==?$/.test(operatorOf(side)),
  );
  const dropped = neutral ? comparisons.flatMap((side) => ofCondition(side, [neutral])) : [];
  return [...swapping(node, SWAPS), ...dropped];
}

function ofResult(value: Node | undefined): Mutation[] {
  const kind = unwrapped(value)?.kind ?? "undefined";
  if (!value || /^(?:undefined|null|statement_block|jsx_)/.test(kind) || onlyLogs(value)) return [];
  if (kind === "true" || kind === "false")
    return replacing(value, "result", String(kind !== "true"));
  const isTest = /^[<>]=?$|^[!=]==?$/.test(operatorOf(unwrapped(value)));
  return isTest ? ofCondition(value, ["true", "false"]) : replacing(value, "result", "undefined");
}

function ofStatement(node: Node): Mutation[] {
  const call = unwrapped(node.children[0]);
  const callee = call?.kind === "call_expression" ? call.field("function") : undefined;
  const isKept = !callee || isLogging(callee) || /^(?:super|require|import)$/.test(callee.text);
  return isKept ? [] : replacing(node, "call", ";");
}

function mutationsOf(node: Node): Mutation[] {
  switch (node.kind) {
    case "if_statement":
    case "ternary_expression":
      return ofCondition(node.field("condition"), ["true", "false"]);
    case "while_statement":
      return ofCondition(node.field("condition"), ["false"]);
    case "binary_expression":
    case "augmented_assignment_expression":
    case "update_expression":
      return ofBinary(node);
    case "unary_expression":
      return operatorOf(node) === "!" ? replacing(node, "operator", node.text.slice(1)) : [];
    case "return_statement":
      return ofResult(node.children[0]);
    case "arrow_function":
      return ofResult(node.field("body"));
    case "expression_statement":
      return ofStatement(node);
    default:
      return [];
  }
}

export const javascriptMutator: Mutator = {
  isSpared,
  mutationsOf,
  refusal: 'throw new Error("mutant");\n',
};
