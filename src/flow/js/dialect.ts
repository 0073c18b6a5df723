import type { Node } from "../../syntax/node.ts";
import type { Branch } from "../dialect.ts";
import type { ProgramDialect } from "../program.ts";
import { assignment, CLASSES, entry, FUNCTIONS, lower, unwrap } from "./expressions.ts";
import { findRole } from "./handlers.ts";
import { BLOCKS, members, occurrence } from "./occurrences.ts";
import { isClosedType, typeName } from "./types.ts";

const LEAVING = new Set([
  "return_statement",
  "throw_statement",
  "continue_statement",
  "break_statement",
]);
const NEVER_RETURNS =
  /^(?:await\s+)?(?:notFound|redirect|forbidden|unauthorized|error|fail|abort|process\.exit|(?:ctx|c)\.throw)\(/;

function leaves(statement: Node): boolean {
  if (statement.kind === "statement_block" || statement.kind === "else_clause")
    return statement.children.some(leaves);
  return (
    LEAVING.has(statement.kind) ||
    (statement.kind === "expression_statement" && NEVER_RETURNS.test(statement.text))
  );
}

function branch(node: Node): Branch | undefined {
  if (node.kind === "binary_expression") {
    const [test, right] = node.children;
    const operator = node.field("operator")?.text;
    return (
      test &&
      (operator === "&&"
        ? { test, whenTrue: right }
        : operator === "||"
          ? { test, whenFalse: right }
          : undefined)
    );
  }
  const [test, whenTrue, whenFalse] = ["condition", "consequence", "alternative"].map((field) =>
    node.field(field),
  );
  if (!test) return undefined;
  return node.kind === "if_statement"
    ? { test, whenTrue, whenFalse, trueBlock: whenTrue, falseBlock: whenFalse }
    : { test, whenTrue, whenFalse };
}

function literalCases(node: Node): ReturnType<ProgramDialect["literalCases"]> {
  const subject = node.kind === "switch_statement" ? node.field("value") : undefined;
  const all = subject ? (node.field("body")?.children ?? []) : [];
  // The default may fall through into the arms after it.
  const fallback = all.findIndex(({ kind }) => kind === "switch_default");
  return (
    subject && {
      subject,
      cases: all.filter(
        (arm, at) =>
          (fallback < 0 || at < fallback) &&
          /^(?:string|number)$/.test(arm.field("value")?.kind ?? ""),
      ),
    }
  );
}

function arms(statement: Node): Node[] | undefined {
  const present = (fields: string[]): Node[] =>
    fields.flatMap((field) => statement.field(field) ?? []);
  if (statement.kind === "if_statement")
    return statement.field("alternative") ? present(["consequence", "alternative"]) : [];
  if (statement.kind === "try_statement") return present(["body", "handler"]);
  if (statement.kind === "catch_clause") return present(["body"]);
  if (statement.kind !== "switch_body") return undefined;
  return statement.child("switch_default")
    ? statement.children.filter((arm) => arm.field("body"))
    : [];
}

function functionName(fn: Node): Node | undefined {
  if (fn.kind !== "arrow_function" && fn.kind !== "function_expression") return fn.field("name");
  // A wrapper such as useCallback stands between the function and its variable.
  let value = fn;
  while (
    value.parent &&
    (value.parent.kind === "arguments" ||
      value.parent.kind === "call_expression" ||
      unwrap(value.parent) === unwrap(value))
  ) {
    if (value.parent.kind === "arguments" && value !== fn) break;
    value = value.parent;
  }
  const target = value.parent && assignment(value.parent)?.target;
  return target?.field("property") ?? target ?? value.parent?.field("key") ?? fn.field("name");
}

function sitesMatching(regex: string, hasJsx: boolean): object {
  const having = (kind: string, field: string): object => ({ kind, has: { field, regex } });
  const jsx = hasJsx
    ? [{ kind: "jsx_attribute", has: { kind: "property_identifier", regex } }]
    : [];
  return {
    any: [
      having("call_expression", "function"),
      having("new_expression", "constructor"),
      having("assignment_expression", "left"),
      having("augmented_assignment_expression", "left"),
      having("pair", "key"),
      { kind: "shorthand_property_identifier", regex },
      ...jsx,
    ],
  };
}

export const javascript: ProgramDialect = {
  family: "js",
  kinds: {
    name: new Set([
      "identifier",
      "shorthand_property_identifier",
      "shorthand_property_identifier_pattern",
    ]),
    string: new Set(["string", "template_string"]),
    function: FUNCTIONS,
    class: CLASSES,
    block: BLOCKS,
    loop: new Set(["for_statement", "for_in_statement", "while_statement", "do_statement"]),
    branch: new Set(["if_statement", "ternary_expression", "binary_expression"]),
    member: new Set(["member_expression"]),
    return: new Set(["return_statement", "yield_expression"]),
    assignment: new Set([
      "variable_declarator",
      "assignment_expression",
      "augmented_assignment_expression",
    ]),
    entry: new Set(["pair"]),
  },
  unwrap,
  lower,
  occurrence,
  assignment,
  entry,
  members,
  implicitResults: (fn) =>
    [fn.field("body")].filter(
      (body): body is Node => body !== undefined && body.kind !== "statement_block",
    ),
  functionName,
  branch,
  literalCases,
  arms,
  leaves,
  isClosedType,
  findRole,
  typeName,
  sitesMatching,
  aliasRule: {
    any: [
      { kind: "import_statement" },
      { kind: "variable_declarator" },
      { kind: "assignment_expression" },
    ],
  },
};
