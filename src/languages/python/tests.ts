import { decoratorsOf, definitionOf, type Program } from "../../flow/index.ts";
import type { Node } from "../../syntax/node.ts";
import {
  type Claim,
  type Declared,
  type Framework,
  type Mark,
  STRENGTH,
} from "../contract/tests.ts";
import {
  claimOfCondition,
  conditionOf,
  earlyReturns,
  oncePerBody,
  skipAt,
  strengthOf,
} from "../test-reading.ts";

function marksOf(program: Program, mark: Node): Mark[] {
  const call = program.call(program.resolve(mark));
  const name = program.nameOf(call?.callee ?? mark);
  const key = /^(?:pytest\.mark|unittest)\.(\w+)$/.exec(name)?.[1] ?? "";
  const condition = call && program.argument(call, 0, "condition");
  if (key === "skip") return skipAt(program, mark);
  if (key === "skipUnless" && program.literal(condition) !== undefined)
    return program.literal(condition) ? [] : skipAt(program, mark);
  if (/^skip(?:if|If|Unless)$/.test(key)) return skipAt(program, mark, condition);
  if (/^(?:xfail|expectedFailure)$/.test(key))
    return skipAt(program, mark, condition).map((one) => ({ ...one, what: "is expected to fail" }));
  const rows =
    key === "parametrize" ? mark.findAll({ kind: "keyword_argument", regex: "^marks\\b" }) : [];
  return rows.flatMap((row) => marksOf(program, row.field("value") as Node));
}

const needsImport = ({ span }: Node): Mark => ({
  span,
  what: "is skipped unless a module can be imported",
  hasCondition: true,
});

/** What `pytestmark` and a bare `pytest.skip(…)` do to all the tests of a module or a class. */
function sharedMarks(program: Program, block: Node | undefined): Mark[] {
  return (block?.children ?? []).flatMap(({ children: [statement] }) => {
    if (statement && /^(?:\w+ = )?pytest\.importorskip\(/.test(statement.text))
      return [needsImport(statement)];
    if (statement?.kind === "call")
      return statement.text.startsWith("pytest.skip(") ? skipAt(program, statement) : [];
    const given = statement && program.dialect.assignment(statement);
    if (given?.target.text === "__test__")
      return program.literal(given.value) === false ? skipAt(program, given.target) : [];
    if (given?.target.text !== "pytestmark") return [];
    return (given.value.kind === "list" ? given.value.children : [given.value]).flatMap((mark) =>
      marksOf(program, mark),
    );
  });
}

const marksOfClass = oncePerBody(sharedMarks);

function testsIn(program: Program): Declared[] {
  const { kinds } = program.dialect;
  const ofModule = sharedMarks(program, program.root);
  const functions = program.root.findAll({
    kind: "function_definition",
    has: { field: "name", regex: "^test" },
  });
  // pytest passes over a plain class of another name, and a later function of the same name
  // replaces an earlier one.
  const lastByName = new Map(
    functions.map((fn) => [`${fn.closest(kinds.class)?.start} ${fn.field("name")?.text}`, fn]),
  );
  const isCollected = (fn: Node): boolean =>
    /^class (?:Test|\w*(?:Mixin|Base)|\w+\(\s*[^\s)])/.test(
      fn.closest(kinds.class)?.text ?? "class Test",
    );
  return [...lastByName.values()]
    .filter(
      (fn) =>
        isCollected(fn) &&
        !fn.closest(kinds.function) &&
        !decoratorsOf(fn).some(({ text }) => text.includes("fixture")),
    )
    .map((fn) => {
      const owner = fn.closest(kinds.class);
      const head = fn.field("name") as Node;
      const decorators = [...decoratorsOf(fn), ...(owner ? decoratorsOf(owner) : [])];
      const skips = fn.findAll({
        kind: "call",
        has: {
          field: "function",
          regex: "^(pytest\\.(skip|xfail)|self\\.skipTest|(unittest\\.)?SkipTest)$",
        },
      });
      return {
        node: definitionOf(fn),
        head,
        body: fn.field("body"),
        title: head.text,
        suite: owner?.field("name")?.text ?? "",
        isTable:
          decorators.some(({ text }) => /parametrize|parameterized/.test(text)) ||
          fn.text.includes(".subTest("),
        marks: [
          ...ofModule,
          ...(owner ? marksOfClass(program, owner.field("body") ?? owner) : []),
          ...decorators.flatMap((decorator) => marksOf(program, decorator)),
          ...skips.flatMap((skip) => skipAt(program, skip, conditionOf(program, skip))),
          ...fn
            .findAll({ kind: "call", has: { field: "function", regex: "^pytest\\.importorskip$" } })
            .map(needsImport),
          ...earlyReturns(program, fn, claimsIn(program, fn)),
        ],
      };
    });
}

const VAGUE = /^assert(?:IsNotNone|IsInstance|NotEqual|IsNot)$/;
const PARTIAL =
  /^assert(?:(?:Not)?In|Greater\w*|Less\w*|Regex|False|_called|_called_once|_awaited)$/;

function claimAt(program: Program, node: Node): Claim[] {
  if (node.kind === "assert_statement")
    return node.children.slice(0, 1).map((test) => claimOfCondition(program, node, test));
  const call = program.call(node);
  if (!call) return /AssertionError/.test(node.text) ? [{ node, strength: STRENGTH.partial }] : [];
  const key = call.callee.text.replace(/^[\s\S]*\./, "");
  const [first, second] = call.args.filter(({ name }) => !name).map(({ value }) => value);
  if (/^(?:raises|warns|assertRaises\w*|assertWarns\w*)$/.test(key)) {
    const isVague = /^(?:Base)?Exception$/.test(first?.text ?? "");
    const isPartial = !/match=|Regex/.test(node.text);
    return [{ node, strength: strengthOf({ isVague, isPartial }) }];
  }
  if (key === "assertTrue" && first) return [claimOfCondition(program, node, first)];
  if (/^(?:pytest|self)\.fail$/.test(call.callee.text))
    return [{ node, strength: STRENGTH.partial }];
  if (/^to_(?:have|be|contain)/.test(key)) return [{ node, strength: STRENGTH.exact }];
  const isBuiltIn =
    /^assert[A-Z]|^assert_(?:\w*(?:called|awaited|call|calls|equal|close))/.test(key) &&
    !program.functionAt(call.callee);
  if (!isBuiltIn) return [];
  const strength = strengthOf({ isVague: VAGUE.test(key), isPartial: PARTIAL.test(key) });
  if (/call|await/.test(key)) return [{ node, actual: program.method(call)?.receiver, strength }];
  return [
    /In$/.test(key)
      ? { node, actual: second, expected: first, strength }
      : { node, actual: first, expected: second, strength },
  ];
}

function claimsIn(program: Program, body: Node): Claim[] {
  return body
    .findAll({ any: [{ kind: "assert_statement" }, { kind: "call" }, { kind: "raise_statement" }] })
    .flatMap((node) => claimAt(program, node));
}

const CATCHES_FAILURE = /^except\s*:|^except[^:]*\b(?:AssertionError|Exception|BaseException)\b/;

export const pythonTests: Framework = {
  kinds: {
    call: "call",
    list: "list",
    literal: ["string_content", "integer", "float"],
    memberName: [],
  },
  isHeader: (items) => items.every((name) => /^[a-z_]+$/.test(name)),
  testsIn,
  claimsIn,
  swallows(parent, inner) {
    if (parent.field("body") !== inner) return false;
    if (parent.kind === "with_statement")
      return /suppress\([^)]*\b(?:AssertionError|Exception|BaseException)\b/.test(
        parent.children[0]?.text ?? "",
      );
    return (
      parent.kind === "try_statement" &&
      parent.children.some(
        ({ text }) => CATCHES_FAILURE.test(text) && !/\b(?:raise|assert|fail)/.test(text),
      )
    );
  },
};
