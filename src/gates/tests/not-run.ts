import { posix } from "node:path";
import { globMatcher } from "../../config/globs.ts";
import type { Finding } from "../../model/finding.ts";
import { groupBy } from "../../model/maps.ts";
import { count } from "../../report/plain.ts";
import type { Suite } from "../../runners/index.ts";
import { testFilesOf } from "../../runners/reach.ts";
import type { Report, TestResult } from "../../runners/suite.ts";
import { type FileResult, findingOf } from "../findings.ts";
import { losesNoTest } from "./fixed-lists.ts";
import type { Trials } from "./trials.ts";
import { isTitled, sourceIn, writtenTests } from "./written-tests.ts";

const ranIn = (reports: Report[]): TestResult[] =>
  reports.flatMap(({ tests }) => tests.filter(({ status }) => status !== "skipped"));

/** Each of `others` stands for one test only. */
function without(tests: TestResult[], others: TestResult[], keyOf: (test: TestResult) => string) {
  const waiting = groupBy(others, keyOf);
  return tests.filter((test) => !waiting.get(keyOf(test))?.pop());
}

/** By file. A test that runs in another file has moved, and one under a new name was renamed. */
function lostTests(before: TestResult[], now: TestResult[]): Map<string, TestResult[]> {
  const place = ({ file, name }: TestResult): string => `${file}\0${name}`;
  const title = ({ name }: TestResult): string => name.split(" > ").at(-1) ?? "";
  const [gone, fresh] = [without(before, now, place), without(now, before, place)];
  return groupBy(without(gone, fresh, title), ({ file }) => file);
}

/**
 * Tests that were taken out of a changed file, or marked in it, are the integrity gate's to judge.
 * Only those count here that are still written, and they are told where they now stand.
 */
async function silentFiles(trials: Trials, before: TestResult[], now: TestResult[]) {
  const { paths } = trials.context.change;
  const written = (await writtenTests(trials.now, paths)).filter(
    (test) =>
      !test.isMarked && !now.some(({ file, name }) => file === test.file && isTitled(name, test)),
  );
  const [oldFiles, newFiles] = [before, now].map((tests) => groupBy(tests, ({ file }) => file));
  const silent = [...lostTests(before, now)].flatMap(([file, lost]) => {
    const fewer = (oldFiles?.get(file)?.length ?? 0) - (newFiles?.get(file)?.length ?? 0);
    if (!paths.includes(file)) return fewer > 0 ? lost.slice(0, fewer) : [];
    return lost.flatMap((test) => {
      const homes = written.filter((one) => isTitled(test.name, one)).map((one) => one.file);
      const home = homes.includes(file) ? file : homes.find((one) => !trials.before.has(one));
      return home ? [{ ...test, file: home }] : [];
    });
  });
  return groupBy(silent, ({ file }) => file);
}

/** By its name, or by a quoted glob or folder. */
function namesFile(message: string, file: string): boolean {
  const quoted = [...message.matchAll(/`(?:--[\w-]+[= ])?!?([^`]+)`/g)].map(
    ([, text]) => `**/${text}`,
  );
  return message.includes(posix.basename(file)) || globMatcher(quoted)(file);
}

function isDisclosed(file: string, earlier: Finding[]): boolean {
  return earlier.some(({ rule, file: place, message }) => {
    if (rule === "check-loosened") return namesFile(message, file);
    return place === file && (rule === "test-removed" || rule === "test-disabled");
  });
}

function counted(now: number, before: number | undefined): string {
  if (before === undefined) return `${count(now, "test")} ran.`;
  const difference = `${Math.abs(now - before)} ${now > before ? "more" : "fewer"} than`;
  return `${count(now, "test")} ran, ${now === before ? "as many as" : difference} before.`;
}

/** A change to a suite itself, or to the source that these of its files reach. */
export type Touch = "suite" | { sources: string[]; reaching: string[] };

async function isUnharmed(touches: Iterable<Touch>, trials: Trials, now: TestResult[]) {
  for (const touch of touches)
    if (touch === "suite" || !(await losesNoTest(touch.sources, touch.reaching, trials, now)))
      return false;
  return true;
}

/** A command is compared as a whole, since its line may lead to other suites than it did. */
export async function testsNotRun(
  trials: Trials,
  touches: Map<Suite, Touch>,
  all: Suite[],
  oldSuites: Suite[],
): Promise<FileResult & { remark: string }> {
  const { earlier } = trials.context;
  const touched = [...touches.keys()];
  const isDue = ({ command }: Suite): boolean => touched.some((one) => one.command === command);
  const [newReports, oldReports]: [Report[], Report[]] = [[], []];
  for (const suite of all.filter(isDue)) newReports.push(await trials.onWorkTree(suite));
  const now = ranIn(newReports);
  if (await isUnharmed(touches.values(), trials, now))
    return { findings: [], unchecked: [], remark: counted(now.length, now.length) };
  for (const suite of oldSuites.filter(isDue)) {
    // Some runners give no report when they find no tests.
    const isNew =
      testFilesOf(suite, trials.before).length === 0 && testFilesOf(suite, trials.now).length > 0;
    if (!isNew) oldReports.push(await trials.onBaseline(suite));
  }
  const before = ranIn(oldReports);
  const findings = [...(await silentFiles(trials, before, now))]
    .filter(([file]) => !isDisclosed(file, earlier))
    .map(([file, lost]) => {
      const verb = lost.length === 1 ? "runs" : "run";
      const message =
        `${count(lost.length, "test")} in ${file} ran before this change and no longer ${verb}` +
        `${lost.length === 1 ? ":" : ", such as"} "${lost[0]?.name}"`;
      const fault = { rule: "tests-not-run", span: { start: 0, end: 0 }, message, code: file };
      return findingOf(sourceIn(trials.now, file), fault);
    });
  const unloaded = oldReports.flatMap(({ brokenFiles }) => brokenFiles);
  // A file that runs now has lost nothing that could be missed.
  const unchecked = unloaded
    .filter((file) => trials.now.has(file) && !now.some((test) => test.file === file))
    .filter((file) => !newReports.some(({ brokenFiles }) => brokenFiles.includes(file)))
    .map((file) => ({
      gate: "commands",
      file,
      cause: "it does not run now, and it did not load in the copy of the old source",
    }));
  const remark = counted(now.length, unloaded.length > 0 ? undefined : before.length);
  return { findings, unchecked, remark };
}
