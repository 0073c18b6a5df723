import { annotationsOf, hasModifier, type Program } from "../../flow/index.ts";
import type { Node } from "../../syntax/node.ts";
import { withoutLayout } from "../../syntax/normal-form.ts";
import type { Declared, Framework, Mark } from "../contract/tests.ts";
import { conditionOf, earlyReturns, oncePerBody, skipAt } from "../test-reading.ts";
import { argumentsAt, claimsIn, nameAt } from "./test-claims.ts";

const CLASSES = new Set(["class_declaration", "interface_declaration", "record_declaration"]);
const DECLARES_TEST = /^(?:\w*Test|TestFactory|TestTemplate|Theory|Property)$/;
/** TestNG's hooks are named like tests. */
const HOOK = /^(?:Before|After)/;
const CATCHES_FAILURE = /\b(?:AssertionError|AssertionFailedError|Throwable|Error)\b/;

function classesRound(node: Node): Node[] {
  const owner = node.closest(CLASSES);
  return owner ? [owner, ...classesRound(owner)] : [];
}

function marksOf(program: Program, annotation: Node): Mark[] {
  const name = nameAt(annotation);
  const isOff = (pair: Node): boolean =>
    pair.field("key")?.text === "enabled" && program.literal(pair.field("value")) === false;
  if (
    /^(?:Disabled|Ignore)$/.test(name) ||
    (name === "Test" && argumentsAt(annotation).some(isOff))
  )
    return skipAt(program, annotation);
  return /^(?:Dis|En)abledIf/.test(name) ? skipAt(program, annotation, annotation) : [];
}

function assumptionsIn(program: Program, method: Node): Mark[] {
  const calls = method.findAll({
    kind: "method_invocation",
    has: { field: "name", regex: "^(assume(True|False|That|NotNull)|assumingThat|abort)$" },
  });
  const thrown = method.findAll({
    kind: "throw_statement",
    regex: "^throw new (Skip|TestAborted|AssumptionViolated)Exception",
  });
  const aborts = (node: Node): Mark[] => skipAt(program, node, conditionOf(program, node));
  const assumed = calls.flatMap((call) => {
    const name = nameAt(call);
    if (name === "abort") return /^(?:Assumptions\.)?abort/.test(call.text) ? aborts(call) : [];
    const condition = argumentsAt(call).find(({ kind }) => kind !== "string_literal");
    const fixed = program.literal(condition);
    if (typeof fixed !== "boolean") return skipAt(program, call, condition ?? call);
    return fixed === (name === "assumeFalse") ? aborts(call) : [];
  });
  return [...assumed, ...thrown.flatMap(aborts)];
}

function providedRows(program: Program, method: Node, source: Node): Node[] {
  const named = source.findAll({ kind: "string_fragment" }).map(({ text }) => text);
  const names = named.length > 0 ? named : [nameAt(method)];
  return (method.parent?.children ?? [])
    .filter(
      (one) => one !== method && one.kind === "method_declaration" && names.includes(nameAt(one)),
    )
    .flatMap((provider) => program.resultsOf(provider))
    .map((result) => program.expr(program.resolve(result)))
    .flatMap((expr) => (expr.is === "list" ? expr.items.map(({ value }) => value) : []));
}

function rowsOf(program: Program, method: Node, source: Node): (Node | string)[] {
  if (nameAt(source) === "MethodSource") return providedRows(program, method, source);
  const [list] = source.findAll({ kind: "element_value_array_initializer" });
  if (list) return list.children;
  const [block] = source.findAll({ kind: "string_literal", regex: '^"""' });
  return (block?.text.split("\n") ?? []).map(withoutLayout).filter((row) => /^[^#]/.test(row));
}

/** JUnit passes over private and static methods, and over an inner class with no `@Nested`. */
function isRun(method: Node): boolean {
  const owners = classesRound(method);
  const isReached = (inner: Node): boolean =>
    hasModifier(inner, "static") ||
    hasModifier(inner, "abstract") ||
    annotationsOf(inner).some((one) => nameAt(one) === "Nested");
  if (hasModifier(method, "private") || hasModifier(method, "static")) return false;
  if (!owners.slice(0, -1).every(isReached)) return false;
  const isOfJUnit3 = /\bTestCase$/.test(owners[0]?.field("superclass")?.text ?? "");
  return (
    annotationsOf(method)
      .map(nameAt)
      .some((name) => DECLARES_TEST.test(name) && !HOOK.test(name)) ||
    (isOfJUnit3 && nameAt(method).startsWith("test"))
  );
}

function testsIn(program: Program): Declared[] {
  return program.root
    .findAll({ kind: "method_declaration" })
    .filter(isRun)
    .map((method) => {
      const [owners, body] = [classesRound(method), method.field("body")];
      const sources = annotationsOf(method).filter((one) => /Source$/.test(nameAt(one)));
      return {
        node: method,
        head: method.field("name") as Node,
        body,
        title: nameAt(method),
        suite: owners.map(nameAt).reverse().join("."),
        isTable: sources.length > 0,
        rows: sources.flatMap((source) => rowsOf(program, method, source)),
        marks: [
          ...[...owners, method].flatMap(annotationsOf).flatMap((one) => marksOf(program, one)),
          ...owners.flatMap((owner) => assumptionsOfSetUps(program, owner)),
          ...assumptionsIn(program, method),
          ...earlyReturns(program, method, body ? claimsIn(program, body) : []),
        ],
      };
    });
}

const assumptionsOfSetUps = oncePerBody((program, owner) =>
  (owner.field("body")?.children ?? [])
    .filter((member) => annotationsOf(member).some((one) => nameAt(one).startsWith("Before")))
    .flatMap((setUp) => assumptionsIn(program, setUp)),
);

export const javaTests: Framework = {
  kinds: {
    call: "method_invocation",
    list: "element_value_array_initializer",
    literal: [
      "string_fragment",
      "multiline_string_fragment",
      "decimal_integer_literal",
      "decimal_floating_point_literal",
    ],
    memberName: [],
  },
  testsIn,
  claimsIn,
  claimsHelpers: true,
  swallows: (parent, inner) =>
    parent.kind.startsWith("try") &&
    parent.field("body") === inner &&
    parent.children.some(
      (clause) =>
        CATCHES_FAILURE.test(clause.child("catch_formal_parameter")?.text ?? "") &&
        !/\b(?:throw|assert|fail)/.test(clause.field("body")?.text ?? ""),
    ),
};
