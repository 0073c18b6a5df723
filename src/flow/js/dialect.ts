import type { Node } from "../../syntax/node.ts";
import type { Branch } from "../ir/dialect.ts";
import type { ProgramDialect } from "../ir/program.ts";
import { assignment, CLASSES, entry, FUNCTIONS, lower, passedOver, unwrap } from "./expressions.ts";
import { findRole } from "./handlers.ts";
import { exportsOf } from "./modules.ts";
import {
  BLOCKS,
  declaresOtherwise,
  heritage,
  members,
  occurrence,
  ownerOfSelf,
} from "./occurrences.ts";
import { parts, statement } from "./statements.ts";
import { isClosedType, typeName } from "./types.ts";

function branch(node: Node): Branch | undefined {
  if (node.kind === "binary_expression") {
    const [test, right] = node.children;
    const operator = node.field("operator")?.text;
    if (test && operator === "&&") return { test, whenTrue: right };
    return test && operator === "||" ? { test, whenFalse: right } : undefined;
  }
  const [test, whenTrue, whenFalse] = ["condition", "consequence", "alternative"].map((field) =>
    node.field(field),
  );
  if (!test) return undefined;
  return node.kind === "if_statement"
    ? { test, whenTrue, whenFalse, falseBlock: whenFalse }
    : { test, whenTrue, whenFalse };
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

function yields(node: Node): "one" | "each" | undefined {
  if (node.kind !== "yield_expression") return undefined;
  return /^yield\s*\*/.test(node.text) ? "each" : "one";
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
    call: new Set(["call_expression", "new_expression"]),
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
  passedOver,
  statement,
  parts,
  declaresOtherwise,
  heritage,
  constructorName: "constructor",
  ownerOfSelf,
  yields,
  exportsOf,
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
