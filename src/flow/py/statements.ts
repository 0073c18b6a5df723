import type { Node } from "../../syntax/node.ts";
import { EACH, ITEM, type Part } from "../ir/dialect.ts";
import { type Arm, type Bind, listOf, type Statement } from "../ir/statement.ts";

const NEVER_RETURNS = /^(?:(?:flask|quart|sys|os|self|parser)\.)?(?:abort|_?exit|fail|error)\(/;
const HOLDS_STATEMENTS = new Set(
  `block else_clause finally_clause decorated_definition with_clause with_item`.split(" "),
);
const RUNS_NOTHING = /^(?:import|import_from|future_import|global|nonlocal|pass|type_alias)_/;
const SEQUENCES = new Set(["pattern_list", "tuple_pattern", "list_pattern", "tuple", "list"]);
const LITERAL = /^(?:string|concatenated_string|integer|float|true|false|none)$/;
const CAPTURE = {
  kind: "identifier",
  any: [
    {
      inside: { kind: "dotted_name", regex: "^\\w+$", not: { inside: { kind: "class_pattern" } } },
    },
    { inside: { any: [{ kind: "splat_pattern" }, { kind: "as_pattern" }] } },
  ],
};

/** The names that a pattern of a `match` gives a value. */
export const capturesIn = (pattern: Node): Node[] => pattern.findAll(CAPTURE);

function armOf(subject: Node, clause: Node): Arm {
  const patterns = clause.children.filter(({ kind }) => kind === "case_pattern");
  const [pattern] = patterns as [Node];
  const [inner] = pattern.children;
  const options = inner?.kind === "union_pattern" ? inner.children : listOf(inner);
  const isBare = patterns.length === 1 && /^\w+$/.test(pattern.text);
  const binds = patterns
    .flatMap(capturesIn)
    .map((target): Bind => ({ is: "bind", target, source: subject, path: isBare ? [] : [ITEM] }));
  const isValue = ({ kind, text }: Node): boolean =>
    LITERAL.test(kind) || (kind === "dotted_name" && text.includes("."));
  const hasValues =
    patterns.length === 1 && inner && options.every(isValue) && !/(?:^|\|)\s*-/.test(pattern.text);
  const fallback = isBare ? "any" : "unknown";
  return {
    matches: hasValues ? options : fallback,
    binds,
    guard: clause.child("if_clause")?.children[0],
    body: listOf(clause.child("block")),
  };
}

function lowerIf(node: Node): Statement {
  const clauses = [node, ...node.children.filter(({ kind }) => kind === "elif_clause")];
  const arms = clauses.map((clause) => ({
    test: clause.children[0] as Node,
    body: listOf(clause.child("block")),
  }));
  return { is: "if", arms, otherwise: listOf(node.child("else_clause")) };
}

function lowerLoop(node: Node): Statement {
  const [target, source] = [node.field("left"), node.field("right")];
  return {
    is: "loop",
    test: node.field("condition"),
    each: target && source && { is: "bind", target, source, path: [EACH] },
    body: listOf(node.field("body")),
    otherwise: node.child("else_clause"),
  };
}

function lowerTry(node: Node): Statement {
  const handlers = node.children.filter(({ kind }) => kind.startsWith("except"));
  return {
    is: "try",
    body: listOf(node.child("block")),
    handlers: handlers.map((handler) => listOf(handler.child("block"))),
    otherwise: node.child("else_clause"),
    always: node.child("finally_clause"),
  };
}

export function statement(node: Node): Statement {
  const { kind } = node;
  if (RUNS_NOTHING.test(kind)) return { is: "block", body: [] };
  if (HOLDS_STATEMENTS.has(kind)) return { is: "block", body: node.children };
  const [first, second] = kind.endsWith("_definition") ? [] : node.children;
  switch (kind) {
    case "expression_statement":
      return first?.kind === "call" && NEVER_RETURNS.test(node.text)
        ? { is: "jump", to: "throw", value: first }
        : { is: "block", body: node.children };
    case "with_statement":
      return /\bsuppress\(/.test(first?.text ?? "")
        ? { is: "try", body: node.children, handlers: [[]] }
        : { is: "block", body: node.children };
    case "as_pattern": {
      const target = second?.children[0];
      return first && target ? { is: "bind", target, source: first, path: [] } : { is: "run" };
    }
    case "if_statement":
      return lowerIf(node);
    case "assert_statement":
    case "if_clause":
      return { is: "if", arms: [{ test: first ?? node, body: [] }], otherwise: "throws" };
    case "for_statement":
    case "for_in_clause":
    case "while_statement":
      return lowerLoop(node);
    case "match_statement": {
      const arms = node.field("body")?.children.map((clause) => armOf(first as Node, clause));
      return { is: "switch", subject: first as Node, arms: arms ?? [], fallsThrough: false };
    }
    case "try_statement":
      return lowerTry(node);
    case "return_statement":
      return { is: "jump", to: "return", value: first };
    case "raise_statement":
      return { is: "jump", to: "throw", value: first };
    case "break_statement":
      return { is: "jump", to: "break" };
    case "continue_statement":
      return { is: "jump", to: "continue" };
    default:
      return { is: "run" };
  }
}

export function parts(pattern: Node): Part[] | undefined {
  if (!SEQUENCES.has(pattern.kind)) return undefined;
  const rest = pattern.children.findIndex(({ kind }) => kind.includes("splat"));
  return pattern.children.map((node, at) => {
    if (at === rest) return { node: node.children[0] ?? node };
    return { node, key: rest >= 0 && at > rest ? ITEM : String(at) };
  });
}
