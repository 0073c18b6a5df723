import type { Program } from "../../flow/index.ts";
import { contains, type Node } from "../../syntax/node.ts";
import type { Claim, Declared, Framework, Mark } from "../contract/tests.ts";
import { oncePerBody } from "../test-reading.ts";
import {
  calleeName,
  fallibleCallsIn,
  isHandle,
  isOwn,
  receiverAt,
  subtestTitle,
} from "./test-calls.ts";
import { claimsIn } from "./test-claims.ts";
import { marksIn, marksOfFile } from "./test-marks.ts";

const LITERALS = [
  "interpreted_string_literal_content",
  "raw_string_literal_content",
  "int_literal",
  "float_literal",
];

/** The rows of the literals over which a test loops to assert. */
function rowsIn(program: Program, body: Node, claims: Claim[]): Node[] {
  const tables = body
    .findAll({ kind: "range_clause" })
    .filter(({ parent }) => claims.some(({ node }) => parent && contains(parent, node)))
    .map((range) => program.resolve(range.field("right") as Node))
    .filter(({ kind }) => kind === "composite_literal");
  return [...new Set(tables)].flatMap((table) => table.field("body")?.children ?? []);
}

/** A test and its subtests. One that only groups others is known by them. */
function declaredBy(
  program: Program,
  fn: Node,
  head: Node,
  suite: string,
  above: Mark[],
): Declared[] {
  const body = fn.field("body");
  if (!body) return [];
  const title = head.text.replace(/^["`]|["`]$/g, "");
  const claims = claimsIn(program, body);
  const marks = [...above, ...marksIn(program, fn, claims)];
  const inner = body
    .findAll({ kind: "func_literal" })
    .filter((one) => subtestTitle(one) && isOwn(one, body));
  const subtests = inner.flatMap((one) =>
    declaredBy(program, one, subtestTitle(one) as Node, `${suite}/${title}`, marks),
  );
  if (inner.length > 0 && claims.length === 0) return subtests;
  const rows = rowsIn(program, body, claims);
  const isTable = rows.length > 0;
  return [{ node: fn, head, body, title, suite, marks, rows, isTable, inner }, ...subtests];
}

/** `go test` passes over `Testable`, and a suite runs only methods with no parameter. */
function isRun(fn: Node): boolean {
  const [first, second] = fn.field("parameters")?.children ?? [];
  if (fn.kind === "method_declaration") return !first;
  return !second && /^\*(?:\w+\.)?T$/.test(first?.field("type")?.text ?? "");
}

function testsIn(program: Program): Declared[] {
  if (!program.path.endsWith("_test.go")) return [];
  const marks = marksOfFile(program);
  return program.root.children
    .filter(({ kind }) => kind === "function_declaration" || kind === "method_declaration")
    .filter((fn) => /^Test(?!\p{Ll})/u.test(fn.field("name")?.text ?? "") && isRun(fn))
    .flatMap((fn) => {
      const suite = fn.field("receiver")?.children[0]?.field("type")?.text ?? "";
      return declaredBy(program, fn, fn.field("name") as Node, suite, marks);
    });
}

export const goTests: Framework = {
  kinds: {
    call: "call_expression",
    list: "literal_value",
    literal: LITERALS,
    memberName: ["field_identifier"],
  },
  testsIn,
  claimsIn,
  claimsHelpers: true,
  fallibleCallsIn: oncePerBody((_, body) => fallibleCallsIn(body)),
  isMessage(literal) {
    const call = literal.parent?.parent?.parent;
    return (
      call?.kind === "call_expression" &&
      isHandle(receiverAt(call)) &&
      /^(?:Error|Fatal|Log)/.test(calleeName(call))
    );
  },
};
