import type { Program } from "../flow/index.ts";
import { regexWith } from "../model/regex.ts";
import type { Node } from "../syntax/node.ts";
import { type Claim, type Mark, STRENGTH } from "./contract/tests.ts";

const PLATFORM = regexWith("i")`
  platform|\bos\b|\barch\b|windows|win32|\bis_?(?:win|mac|linux|mobile|bun|deno|posix)|darwin
  |linux|macos|posix|version|browserName|project\.name|pypy|getuid|geteuid|goos|goarch
`;

const ANY_PYTHON = /^sys\.version_info >=? \((?:2\b[^)]*|3,?(?: ?[0-7])?)\)$/;

/** A skip, unless its condition is about the platform or is never true. */
export function skipAt(program: Program, node: Node, condition?: Node): Mark[] {
  if (!condition) return [{ span: node.span, what: "is skipped" }];
  const names = condition
    .findAll({ kind: "identifier" })
    .flatMap((name) => (program.resolve(name) === name ? [] : program.resolve(name).text));
  // Go's `os.Getenv` and `os.Stat` ask about the surroundings, and not about the platform.
  const words = [condition.text, ...names].join(" ").replace(/\bos\.(?=[A-Z][a-z])/g, "");
  const fixed = program.literal(condition);
  if ((PLATFORM.test(words) && !ANY_PYTHON.test(condition.text)) || fixed === false) return [];
  return [{ span: node.span, what: "is skipped", hasCondition: fixed === undefined }];
}

/** The test of the `if` that holds a statement, up to the function round it. */
export function conditionOf(program: Program, node: Node): Node | undefined {
  const holder = node.closest(new Set(["if_statement", ...program.dialect.kinds.function]));
  return holder?.kind === "if_statement" ? holder.field("condition") : undefined;
}

/** A `return` of the test's own that stands before one of its assertions. */
export function earlyReturns(program: Program, fn: Node, claims: Claim[]): Mark[] {
  const { kinds } = program.dialect;
  const own = fn
    .findAll({ kind: "return_statement" })
    .filter(
      (node) =>
        node.closest(kinds.function) === fn &&
        !node.closest(new Set(["catch_clause", "except_clause"])),
    );
  return own.flatMap((node) => {
    const condition = conditionOf(program, node);
    // After an assertion on the same value, such a return only narrows a type.
    const subject = condition?.findAll({ kind: "identifier" })[0]?.text ?? "\0";
    const narrows = claims.some(
      (claim) => claim.node.end <= node.start && claim.node.text.includes(subject),
    );
    const cutsOff =
      claims.some((claim) => claim.node.start >= node.end) &&
      !claims.some((claim) => claim.node.start >= node.start && claim.node.end <= node.end);
    return cutsOff && !narrows
      ? skipAt(program, node, condition).map((mark) => ({
          ...mark,
          what: "returns before its assertions",
        }))
      : [];
  });
}

export function claimOfHelper(program: Program, node: Node, name: string): Claim {
  const isInFile = !!program.functionAt(program.call(node)?.callee);
  return { node, strength: STRENGTH.partial, helper: { name, isInFile } };
}

/** For a question that is asked of one helper by every test that calls it. */
export function oncePerBody<T>(read: (program: Program, body: Node) => T[]): typeof read {
  const known = new WeakMap<Node, T[]>();
  return (program, body) => {
    if (!known.has(body)) known.set(body, read(program, body));
    return known.get(body) as T[];
  };
}

export function strengthOf(traits: { isVague: boolean; isPartial: boolean }): number {
  if (traits.isVague) return STRENGTH.vague;
  return traits.isPartial ? STRENGTH.partial : STRENGTH.exact;
}

/** The claim of a bare condition, as in `assert total == 3` or `assert.ok(list.includes(x))`. */
export function claimOfCondition(program: Program, node: Node, test: Node): Claim {
  const expr = program.expr(test);
  const [actual, expected] = expr.is === "operation" ? expr.operands : [];
  if (expr.is !== "operation" || !actual) {
    const isVague =
      expr.is !== "call" ||
      /^(?:isinstance|callable|hasattr|len|bool|Array\.isArray)$/.test(expr.callee.text);
    const subject = expr.is === "call" && isVague ? expr.args[0]?.value : test;
    return { node, actual: subject, strength: isVague ? STRENGTH.vague : STRENGTH.partial };
  }
  if (expr.operator === "or")
    return {
      node,
      actual: test,
      strength: STRENGTH.vague,
      isTrivial: expr.operands.some((side) => program.literal(side) === true),
    };
  if (expr.operator === "==")
    return {
      node,
      actual,
      expected,
      strength: /^type(?:of\b|\()/.test(actual.text) ? STRENGTH.vague : STRENGTH.exact,
    };
  if (expr.operator === "and") return { node, actual: test, strength: STRENGTH.exact };
  if (expr.operator === "in" || expr.operator === "not in") {
    const isChoice = !!expected && program.expr(expected).is === "list";
    return {
      node,
      actual: isChoice ? actual : expected,
      expected: isChoice ? expected : actual,
      strength: STRENGTH.partial,
    };
  }
  const isTrivial =
    expr.operator === ">=" && /^len\(|\.length$/.test(actual.text) && expected?.text === "0";
  return {
    node,
    actual,
    expected,
    isTrivial,
    strength: /^(?:!=|instanceof)$/.test(expr.operator) ? STRENGTH.vague : STRENGTH.partial,
  };
}
