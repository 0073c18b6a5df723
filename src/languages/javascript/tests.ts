import type { Call, Program } from "../../flow/index.ts";
import { regex } from "../../model/regex.ts";
import { contains, type Node } from "../../syntax/node.ts";
import { normalForm } from "../../syntax/normal-form.ts";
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
  skipAt,
  strengthOf,
} from "../test-reading.ts";

const RUNNER = /^[xf]?(?:test|it|specify|describe|suite|context)$/;
const MODIFIER = regex`
  ^(?:describe|skip|only|todo|fixme|fail|fails|failing|skipIf|runIf|if|todoIf|each|for|concurrent
  |sequential|serial|parallel|ignore)$
`;
const MARKS: Record<string, string> = {
  skip: "is skipped",
  ignore: "is skipped",
  fixme: "is skipped",
  x: "is skipped",
  todo: "is marked todo",
  only: "is focused, which turns the other tests off",
  f: "is focused, which turns the other tests off",
  fail: "is expected to fail",
  fails: "is expected to fail",
  failing: "is expected to fail",
};

interface Link {
  key: string;
  /** What it is called with, as in `.skipIf(condition)`. */
  call?: Call;
}

/** `test.skipIf(x).each(rows)` as its links, root first. */
function chainOf(program: Program, node: Node): Link[] {
  const expr = program.expr(node);
  if (expr.is === "member") return [...chainOf(program, expr.object), { key: expr.key }];
  const alias = expr.is === "name" && RUNNER.test(expr.name) ? program.resolve(node) : node;
  if (alias.kind === "member_expression" && expr.is === "name") return chainOf(program, alias);
  if (expr.is !== "call") return [{ key: expr.is === "name" ? expr.name : "" }];
  const links = chainOf(program, expr.callee);
  return [...links.slice(0, -1), { key: links.at(-1)?.key ?? "", call: expr }];
}

function marksOf(program: Program, call: Call, [root, ...modifiers]: Link[]): Mark[] {
  const { span } = call.callee;
  const keys = [root?.key.charAt(0) ?? "", ...modifiers.map(({ key }) => key)];
  const conditions = modifiers.flatMap(({ key, call: given }) => {
    const condition = given?.args[0]?.value;
    if (/^(?:runIf|if)$/.test(key) && program.literal(condition) !== undefined)
      return program.literal(condition) ? [] : skipAt(program, call.callee);
    return /^(?:skipIf|todoIf|runIf|if)$/.test(key) ? skipAt(program, call.callee, condition) : [];
  });
  const options = ["skip", "todo", "only", "ignore", "fails"].flatMap((key) => {
    const value = program.option(call, key);
    return value
      ? skipAt(program, value, value).map((mark) => ({ ...mark, what: MARKS[key] as string }))
      : [];
  });
  return [
    ...keys.flatMap((key) =>
      Object.hasOwn(MARKS, key) ? [{ span, what: MARKS[key] as string }] : [],
    ),
    ...conditions,
    ...options,
  ];
}

interface Block extends Declared {
  isSuite: boolean;
}

function blockAt(program: Program, node: Node): Block | undefined {
  const call = program.call(node);
  const written = call ? chainOf(program, call.callee) : [];
  const links = /^(?:Deno|t)$/.test(written[0]?.key ?? "") ? written.slice(1) : written;
  const [root, ...modifiers] = links;
  if (!call || !root || !RUNNER.test(root.key) || !modifiers.every(({ key }) => MODIFIER.test(key)))
    return undefined;
  const [first] = call.args;
  const title = first && (program.option(call, "name") ?? first.value);
  const isHead = node.parent?.field("function") === node;
  const body =
    call.args
      .slice(1)
      .map(({ value }) => program.functionAt(value))
      .findLast(Boolean) ?? program.functionAt(program.option(call, "fn"));
  const isNamed =
    !!title &&
    (/string/.test(title.kind) ||
      (!!body && !/^(?:skip|fixme|fail)$/.test(links.at(-1)?.key ?? "")));
  if (isHead || call.form === "tag" || !title || !isNamed) return undefined;
  const inLoop =
    node.closest(program.dialect.kinds.loop) ??
    (/\.(?:forEach|map)$/.test(
      program.call(node.closest(program.dialect.kinds.function)?.parent?.parent)?.callee.text ?? "",
    ) ||
      undefined);
  return {
    node,
    head: call.callee,
    body: body?.field("body"),
    title: String(program.literal(title) ?? title.text),
    suite: "",
    marks: marksOf(program, call, links),
    isTable: !!inLoop || links.some(({ key }) => key === "each" || key === "for"),
    isSuite: links.some(({ key }) => /describe$|^(?:suite|context)$/.test(key)),
  };
}

/** `test.skip(condition)`, `t.skip()` and the like, inside a test, a suite or the whole file. */
function runtimeSkips(program: Program): { scope: Node; marks: Mark[] }[] {
  const calls = program.root.findAll({
    kind: "call_expression",
    has: {
      field: "function",
      regex: "^((test|t|ctx|context|this|testInfo)\\.(skip|fixme|todo)|test\\.fail|pending|skip)$",
    },
  });
  return calls.flatMap((node) => {
    const call = program.call(node);
    if (
      !call ||
      blockAt(program, node) ||
      (call.callee.text === "skip" && program.definitions(call.callee)[0]?.from.is !== "parameter")
    )
      return [];
    const given = call.args[0]?.value;
    const condition = given && !/string/.test(given.kind) ? given : conditionOf(program, node);
    return [
      {
        scope: node.closest(program.dialect.kinds.function) ?? program.root,
        marks: skipAt(program, node, condition),
      },
    ];
  });
}

function testsIn(program: Program): Declared[] {
  const calls = program.root.findAll({
    kind: "call_expression",
    has: {
      field: "function",
      regex: "^((Deno|t)\\.)?[xf]?(test|it|specify|describe|suite|context)\\b",
    },
  });
  const blocks = calls.flatMap((node) => blockAt(program, node) ?? []);
  const skips = runtimeSkips(program);
  const holdsOthers = (block: Block, at: number): boolean =>
    !!blocks[at + 1] && contains(block.node, (blocks[at + 1] as Block).node);
  const holders = blocks.filter(holdsOthers);
  return blocks
    .filter((block, at) => !block.isSuite && !holdsOthers(block, at))
    .map(({ isSuite, ...test }) => {
      const suites = holders.filter(({ node }) => contains(node, test.node));
      const fn = test.body?.parent;
      const skipped = skips
        .filter(({ scope }) => scope === fn || contains(scope, test.node))
        .flatMap(({ marks }) => marks);
      return {
        ...test,
        suite: suites.map(({ title }) => title).join(" > "),
        isTable: test.isTable || suites.some(({ isTable }) => isTable),
        marks: [
          ...suites.flatMap(({ marks }) => marks),
          ...test.marks,
          ...skipped,
          ...(fn ? earlyReturns(program, fn, claimsIn(program, fn)) : []),
        ],
      };
    });
}

const VAGUE = regex`
  ^(?:toBe(?:Truthy|Defined|InstanceOf|TypeOf|Array|Object|String|Number|Function)|exist|ok|an?
  |instanceOf)$
`;
const PARTIAL = regex`
  ^(?:toContain\w*|toMatch|toMatchObject|toBe(?:Greater|Less)Than\w*|toBeFalsy|toHaveLength
  |toHaveBeenCalled|toBeCalled|toBeOneOf|match|include|contain|partialDeepStrictEqual)$
`;
const NEEDS_ARGUMENT = /^(?:toThrow\w*|toHaveProperty|throws|rejects)$/;

function claimOfExpect(program: Program, start: Node): Claim {
  let node = start;
  const continues = (parent: Node): boolean =>
    parent.field("function") === node ||
    (parent.field("object") === node &&
      !/^(?:catch|then|finally)$/.test(parent.field("property")?.text ?? ""));
  while (node.parent && continues(node.parent)) node = node.parent;
  const links = chainOf(program, node);
  const { key = "", call } = links.at(-1) ?? {};
  const actual = program.call(start)?.args[0]?.value;
  const expected = call?.args[0]?.value;
  const isNegated = links.some((link) => link.key === "not");
  if (node === start || (!call && /^to[A-Z]/.test(key)))
    return { node, actual, strength: STRENGTH.void, isTrivial: true };
  if (
    node.parent?.kind === "expression_statement" &&
    links.some((link) => /^(?:resolves|rejects)$/.test(link.key))
  )
    return { node, actual, strength: STRENGTH.vague };
  const isVague =
    VAGUE.test(key) ||
    /^expect\.any/.test(expected?.text ?? "") ||
    /^typeof\b/.test(actual?.text ?? "") ||
    (isNegated && /^to(?:Be(?:Null|Undefined)?|(?:Strict)?Equal|Throw)$/.test(key));
  const lacksDetail =
    NEEDS_ARGUMENT.test(key) && (call?.args.length ?? 0) < (key === "toHaveProperty" ? 2 : 1);
  const isPartial =
    PARTIAL.test(key) ||
    lacksDetail ||
    /^expect\.\w+Containing|expect\.anything\(/.test(expected?.text ?? "") ||
    (key === "toBeCloseTo" && Number(call?.args[1]?.value.text) < 1);
  const isTrivial =
    key === "toBeGreaterThanOrEqual" &&
    expected?.text === "0" &&
    /\.length$/.test(actual?.text ?? "");
  return {
    node,
    actual,
    expected: isNegated ? undefined : expected,
    isTrivial,
    strength: strengthOf({ isVague, isPartial }),
  };
}

function claimOfAssert(program: Program, node: Node, call: Call): Claim {
  const key = chainOf(program, call.callee).at(-1)?.key ?? "";
  const [actual, expected] = call.args.map(({ value }) => value);
  if (actual && /^(?:assert|ok|truthy|true)$/.test(key))
    return claimOfCondition(program, node, actual);
  if (/^(?:fail|plan)$/.test(key)) return { node, strength: STRENGTH.partial };
  const isPartial = PARTIAL.test(key) || (NEEDS_ARGUMENT.test(key) && !expected);
  return {
    node,
    actual,
    expected,
    strength: strengthOf({ isVague: /^not|^doesNot|Exists$/.test(key), isPartial }),
  };
}

const EXPECT = /^(?:\w+\.)?(?:expect(?:\.(?:soft|poll))?|expectTypeOf)$/;
const ASSERT = regex`
  ^(?:(?:t\.)?assert(?:\.\w+)*|t\.(?:is|not|true|false|truthy|equal|deepEqual|same|ok|throws\w*
  |plan)|assert(?:Equals|StrictEquals|Throws|Rejects|Exists|Type))$
`;
/** Calls that throw when what they look for is not there. */
const THROWS = /(?:^|\.)(?:(?:get|find)(?:All)?By[A-Z]\w*|waitFor\w*|should|expect)$/;

function claimsIn(program: Program, body: Node): Claim[] {
  const claims = body
    .findAll({ any: [{ kind: "call_expression" }, { kind: "throw_statement" }] })
    .flatMap((node): Claim[] => {
      const call = program.call(node);
      if (!call)
        return node.closest(program.dialect.kinds.function)?.field("body") === body
          ? [{ node, strength: STRENGTH.partial }]
          : [];
      const { text } = call.callee;
      if (EXPECT.test(text)) return [claimOfExpect(program, node)];
      if (ASSERT.test(text) || /^assert\b/.test(program.nameOf(call.callee)))
        return [claimOfAssert(program, node, call)];
      if (/\.(?:expect|should)$/.test(text))
        return [{ node: node.field("arguments") as Node, strength: STRENGTH.exact }];
      // A Playwright locator looks for nothing until it is used.
      return THROWS.test(text) && !/^page\.get/.test(text) && node.parent?.kind !== "arguments"
        ? [{ node, strength: STRENGTH.vague, isImplicit: true }]
        : [];
    });
  const explicit = claims.filter(({ isImplicit }) => !isImplicit);
  return explicit.length > 0 ? explicit : claims;
}

const LOOKUP = {
  kind: "call_expression",
  has: { field: "function", regex: "^((screen|canvas|view)\\.)?(get|find)(All)?By[A-Z]\\w*$" },
};
const REPORTS = /\b(?:throw|expect|assert|fail|done|reject)\b/;

export const javascriptTests: Framework = {
  kinds: {
    call: "call_expression",
    list: "array",
    literal: ["string_fragment", "number"],
    memberName: ["property_identifier"],
  },
  testsIn,
  claimsIn,
  lookupsIn: (body) =>
    (/By[A-Z]/.test(body.text) ? body.findAll(LOOKUP) : []).map((call) =>
      normalForm(call).replace(/^.*?(?=By[A-Z])/, ""),
    ),
  swallows(parent, inner) {
    if (parent.kind === "try_statement")
      return (
        parent.field("body") === inner && !REPORTS.test(parent.field("handler")?.text ?? "throw")
      );
    const isLate =
      parent.kind === "call_expression" &&
      /^setTimeout\(/.test(parent.text) &&
      inner.kind === "arguments";
    if (isLate)
      return (
        !/\b(?:done|resolve|res)\(/.test(parent.text) &&
        !/Timers|advanceTime|\btick\(/.test(parent.closest(new Set(["program"]))?.text ?? "")
      );
    const isCaught =
      parent.kind === "member_expression" && parent.field("property")?.text === "catch";
    return isCaught && !REPORTS.test(parent.parent?.field("arguments")?.text ?? "");
  },
};
