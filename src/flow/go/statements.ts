import type { Node } from "../../syntax/node.ts";
import { EACH, ITEM, KEYS, type Part, resultKey } from "../ir/dialect.ts";
import { type Arm, type Bind, listOf, type Statement } from "../ir/statement.ts";
import { FUNCTIONS, namesIn } from "./expressions.ts";

const NEVER_RETURNS = /^(?:panic|os\.Exit|[\w.]+\.(?:Fatal|Panic)(?:f|ln)?)\(/;
const HOLDS_STATEMENTS = new Set(
  `block statement_list var_declaration var_spec_list const_declaration defer_statement go_statement`.split(
    " ",
  ),
);
const RUNS_NOTHING =
  /^(?:package_clause|(?:import|type|method)_declaration|(?:goto|fallthrough|empty)_statement)$/;

const bound = (target: Node, source: Node): Bind => ({ is: "bind", target, source, path: [] });

function lowerFor(node: Node): Statement {
  const body = node.field("body");
  const [head] = node.children.filter((child) => child !== body);
  const loop = { is: "loop", body: listOf(body) } as const;
  if (head?.kind === "for_clause")
    return {
      ...loop,
      first: head.field("initializer"),
      test: head.field("condition"),
      next: head.field("update"),
    };
  const source = head?.kind === "range_clause" ? head.field("right") : undefined;
  return head && source ? { ...loop, each: bound(head, source) } : { ...loop, test: head };
}

function armOf(clause: Node, binds: Bind[]): Arm {
  const statements = clause.child("statement_list");
  const values = clause.kind === "expression_case" ? clause.field("value")?.children : undefined;
  return {
    matches: values ?? (clause.kind === "default_case" && binds.length === 0 ? "any" : "unknown"),
    binds,
    body: [...listOf(clause.field("communication")), ...listOf(statements)],
    leaves: statements?.children.at(-1)?.kind !== "fallthrough_statement",
  };
}

function lowerSwitch(node: Node): Statement {
  const subject = node.field("value") ?? node;
  const binds = listOf(node.field("alias")).map((alias) => bound(alias, subject));
  const arms = node.children
    .filter(({ kind }) => kind.endsWith("_case"))
    .map((clause) => armOf(clause, binds));
  return { is: "switch", first: node.field("initializer"), subject, arms, fallsThrough: true };
}

function namedResultsAt(node: Node): Node | undefined {
  const results = node.closest(FUNCTIONS)?.field("result");
  return results?.kind === "parameter_list" && results.children[0]?.field("name")
    ? results
    : undefined;
}

export function statement(node: Node): Statement {
  const { kind } = node;
  if (RUNS_NOTHING.test(kind)) return { is: "block", body: [] };
  if (HOLDS_STATEMENTS.has(kind)) return { is: "block", body: node.children };
  const [first, second] = FUNCTIONS.has(kind) ? [] : node.children;
  switch (kind) {
    case "expression_statement":
      return NEVER_RETURNS.test(node.text)
        ? { is: "jump", to: "throw", value: first }
        : { is: "block", body: node.children };
    case "var_spec":
    case "const_spec":
      return node.field("value")
        ? { is: "run" }
        : bound(namesIn(node).length > 1 ? node : (first as Node), node);
    case "if_statement": {
      const arms = listOf(node.field("condition")).map((test) => ({
        test,
        body: listOf(node.field("consequence")),
      }));
      return {
        is: "if",
        first: node.field("initializer"),
        arms,
        otherwise: listOf(node.field("alternative")),
      };
    }
    case "for_statement":
      return lowerFor(node);
    case "expression_switch_statement":
    case "type_switch_statement":
    case "select_statement":
      return lowerSwitch(node);
    case "labeled_statement":
      return first && second
        ? { is: "labelled", label: first.text, body: second }
        : { is: "block", body: [] };
    case "return_statement":
      return { is: "jump", to: "return", value: first ?? namedResultsAt(node) };
    case "break_statement":
      return { is: "jump", to: "break", label: first?.text };
    case "continue_statement":
      return { is: "jump", to: "continue", label: first?.text };
    default:
      return { is: "run" };
  }
}

export function parts(target: Node): Part[] | undefined {
  const { kind } = target;
  if (kind === "range_clause") {
    const names = target.field("left")?.children ?? [];
    // A lone name takes a map's keys, but a channel's items.
    const keys = names.length === 1 ? [EACH] : [KEYS, ITEM];
    return names.map((node, at) => ({ node, key: keys[at] }));
  }
  if (kind !== "expression_list" && !kind.endsWith("_spec")) return undefined;
  const nodes = kind === "expression_list" ? target.children : namesIn(target);
  return nodes.map((node, at) => ({ node, key: resultKey(at) }));
}
