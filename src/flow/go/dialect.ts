import { branch, operatorOf } from "../ir/operators.ts";
import type { ProgramDialect } from "../ir/program.ts";
import { roleOfType } from "../ir/qualify.ts";
import {
  assignment,
  CLASSES,
  entry,
  FUNCTIONS,
  lower,
  NAMES,
  STRINGS,
  unwrap,
} from "./expressions.ts";
import { heritage, members, occurrence, outerNames } from "./occurrences.ts";
import { freeName } from "./packages.ts";
import { parts, statement } from "./statements.ts";
import { typeName, typing } from "./types.ts";

function sitesMatching(regex: string): object {
  const having = (kind: string, field: string): object => ({ kind, has: { field, regex } });
  return {
    any: [
      having("call_expression", "function"),
      having("assignment_statement", "left"),
      having("keyed_element", "key"),
    ],
  };
}

export const go: ProgramDialect = {
  family: "go",
  kinds: {
    name: NAMES,
    string: STRINGS,
    function: FUNCTIONS,
    class: CLASSES,
    block: new Set(["source_file", "block", "statement_list"]),
    loop: new Set(["for_statement"]),
    branch: new Set(["if_statement", "binary_expression"]),
    call: new Set(["call_expression"]),
    member: new Set(["selector_expression"]),
    return: new Set(["return_statement"]),
    assignment: new Set([
      "assignment_statement",
      "short_var_declaration",
      "var_spec",
      "const_spec",
    ]),
    entry: new Set(["keyed_element"]),
  },
  unwrap,
  lower,
  freeName,
  occurrence,
  assignment,
  entry,
  members,
  implicitResults: () => [],
  functionName: (fn) =>
    fn.field("name") ?? (fn.parent?.parent && assignment(fn.parent.parent)?.target),
  branch,
  statement,
  parts,
  outerNames,
  takesAddress: ({ parent }) => parent?.kind === "unary_expression" && operatorOf(parent) === "&",
  heritage,
  constructorName: "#none",
  ownerOfSelf: () => undefined,
  yields: () => undefined,
  exportsOf: () => [],
  findRole: (program, { node }) => roleOfType(program, node.field("type")),
  typeName,
  typing,
  sitesMatching,
  aliasRule: { any: [{ kind: "short_var_declaration" }, { kind: "var_spec" }] },
};
