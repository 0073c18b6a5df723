import { branch } from "../ir/operators.ts";
import type { ProgramDialect } from "../ir/program.ts";
import { CLASSES, FUNCTIONS, outerNames, ownerOfSelf } from "./declarations.ts";
import { assignment, entry, lower, NAMES, unwrap, userOf } from "./expressions.ts";
import { findRole } from "./handlers.ts";
import { CONSTRUCTOR, heritage, members } from "./members.ts";
import { occurrence } from "./occurrences.ts";
import { freeName } from "./packages.ts";
import { statement } from "./statements.ts";
import { typeName, typing } from "./types.ts";

function sitesMatching(regex: string): object {
  const having = (kind: string, field: string): object => ({ kind, has: { field, regex } });
  return {
    any: [
      having("method_invocation", "name"),
      having("object_creation_expression", "type"),
      having("explicit_constructor_invocation", "constructor"),
      having("annotation", "name"),
      having("marker_annotation", "name"),
      having("element_value_pair", "key"),
    ],
  };
}

export const java: ProgramDialect = {
  family: "java",
  kinds: {
    name: NAMES,
    string: new Set(["string_literal"]),
    function: FUNCTIONS,
    class: CLASSES,
    block: new Set(["program", "block", "constructor_body", "class_body", "switch_block"]),
    loop: new Set(["for_statement", "enhanced_for_statement", "while_statement", "do_statement"]),
    branch: new Set(["if_statement", "ternary_expression", "binary_expression"]),
    call: new Set(["method_invocation", "object_creation_expression"]),
    member: new Set(["field_access", "method_reference"]),
    return: new Set(["return_statement"]),
    assignment: new Set(["assignment_expression", "variable_declarator"]),
    entry: new Set(["element_value_pair"]),
  },
  unwrap,
  lower,
  userOf,
  freeName,
  occurrence,
  assignment,
  entry,
  members,
  implicitResults(fn) {
    const body = fn.kind === "lambda_expression" ? fn.field("body") : undefined;
    return body && body.kind !== "block" ? [body] : [];
  },
  functionName: (fn) => fn.field("name") ?? (fn.parent && assignment(fn.parent)?.target),
  branch,
  statement,
  parts: () => undefined,
  heritage,
  outerNames,
  constructorName: CONSTRUCTOR,
  ownerOfSelf,
  yields: () => undefined,
  exportsOf: () => [],
  findRole,
  typeName,
  typing,
  sitesMatching,
};
