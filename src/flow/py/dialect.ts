import type { Node } from "../../syntax/node.ts";
import type { Branch } from "../dialect.ts";
import type { ProgramDialect } from "../program.ts";
import { assignment, CLASSES, entry, FUNCTIONS, lower, unwrap } from "./expressions.ts";
import { findRole } from "./handlers.ts";
import { members, occurrence } from "./occurrences.ts";
import { isClosedType, typeName } from "./types.ts";

const LEAVING = new Set([
  "return_statement",
  "raise_statement",
  "continue_statement",
  "break_statement",
]);
const HOLDS_STATEMENTS = new Set(["block", "else_clause", "elif_clause", "except_clause"]);
const NEVER_RETURNS = /^(?:\w+\.)?(?:abort|exit|fail|error)\(/;

function leaves(statement: Node): boolean {
  if (HOLDS_STATEMENTS.has(statement.kind)) return statement.children.some(leaves);
  const isCall =
    statement.kind === "expression_statement" &&
    NEVER_RETURNS.test(statement.text) &&
    !/^log/i.test(statement.text);
  return isCall || LEAVING.has(statement.kind);
}

function branch(node: Node): Branch | undefined {
  const [first, second, third] = node.children;
  if (!first) return undefined;
  switch (node.kind) {
    case "assert_statement":
      return { test: first, falseBlock: "leaves" };
    case "if_clause":
      return { test: first, whenTrue: node.parent?.children[0] };
    case "boolean_operator":
      return node.field("operator")?.text === "and"
        ? { test: first, whenTrue: second }
        : { test: first, whenFalse: second };
    case "conditional_expression":
      return second && { test: second, whenTrue: first, whenFalse: third };
    case "if_statement":
    case "elif_clause": {
      const whole = node.kind === "if_statement" ? node : (node.parent as Node);
      const next = whole.children.find((clause) => clause.start >= (second?.end ?? Infinity));
      const whenFalse = next && { start: next.start, end: whole.end };
      return {
        test: first,
        whenTrue: second,
        whenFalse,
        trueBlock: second,
        falseBlock: next?.kind === "else_clause" ? next : undefined,
      };
    }
    default:
      return undefined;
  }
}

function literalCases(node: Node): ReturnType<ProgramDialect["literalCases"]> {
  const subject = node.kind === "match_statement" ? node.field("subject") : undefined;
  const isLiteral = ({ children: [pattern] }: Node): boolean =>
    /^(?:(?:"[^"]*"|'[^']*'|\d+)\s*\|?\s*)+$/.test(pattern?.text ?? "");
  return subject && { subject, cases: (node.field("body")?.children ?? []).filter(isLiteral) };
}

function arms(statement: Node): Node[] | undefined {
  const { kind, children } = statement;
  if (kind === "if_statement") return statement.child("else_clause") ? children.slice(1) : [];
  if (kind === "elif_clause") return children.slice(1);
  if (kind === "try_statement")
    return children.filter((child) => child.kind === "block" || child.kind === "except_clause");
  return kind === "case_clause" ? [] : undefined;
}

function sitesMatching(regex: string): object {
  const having = (kind: string, field: string): object => ({ kind, has: { field, regex } });
  return {
    any: [
      having("call", "function"),
      having("assignment", "left"),
      having("keyword_argument", "name"),
      having("pair", "key"),
    ],
  };
}

export const python: ProgramDialect = {
  family: "py",
  kinds: {
    name: new Set(["identifier"]),
    string: new Set(["string"]),
    function: FUNCTIONS,
    class: CLASSES,
    // What a `with` opens is in place before its body runs, as an earlier statement of a block is.
    block: new Set(["module", "block", "with_statement"]),
    loop: new Set(["for_statement", "while_statement"]),
    branch: new Set([
      "if_statement",
      "elif_clause",
      "conditional_expression",
      "boolean_operator",
      "assert_statement",
      "if_clause",
    ]),
    member: new Set(["attribute"]),
    return: new Set(["return_statement", "yield"]),
    assignment: new Set(["assignment", "augmented_assignment"]),
    entry: new Set(["pair", "keyword_argument"]),
  },
  unwrap,
  lower,
  occurrence,
  assignment,
  entry,
  members,
  implicitResults: (fn) => (fn.kind === "lambda" ? fn.children.slice(-1) : []),
  functionName: (fn) => fn.field("name") ?? (fn.parent && assignment(fn.parent)?.target),
  branch,
  literalCases,
  arms,
  leaves,
  isClosedType,
  findRole,
  typeName,
  sitesMatching,
  aliasRule: {
    any: [{ kind: "import_statement" }, { kind: "import_from_statement" }, { kind: "assignment" }],
  },
};
