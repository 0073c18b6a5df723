import type { Node } from "../../syntax/node.ts";
import { ITEM } from "../ir/dialect.ts";
import { type Arm, listOf, type Statement } from "../ir/statement.ts";
import { bodyOf, CLASSES, declaratorsOf, isStaticField } from "./declarations.ts";

const HOLDS_STATEMENTS = new Set(
  `block constructor_body expression_statement static_initializer finally_clause
  resource_specification synchronized_statement`.split(/\s+/),
);
const RUNS_NOTHING = /^(?:import|package|module|annotation_type)_declaration$|^assert_statement$/;

/** What runs when a class is loaded. */
const isStatic = (node: Node): boolean =>
  CLASSES.has(node.kind) || node.kind === "static_initializer" || isStaticField(node);

function armOf(subject: Node, clause: Node): Arm {
  const labels = clause.children.filter(({ kind }) => kind === "switch_label");
  const values = labels.flatMap(({ children }) => children);
  const [pattern] = values.filter(({ kind }) => kind === "pattern");
  const names = pattern?.findAll({
    kind: "identifier",
    inside: { any: [{ kind: "type_pattern" }, { kind: "record_pattern_component" }] },
  });
  const isDefault = labels.some(({ text }) => /\bdefault$/.test(text));
  return {
    matches: isDefault ? "any" : pattern ? "unknown" : values,
    binds: names?.map((target) => ({ is: "bind", target, source: subject, path: [] })),
    body: clause.children.slice(labels.length),
    leaves: clause.kind === "switch_rule",
  };
}

function lowerTry(node: Node): Statement {
  const handlers = node.children.filter(({ kind }) => kind === "catch_clause");
  return {
    is: "try",
    body: [...listOf(node.field("resources")), ...listOf(node.field("body"))],
    handlers: handlers.map((handler) => listOf(handler.field("body"))),
    always: node.child("finally_clause"),
  };
}

function lowerLoop(node: Node): Statement {
  const [target, source] = [node.field("name"), node.field("value")];
  return {
    is: "loop",
    first: node.field("init"),
    test: node.field("condition"),
    testsLast: node.kind === "do_statement",
    each: target && source && { is: "bind", target, source, path: [ITEM] },
    body: listOf(node.field("body")),
    next: node.field("update"),
  };
}

export function statement(node: Node): Statement {
  const { kind } = node;
  if (RUNS_NOTHING.test(kind)) return { is: "block", body: [] };
  if (HOLDS_STATEMENTS.has(kind)) return { is: "block", body: node.children };
  if (CLASSES.has(kind)) return { is: "block", body: bodyOf(node).filter(isStatic) };
  const [first, second] = node.children;
  switch (kind) {
    case "local_variable_declaration":
    case "field_declaration":
    case "constant_declaration":
      return { is: "block", body: declaratorsOf(node) };
    case "if_statement":
      return {
        is: "if",
        arms: [{ test: first as Node, body: listOf(node.field("consequence")) }],
        otherwise: listOf(node.field("alternative")),
      };
    case "for_statement":
    case "enhanced_for_statement":
    case "while_statement":
    case "do_statement":
      return lowerLoop(node);
    case "switch_expression": {
      const subject = first as Node;
      const arms = second?.children.map((clause) => armOf(subject, clause)) ?? [];
      return { is: "switch", subject, arms, fallsThrough: true };
    }
    case "try_statement":
    case "try_with_resources_statement":
      return lowerTry(node);
    case "labeled_statement":
      return first && second ? { is: "labelled", label: first.text, body: second } : { is: "run" };
    case "return_statement":
      return { is: "jump", to: "return", value: first };
    case "throw_statement":
      return { is: "jump", to: "throw", value: first };
    case "break_statement":
      return { is: "jump", to: "break", label: first?.text };
    case "continue_statement":
      return { is: "jump", to: "continue", label: first?.text };
    default:
      return { is: "run" };
  }
}
