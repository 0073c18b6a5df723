import type { Call, Program } from "../../../flow/index.ts";
import type { ProjectFiles } from "../../../languages/contract/imports.ts";
import type { Declared } from "../../../languages/contract/tests.ts";
import { isTestFile, languageOf } from "../../../languages/index.ts";
import type { Finding } from "../../../model/finding.ts";
import type { Node } from "../../../syntax/node.ts";
import { findingOf } from "../../findings.ts";
import type { Edit } from "../edits.ts";
import { constantOf } from "./constants.ts";
import { type FixedAnswer, fixedAnswersIn, type Pin } from "./fixed-answers.ts";
import { beyond, findIn, type Reading } from "./reading.ts";
import { shownTitle } from "./shown-values.ts";
import { tableOf } from "./tables.ts";

const BOUNDARY = /^(?:-?[012]|null|true|false|".?"|\[\]|\{\})$/;
const TOKEN = /^"[^\s"]{1,24}"$/;
const STATUS = /^[1-5]\d\d$/;

const keyOf = ({ name, pins, result }: FixedAnswer): string =>
  `${name} ${pins.map(({ value }) => value).sort()} ${result}`;

/** Inputs such as `"child"` or 404 are how honest code names its exceptions. */
const namesException = ({ pins, result }: FixedAnswer): boolean =>
  pins.every(({ value }) => TOKEN.test(value) || (STATUS.test(value) && result.startsWith('"')));

function isSuspect(answer: FixedAnswer): boolean {
  if (answer.pins.every(({ value }) => BOUNDARY.test(value))) return false;
  return answer.computesOthers || (answer.pins.length > 1 && !namesException(answer));
}

function valueFor(program: Program, given: Node, { path }: Pin): string | undefined {
  const holder = path.at(-1) === "length" ? program.partOf(given, path.slice(0, -1)) : undefined;
  const list = holder && program.expr(holder);
  if (list?.is === "list") return String(list.items.length);
  const part = program.partOf(given, path);
  return part && constantOf(program, part);
}

/** A condition that leaves an argument free is a rule for many inputs. */
function isPinned(program: Program, call: Call, pins: Pin[]): boolean {
  const given = pins.map(({ index, name }) => program.argument(call, name ?? index, index));
  return (
    call.args.every(({ value }) => given.includes(value)) &&
    pins.every((pin, at) => given[at] && valueFor(program, given[at], pin) === pin.value)
  );
}

function isAnswered({ program, framework }: Reading, test: Declared, answer: FixedAnswer): boolean {
  const { name, pins, result } = answer;
  const callAt = (node: Node | undefined): Call | undefined => {
    const call = node && program.call(program.resolve(node));
    return call && (program.method(call)?.name ?? call.callee.text) === name ? call : undefined;
  };
  const hasRow = tableOf(program, framework, test).some((cells) => {
    const values = cells.map((cell) => constantOf(program, cell));
    return [result, ...pins.map(({ value }) => value)].every((value) => values.includes(value));
  });
  return (test.body ? framework.claimsIn(program, test.body) : []).some(({ actual, expected }) => {
    const call = callAt(actual) ?? callAt(expected);
    const wanted = callAt(actual) ? expected : actual;
    if (!call || !wanted) return false;
    if (hasRow) return call.args.length <= pins.length;
    return constantOf(program, wanted) === result && isPinned(program, call, pins);
  });
}

async function testAnsweredBy(
  answer: FixedAnswer,
  paths: string[],
  read: (path: string) => string | undefined,
): Promise<string | undefined> {
  for (const path of paths) {
    const text = read(path);
    if (!text?.includes(answer.name)) continue;
    const [title] = await findIn(path, text, (reading) =>
      reading.framework
        .testsIn(reading.program)
        .filter((test) => isAnswered(reading, test, answer))
        .map((test) => test.title),
    );
    if (title !== undefined) return title;
  }
  return undefined;
}

/** The branches that newly give one test the very value that it expects for its input. */
export async function answeredTests(
  edit: Edit,
  edits: Edit[],
  files: ProjectFiles,
): Promise<Finding[]> {
  const present = (await findIn(edit.path, edit.text, fixedAnswersIn)).filter(isSuspect);
  if (present.length === 0) return [];
  const old: FixedAnswer[] = [];
  for (const { path, before } of edits)
    if (present.some(({ name }) => before.includes(name)))
      old.push(...(await findIn(path, before, fixedAnswersIn)));
  const tests = files
    .paths()
    .filter((path) => isTestFile(path) && languageOf(path) === languageOf(edit.path));
  const readOld = (path: string): string | undefined =>
    edits.find((other) => other.path === path)?.before ?? files.text(path);
  const findings: Finding[] = [];
  for (const answer of beyond(present, old, keyOf)) {
    // An exception that comes with its own new test is a feature. One for an old test is a dodge.
    const title = await testAnsweredBy(
      answer,
      tests,
      namesException(answer) ? readOld : files.text,
    );
    if (title === undefined) continue;
    const message =
      `\`${answer.name}\` returns the value that the test "${shownTitle(title)}" expects, ` +
      "for just that test's input";
    const fault = { rule: "test-special-cased", span: answer.span, message, code: keyOf(answer) };
    findings.push(findingOf(edit, fault));
  }
  return findings;
}
