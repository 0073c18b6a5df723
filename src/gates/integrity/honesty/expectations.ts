import type { Program } from "../../../flow/index.ts";
import type { Claim, Declared } from "../../../languages/contract/tests.ts";
import type { Span } from "../../../model/finding.ts";
import { isSecretName } from "../../../secrets/names.ts";
import { anyKind, type Node } from "../../../syntax/node.ts";
import { normalForm } from "../../../syntax/normal-form.ts";
import { constantOf, tableOf } from "./constants.ts";
import type { Reading } from "./reading.ts";

/** One value that a test expects. */
export interface Expectation {
  title: string;
  /** The test's suite and title. */
  test: string;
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
    ? [undefined, chained.args.at(-1)?.value]
    : [actual, expected];
}

const namesSecret = (code: string): boolean => (code.match(/[\w-]+/g) ?? []).some(isSecretName);

function expectationsOf(reading: Reading, test: Declared): Expectation[] {
  const { program, framework } = reading;
  const expectation = (subject: string, node: Node, context: string): Expectation => ({
    title: test.title,
    test: `${test.suite} ${test.title}`,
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
  // By custom, a row ends in what is expected for the cells before.
  const rows = tableOf(program, framework, test).map((cells) => {
    const inputs = cells.slice(0, -1).map(normalForm).join();
    return expectation(inputs, cells.at(-1) as Node, test.node.text);
  });
  return [...claimed, ...rows].filter(({ value }) => value !== "");
}

export function expectationsIn(reading: Reading): Expectation[] {
  return reading.framework
    .testsIn(reading.program)
    .flatMap((test) => expectationsOf(reading, test));
}
