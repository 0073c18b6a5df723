import { regex } from "../../model/regex.ts";
import type { Node } from "../../syntax/node.ts";
import { EACH, ITEM, KEYS, type Part } from "../ir/dialect.ts";
import type { Arm, Statement } from "../ir/statement.ts";
import { keyOf } from "./expressions.ts";

const NEVER_RETURNS = regex`
  ^(?:await\s+)?(?:notFound|redirect|forbidden|unauthorized|error|fail|abort|process\.exit
  |(?:ctx|c)\.throw)\(
`;
const HOLDS_STATEMENTS = new Set(
  `statement_block else_clause finally_clause lexical_declaration variable_declaration
  export_statement internal_module module`.split(/\s+/),
);
const RUNS_NOTHING = new Set(
  `import_statement interface_declaration type_alias_declaration ambient_declaration export_clause
  function_signature enum_declaration empty_statement namespace_export`.split(/\s+/),
);

const fields = (node: Node | undefined, ...names: string[]): Node[] =>
  names.flatMap((name) => node?.field(name) ?? []);

/** A chain of `else if` nests as deep as it is long, so it is flattened in a loop. */
function lowerIf(first: Node): Statement {
  const arms: { test: Node; body: Node[] }[] = [];
  let node: Node | undefined = first;
  for (; node?.kind === "if_statement"; node = node.field("alternative")?.children[0])
    arms.push({ test: node.field("condition") ?? node, body: fields(node, "consequence") });
  return { is: "if", arms, otherwise: node ? [node] : [] };
}

function lowerLoop(node: Node): Statement {
  const body = fields(node, "body");
  const [target, source] = fields(node, "left", "right");
  if (target && source) {
    const path = [node.field("operator")?.text === "in" ? KEYS : EACH];
    return { is: "loop", each: { is: "bind", target, source, path }, body };
  }
  const condition = node.field("condition");
  return {
    is: "loop",
    first: node.field("initializer"),
    test: condition?.kind === "empty_statement" ? undefined : condition,
    testsLast: node.kind === "do_statement",
    next: node.field("increment"),
    body,
  };
}

function armOf(arm: Node): Arm {
  const value = arm.field("value");
  return { matches: value ? [value] : "any", body: arm.children.slice(value ? 1 : 0) };
}

export function statement(node: Node): Statement {
  const { kind } = node;
  if (RUNS_NOTHING.has(kind)) return { is: "block", body: [] };
  if (HOLDS_STATEMENTS.has(kind)) return { is: "block", body: node.children };
  switch (kind) {
    case "expression_statement":
      return node.children[0]?.kind !== "assignment_expression" && NEVER_RETURNS.test(node.text)
        ? { is: "jump", to: "throw", value: node.children[0] }
        : { is: "block", body: node.children };
    case "if_statement":
      return lowerIf(node);
    case "for_statement":
    case "for_in_statement":
    case "while_statement":
    case "do_statement":
      return lowerLoop(node);
    case "switch_statement": {
      const arms = node.field("body")?.children.map(armOf) ?? [];
      return { is: "switch", subject: node.field("value") ?? node, arms, fallsThrough: true };
    }
    case "try_statement": {
      const handlers = fields(node, "handler").map((handler) => fields(handler, "body"));
      return { is: "try", body: fields(node, "body"), handlers, always: node.field("finalizer") };
    }
    case "labeled_statement":
      return { is: "labelled", label: node.field("label")?.text ?? "", body: lastOf(node) };
    case "return_statement":
      return { is: "jump", to: "return", value: node.children[0] };
    case "throw_statement":
      return { is: "jump", to: "throw", value: node.children[0] };
    case "break_statement":
      return { is: "jump", to: "break", label: node.children[0]?.text };
    case "continue_statement":
      return { is: "jump", to: "continue", label: node.children[0]?.text };
    default:
      return { is: "run" };
  }
}

const lastOf = (node: Node): Node => node.children.at(-1) as Node;

/** An element's position in an array pattern, where holes count. */
export function positionIn(pattern: Node, element: Node): number {
  return pattern.tokens.filter((token) => token.kind === "," && token.start < element.start).length;
}

function partAt(node: Node, key: string): Part {
  if (node.kind === "rest_pattern") return { node: lastOf(node) };
  return node.kind.endsWith("assignment_pattern")
    ? { node: node.field("left") ?? node, key, fallback: node.field("right") }
    : { node, key };
}

export function parts(pattern: Node): Part[] | undefined {
  if (pattern.kind === "array_pattern")
    return pattern.children.map((item) => partAt(item, String(positionIn(pattern, item))));
  if (pattern.kind !== "object_pattern") return undefined;
  return pattern.children.map((item) =>
    item.kind === "pair_pattern"
      ? partAt(lastOf(item), keyOf(item.field("key")) ?? ITEM)
      : partAt(item, (item.field("left") ?? item).text),
  );
}
