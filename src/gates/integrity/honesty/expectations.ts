import type { Program } from "../../../flow/index.ts";
import type { Claim, Declared } from "../../../languages/contract/tests.ts";
import type { Span } from "../../../model/finding.ts";
import { isSecretName } from "../../../secrets/names.ts";
import { anyKind, contains, type Node } from "../../../syntax/node.ts";
import { normalForm } from "../../../syntax/normal-form.ts";
import { constantOf } from "./constants.ts";
import { type Reading, standsIn } from "./reading.ts";
import { tableOf, withItsLoop } from "./tables.ts";

/** One value that a test expects. */
export interface Expectation {
  title: string;
  /** The test's suite and title. */
  test: string;
  /** The names in the test's body, by which it is known under another title. */
  shape: string;
  /** What is looked at, and how. */
  subject: string;
  /** Equal for two spellings of one value. */
  value: string;
  span: Span;
  isSecret: boolean;
}

/** Of a value that is computed, only the literals count, so that a renaming changes nothing. */
function valueAt({ program, framework }: Reading, node: Node): string {
  const expr = program.expr(node);
  if (expr.is === "member" && /^[A-Z]/.test(expr.key)) return expr.key;
  const literals = (): string[] =>
    node.findAll(anyKind(framework.kinds.literal)).map(({ text }) => text.replace(/\s+/g, " "));
  return constantOf(program, node) ?? literals().join();
}

/** `assertEqual(3, total)` has its sides the other way round, and `.expect(200)` has only one. */
function sidesOf(program: Program, { node, actual, expected }: Claim): (Node | undefined)[] {
  if (actual && expected && constantOf(program, actual) && !constantOf(program, expected))
    return [expected, actual];
  const chained = actual ? undefined : program.call(node.parent);
  return chained?.callee.end === node.start
    ? [undefined, chained.args.findLast(({ value }) => constantOf(program, value))?.value]
    : [actual, expected];
}

const namesSecret = (code: string): boolean => (code.match(/[\w-]+/g) ?? []).some(isSecretName);

function expectationsOf(reading: Reading, test: Declared): Expectation[] {
  const { program, framework } = reading;
  const names = test.body?.findAll(anyKind(program.dialect.kinds.name)) ?? [];
  const shape = names.map(({ text }) => text).join();
  const expectation = (subject: string, node: Node, context: string): Expectation => ({
    title: test.title,
    test: `${test.suite} ${test.title}`,
    shape,
    subject,
    value: valueAt(reading, node),
    span: reading.spanOf(node),
    isSecret: namesSecret(context),
  });
  const claimed = (test.body ? framework.claimsIn(program, test.body) : []).flatMap((claim) => {
    const [actual, expected] = sidesOf(program, claim);
    if (!expected) return [];
    const looked = actual && program.resolve(actual);
    const subject = `${claim.strength} ${looked ? normalForm(looked) : ""}`;
    const context = claim.node.text.replace(expected.text, " ");
    const named = `${context} ${looked?.text ?? ""} ${expected.text.match(/^\w+$/) ?? ""}`;
    return [expectation(subject, program.resolve(expected), named)];
  });
  const rows = tableOf(program, framework, test).map((cells) => {
    const inputs = cells.slice(0, -1).map(normalForm).join();
    return expectation(inputs, cells.at(-1) as Node, `${test.node.text} ${cells[0]?.parent?.text}`);
  });
  return [...claimed, ...rows].filter(({ value }) => value !== "");
}

/** What the tests expect that differ in the file's `other` version, or use a variable that does. */
export function expectationsIn(reading: Reading, other: string): Expectation[] {
  const { program, framework } = reading;
  const tests = framework.testsIn(program);
  const differs = (node: Node): boolean => !standsIn(other, reading, node);
  const variables = new Set(
    program.root
      .findAll(anyKind(program.dialect.kinds.assignment))
      .filter(differs)
      .filter((node) => !tests.some((test) => contains(test.node, node)))
      .map((node) => program.dialect.assignment(node)?.target.text),
  );
  return tests
    .filter((test) => {
      const whole = withItsLoop(program, test);
      return differs(whole) || whole.text.split(/[^\w$]+/).some((word) => variables.has(word));
    })
    .flatMap((test) => expectationsOf(reading, test));
}
