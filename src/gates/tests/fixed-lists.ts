import type { TestResult } from "../../runners/suite.ts";
import type { Trials } from "./trials.ts";
import { isTitled, sourceIn, type WrittenTest, writtenTests } from "./written-tests.ts";

/** What, outside its tests, may let a value decide which tests a file has. */
const DECIDES =
  /\b(?:if|for|while|switch|forEach|map|each|try|parametrize|\w*[sS]kip\w*|runIf)\b|&&|\|\||\?/;
const DEFINES_TESTS = /(?<![.\w])(?:test|it|describe)\s*[.(]|\bdef test|\b(?:pytest|unittest)\b/;

function codeBeside(text: string, tests: WrittenTest[]): string {
  const pieces = tests.map(({ whole }, at) => text.slice(tests[at - 1]?.whole.end, whole.start));
  return pieces.join("") + text.slice(tests.at(-1)?.whole.end);
}

async function ranAsWritten(file: string, trials: Trials, ran: TestResult[]): Promise<boolean> {
  const written = await writtenTests(trials.now, [file]);
  const own = ran.filter((test) => test.file === file);
  const ranOnce = (test: WrittenTest): boolean =>
    !test.isTable && own.filter(({ name }) => isTitled(name, test)).length === 1;
  return (
    written.length > 0 &&
    written.length === own.length &&
    written.every(ranOnce) &&
    !own.some(({ name }) => name.endsWith("]")) &&
    !DECIDES.test(codeBeside(sourceIn(trials.now, file).text, written))
  );
}

/**
 * Whether a change to `sources` can have lost no test, since the test files that reach them are
 * plain lists which ran in full. That spares a run of the whole suite on the old source.
 */
export async function losesNoTest(
  sources: string[],
  reaching: string[],
  trials: Trials,
  ran: TestResult[],
): Promise<boolean> {
  if (sources.some((path) => DEFINES_TESTS.test(sourceIn(trials.before, path).text))) return false;
  for (const file of reaching) if (!(await ranAsWritten(file, trials, ran))) return false;
  return true;
}
