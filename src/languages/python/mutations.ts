import type { Node } from "../../syntax/node.ts";
import {
  ARITHMETIC,
  isLogging,
  type Mutation,
  type Mutator,
  replacing,
  swapping,
} from "../contract/mutations.ts";

const SWAPS = { ...ARITHMETIC, "==": "!=", "!=": "==", and: "or", or: "and" };
const SPARED = /^(?:type|decorator|raise_statement|assert_statement|string|import_\w+)$/;
const NEVER_IN_TESTS = /TYPE_CHECKING|__name__/;

function onlyLogs(node: Node | undefined): boolean {
  if (node?.kind === "call") return isLogging(node.field("function"));
  const isWrapper = node?.kind === "block" || node?.kind === "expression_statement";
  return isWrapper && node.children.every(onlyLogs);
}

function isSpared(node: Node): boolean {
  if (SPARED.test(node.kind)) return true;
  if (node.kind !== "if_statement") return node.kind === "call" && onlyLogs(node);
  if (NEVER_IN_TESTS.test(node.field("condition")?.text ?? "")) return true;
  return !node.field("alternative") && onlyLogs(node.field("consequence"));
}

const buildsText = (node: Node): boolean =>
  node.kind === "string" || (node.kind === "binary_operator" && node.children.some(buildsText));

const ofCondition = (condition: Node | undefined, values: string[]): Mutation[] =>
  condition ? values.flatMap((value) => replacing(condition, "condition", value)) : [];

function ofResult(value: Node | undefined): Mutation[] {
  if (!value) return [];
  if (value.kind === "comparison_operator") return ofCondition(value, ["True", "False"]);
  const opposite = { true: "False", false: "True" }[value.kind];
  return replacing(value, "result", opposite ?? "None");
}

function ofStatement(node: Node): Mutation[] {
  const [first] = node.children;
  const call = first?.kind === "await" ? first.children[0] : first;
  return call?.kind === "call" && !onlyLogs(call) ? replacing(node, "call", "pass") : [];
}

function mutationsOf(node: Node): Mutation[] {
  switch (node.kind) {
    case "if_statement":
    case "elif_clause":
      return ofCondition(node.field("condition"), ["True", "False"]);
    case "conditional_expression":
      return ofCondition(node.children[1], ["True", "False"]);
    case "while_statement":
      return ofCondition(node.field("condition"), ["False"]);
    case "comparison_operator":
    case "boolean_operator":
      return swapping(node, SWAPS);
    case "binary_operator":
    case "augmented_assignment":
      return node.children.some(buildsText) ? [] : swapping(node, SWAPS);
    case "not_operator":
      return replacing(node, "operator", node.field("argument")?.text ?? node.text);
    case "return_statement":
      return ofResult(node.children[0]);
    case "expression_statement":
      return ofStatement(node);
    default:
      return [];
  }
}

export const pythonMutator: Mutator = {
  isSpared,
  mutationsOf,
  refusal: 'raise RuntimeError("mutant")\n',
};
