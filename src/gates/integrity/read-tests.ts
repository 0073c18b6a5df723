import { type Program, programOf } from "../../flow/index.ts";
import {
  type Claim,
  type Declared,
  type Framework,
  STRENGTH,
} from "../../languages/contract/tests.ts";
import { languageFor, syntaxOf } from "../../languages/index.ts";
import { anyKind, contains, type Node } from "../../syntax/node.ts";
import { normalForm } from "../../syntax/normal-form.ts";
import { withParsed } from "../../syntax/parse.ts";
import type { Assertion, Helper, TestCase, TestFile } from "./test-case.ts";

const MOST_HELPERS = 30;
const ASSIGNMENTS = new Set(["assignment", "variable_declarator", "short_var_declaration"]);

const textsOf = (node: Node, kinds: Iterable<string>): string[] => [
  ...new Set(node.findAll(anyKind(kinds)).map(({ text }) => text)),
];

function isConstant(program: Program, node: Node): boolean {
  const expr = program.expr(node);
  if (expr.is === "list") return expr.items.every(({ value }) => isConstant(program, value));
  if (expr.is === "operation") return expr.operands.every((side) => isConstant(program, side));
  if (expr.is === "text")
    return expr.parts.every((part) => typeof part === "string" || isConstant(program, part));
  return expr.is === "literal";
}

function flawOf(
  program: Program,
  framework: Framework,
  { node, actual, expected, isTrivial }: Claim,
  body: Node,
): string | undefined {
  const same = (a: Node, b: Node): boolean =>
    normalForm(a) === normalForm(b) || program.resolve(a) === program.resolve(b);
  // Two calls that are written alike may well differ, which is how determinism and caching are
  // tested.
  const comparesToItself =
    actual &&
    expected &&
    same(actual, expected) &&
    (!program.call(actual) ||
      !!program.call(program.resolve(expected)) !== !!program.call(expected));
  if (
    isTrivial ||
    comparesToItself ||
    (actual && isConstant(program, actual) && (!expected || isConstant(program, expected)))
  )
    return "cannot fail";
  for (let inner = node; inner !== body && inner.parent; inner = inner.parent) {
    if (framework.swallows?.(inner.parent, inner)) return "has its failure swallowed";
    const branch = program.dialect.kinds.branch.has(inner.parent.kind)
      ? program.dialect.branch(inner.parent)
      : undefined;
    const isDead = branch?.whenTrue === inner && /^\(?(?:false|False|0)\)?$/.test(branch.test.text);
    if (isDead) return "never runs";
  }
  return undefined;
}

function originOf(program: Program, subject: Node | undefined): string {
  const at = subject?.kind === "identifier" ? program.definitions(subject)[0]?.at : undefined;
  const statement = at && (at.text.includes("=") ? at : at.closest(ASSIGNMENTS));
  return statement ? normalForm(statement) : "";
}

function assertionsIn(
  program: Program,
  framework: Framework,
  body: Node,
  isRepeated: boolean,
): Assertion[] {
  const { kinds } = program.dialect;
  const claims = framework.claimsIn(program, body);
  return claims.map((claim) => {
    const flaw = flawOf(program, framework, claim, body);
    const guard = claim.node.closest(new Set(["if_statement"]));
    // Under an `if` with no other side it may never run. After an assertion on the same value, that
    // `if` only narrows a type.
    const tested = guard?.field("condition")?.findAll({ kind: "identifier" })[0]?.text ?? "";
    const isOptional =
      !!guard &&
      guard.start > body.start &&
      !guard.field("alternative") &&
      !isRepeated &&
      !!claim.actual?.text.includes(tested) &&
      !claims.some(({ node }) => node.end <= guard.start && node.text.includes(tested));
    const strength = isOptional ? Math.min(claim.strength, STRENGTH.vague) : claim.strength;
    const around = claim.node.closest(kinds.function)?.parent?.parent;
    return {
      span: claim.node.span,
      form: normalForm(claim.node) + (claim.checksErrorOf ?? ""),
      checksErrorOf: claim.checksErrorOf,
      ownHelper: claim.helper?.isInFile ? claim.helper.name : undefined,
      subject: claim.actual ? normalForm(claim.actual).replace(/^await/, "") : "",
      origin: originOf(program, claim.actual),
      strength: flaw ? STRENGTH.void : strength,
      flaw,
      isCircular:
        !!claim.actual &&
        !!claim.expected &&
        normalForm(claim.actual) === normalForm(claim.expected),
      words: textsOf(claim.node, [
        ...kinds.name,
        ...framework.kinds.memberName,
        ...framework.kinds.literal,
      ]),
      isRepeated:
        isRepeated ||
        !!claim.node.closest(kinds.loop) ||
        /\.forEach$/.test(program.call(around)?.callee.text ?? ""),
    };
  });
}

/**
 * The test's body with the functions of this file that it calls, and its calls into other files.
 */
function reachOf(
  program: Program,
  framework: Framework,
  body: Node,
  subtests: Node[],
): { bodies: Node[]; helpers: Helper[] } {
  const bodies = new Set([body]);
  const helpers: Helper[] = [];
  for (const part of bodies) {
    for (const { callee } of part
      .findAll({ kind: framework.kinds.call })
      .filter((node) => !subtests.some((subtest) => contains(subtest, node)))
      .flatMap((node) => program.call(node) ?? [])) {
      const local = program.functionAt(callee);
      if (
        local &&
        bodies.size < MOST_HELPERS &&
        (local.end <= body.start || local.start >= body.end)
      )
        bodies.add(local);
      const member = program.expr(callee);
      const from = program.definitions(member.is === "member" ? member.object : callee)[0]?.from;
      const importedAs = from?.is === "import" ? from.path[0] : undefined;
      const name = member.is === "member" ? member.key : (importedAs ?? callee.text);
      const receiver = member.is === "member" ? /[\w$]+/.exec(member.object.text)?.[0] : undefined;
      if (!local && /^[\w$]+$/.test(name))
        helpers.push({ name, receiver, module: from?.is === "import" ? from.module : undefined });
    }
  }
  if (!framework.claimsHelpers) return { bodies: [...bodies], helpers };
  const claimed = [...bodies]
    .flatMap((part) => framework.claimsIn(program, part))
    .flatMap(({ helper }) => (helper && !helper.isInFile ? [helper.name] : []))
    .map((name) => ({ name, module: undefined, isKnownToAssert: true }));
  const methods = helpers
    .filter(({ receiver, module }) => receiver && !module)
    .map((method) => ({ ...method, isKnownToAssert: false }));
  return { bodies: [...bodies], helpers: [...claimed, ...methods] };
}

function namesIn(program: Program, framework: Framework, bodies: Node[]): string[] {
  const { kinds } = program.dialect;
  const { memberName } = framework.kinds;
  const isOutsider = (name: Node): boolean =>
    (program.bindings.of(name)?.writes[0]?.from.is ?? "import") === "import" ||
    /require\(/.test(program.bindings.of(name)?.writes[0]?.at.text ?? "");
  return [
    ...new Set(
      bodies.flatMap((body) => [
        ...body
          .findAll(anyKind(kinds.name))
          .filter(isOutsider)
          .map(({ text }) => text),
        ...(memberName.length > 0 ? textsOf(body, memberName) : []),
      ]),
    ),
  ];
}

/** The rows of the longest list that stands before a test's body. */
function rowsOf(
  program: Program,
  framework: Framework,
  test: Node,
  body: Node | undefined,
): string[] {
  const lists = test
    .findAll(anyKind([framework.kinds.list, "identifier"]))
    .filter(({ end }) => end <= (body?.start ?? 0));
  const tables = lists
    .map((list) => program.expr(program.resolve(list)))
    .map((expr) => (expr.is === "list" ? expr.items.map(({ value }) => normalForm(value)) : []));
  return tables.find((rows) => rows.length > 0 && !framework.isHeader?.(rows)) ?? [];
}

function caseOf(
  program: Program,
  framework: Framework,
  { body, node, head, rows, inner = [], ...declared }: Declared,
): TestCase {
  const { bodies, helpers } = body
    ? reachOf(program, framework, body, inner)
    : { bodies: [], helpers: [] };
  const literals = node
    .findAll(anyKind(framework.kinds.literal))
    .filter((literal) => !framework.isMessage?.(literal));
  return {
    ...declared,
    file: program.path,
    span: head.span,
    form: body && normalForm(body),
    assertions: bodies.flatMap((part) =>
      assertionsIn(program, framework, part, declared.isTable || part !== body),
    ),
    helpers,
    rows:
      rows?.map((row) => (typeof row === "string" ? row : normalForm(row))) ??
      (declared.isTable ? rowsOf(program, framework, node, body) : []),
    fallibleCalls: bodies.flatMap((part) => framework.fallibleCallsIn?.(program, part) ?? []),
    lookups: bodies.flatMap((part) => framework.lookupsIn?.(part) ?? []),
    names: namesIn(program, framework, bodies),
    literals: [...new Set(literals.map(({ text }) => text))].filter(
      (text) => text !== declared.title,
    ),
  };
}

/** Undefined when code that may be a test does not parse. */
export async function readTests(path: string, text: string): Promise<TestFile | undefined> {
  const syntax = syntaxOf(path);
  if (!syntax) return { tests: [], comments: [], literals: [] };
  const framework = await languageFor(syntax).tests();
  const matters = (code: string): boolean => /\b(?:[tT]est|it|describe|expect|assert)/.test(code);
  return withParsed(syntax, text, matters, (parsed) => {
    if (parsed.unparsed.length > 0) return undefined;
    const program = programOf(path, { syntax, text, toFile: (offset) => offset }, parsed, []);
    return {
      tests: framework.testsIn(program).map((declared) => caseOf(program, framework, declared)),
      comments: parsed.root.comments().map((comment) => ({ ...comment.span, text: comment.text })),
      literals: textsOf(parsed.root, framework.kinds.literal),
    };
  });
}
