import type { Node } from "../../syntax/node.ts";
import type { Branch } from "../ir/dialect.ts";
import type { ProgramDialect } from "../ir/program.ts";
import { assignment, CLASSES, entry, FUNCTIONS, lower, unwrap } from "./expressions.ts";
import { findRole, hasFixedPath, roleGivenBy, supplierOf } from "./handlers.ts";
import { exportsOf, submodule } from "./modules.ts";
import { heritage, members, occurrence, ownerOfSelf } from "./occurrences.ts";
import { parts, statement } from "./statements.ts";
import { isClosedType, typeName } from "./types.ts";
import { roleByRoute, routedBy } from "./url-patterns.ts";

function branch(node: Node): Branch | undefined {
  const [first, second, third] = node.children;
  if (!first) return undefined;
  switch (node.kind) {
    case "assert_statement":
      return { test: first };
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
        falseBlock: next?.kind === "else_clause" ? next : undefined,
      };
    }
    default:
      return undefined;
  }
}

function yields(node: Node): "one" | "each" | undefined {
  if (node.kind !== "yield") return undefined;
  return /^yield\s+from\b/.test(node.text) ? "each" : "one";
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
    call: new Set(["call"]),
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
  statement,
  parts,
  heritage,
  constructorName: "__init__",
  ownerOfSelf,
  yields,
  exportsOf,
  submodule,
  isClosedType,
  findRole,
  hasFixedPath,
  supplierOf,
  roleGivenBy,
  routedBy,
  roleByRoute,
  typeName,
  sitesMatching,
  aliasRule: {
    any: [{ kind: "import_statement" }, { kind: "import_from_statement" }, { kind: "assignment" }],
  },
};
