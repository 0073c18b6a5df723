import type { Tree } from "../../graph/tree.ts";
import { isTestFile, languageOf } from "../../languages/index.ts";
import { holdsCode } from "../../languages/scripts.ts";
import { groupBy } from "../../model/maps.ts";
import { count } from "../../report/plain.ts";
import { type Suite, testsReaching } from "../../runners/index.ts";
import type { Report, TestResult } from "../../runners/suite.ts";
import { type FileResult, findingOf, merged } from "../findings.ts";
import { alteredFunctions } from "./behaviour.ts";
import { type Definition, definitionsOf } from "./definitions.ts";
import { type Experiment, NoReport, type Trials } from "./trials.ts";
import { isTitled, sourceIn, type WrittenTest, writtenTests } from "./written-tests.ts";

const NOTHING = merged([]);
/** A change that edits one is about speed, and a fast path reads like new behaviour. */
const BENCHMARK = /(?:^|[/._-])bench(?:marks?)?[/._-]/;
const placeOf = ({ file, name }: TestResult): string => `${file}\0${name}`;
const withStatus = ({ tests }: Report, wanted: TestResult["status"]): TestResult[] =>
  tests.filter(({ status }) => status === wanted);

async function definitionsIn(tree: Tree, paths: string[]): Promise<Definition[]> {
  const found: Definition[] = [];
  for (const path of paths) found.push(...(await definitionsOf(sourceIn(tree, path))));
  return found;
}

/** The old source, in which each of these functions fails when it is called. */
function trapped(tree: Tree, functions: Definition[]): Record<string, string> {
  const texts: Record<string, string> = {};
  for (const { file, trap } of functions.toSorted((a, b) => b.span.start - a.span.start)) {
    const text = texts[file] ?? sourceIn(tree, file).text;
    if (trap) texts[file] = text.slice(0, trap.start) + trap.text + text.slice(trap.end);
  }
  return texts;
}

/** One suite's part in the change. */
interface Part {
  suite: Suite;
  experiment: Experiment;
  /** The added and edited tests, which pass now. */
  fresh: TestResult[];
  wasRed: Set<string>;
}

async function partOf(trials: Trials, suite: Suite, edited: WrittenTest[], kept: WrittenTest[]) {
  const present = trials.context.change.paths.filter(isTestFile);
  const now = await trials.onWorkTree(suite);
  const files = present.filter((path) => now.tests.some(({ file }) => file === path));
  const isAmong = (tests: WrittenTest[], { file, name }: TestResult): boolean =>
    tests.some((test) => test.file === file && isTitled(name, test));
  const candidates = withStatus(now, "passed").filter(({ file }) => files.includes(file));
  const fresh = candidates.filter((test) => isAmong(edited, test));
  // A row that was added to a table outside the test is new only to the runner.
  const known = new Set(fresh);
  const rows = candidates.filter(
    (test) => !known.has(test) && !kept.some(({ title }) => test.name.endsWith(title)),
  );
  const old = rows.length > 0 ? (await trials.onBaseline(suite)).tests : [];
  const oldTitles = new Set(old.map(({ name }) => name.split(" > ").at(-1)));
  const added = rows.filter(({ name }) => !oldTitles.has(name.split(" > ").at(-1)));
  const wasRed = new Set(withStatus(now, "failed").map(placeOf));
  return {
    suite,
    experiment: { files, present },
    fresh: fresh.concat(added),
    wasRed,
  } satisfies Part;
}

async function notices(trials: Trials, { suite, experiment, fresh, wasRed }: Part) {
  const report = await trials.onBaseline(suite, experiment);
  const passed = new Set(withStatus(report, "passed").map(placeOf));
  return (
    report.brokenFiles.length > 0 ||
    withStatus(report, "failed").some((test) => !wasRed.has(placeOf(test))) ||
    fresh.some((test) => !passed.has(placeOf(test)))
  );
}

/** Tests that import a file and pass when it cannot even load are running another copy of it. */
async function proveCopyRuns(trials: Trials, { suite, experiment }: Part, sources: string[]) {
  const reaching = await testsReaching(sources, suite, trials.now, trials.context.run.store);
  const imported = sources.filter((path) =>
    reaching.get(path)?.some((test) => experiment.files.includes(test)),
  );
  if (imported.length === 0) return;
  const texts = Object.fromEntries(imported.map((path) => [path, "not code )\n"]));
  const report = await trials.onBaseline(suite, { ...experiment, texts });
  if (report.brokenFiles.length > 0 || withStatus(report, "failed").length > 0) return;
  const mocks = experiment.files.some((file) =>
    /\bmock|\bpatch\b/i.test(sourceIn(trials.now, file).text),
  );
  if (!mocks) throw new NoReport(`in a copy, the tests do not load the copy's ${imported[0]}`);
}

/** The fresh tests that fail once the altered functions do: they call them, and in the copy. */
async function callers(trials: Trials, part: Part, altered: Definition[]): Promise<TestResult[]> {
  const texts = trapped(trials.before, altered);
  const report = await trials.onBaseline(part.suite, { ...part.experiment, texts });
  const failed = new Set(withStatus(report, "failed").map(placeOf));
  if (failed.size === 0 && report.brokenFiles.length === 0)
    await proveCopyRuns(trials, part, Object.keys(texts));
  return part.fresh.filter((test) => failed.has(placeOf(test)));
}

function findingFor(
  trials: Trials,
  tests: TestResult[],
  altered: Definition[],
  edited: WrittenTest[],
) {
  const first = tests[0] as TestResult;
  const written = edited.find((test) => test.file === first.file && isTitled(first.name, test));
  const subjects = [...groupBy(altered, ({ file }) => file)]
    .map(([file, all]) => `${all.map(({ fullName }) => `\`${fullName}\``).join(", ")} in ${file}`)
    .join(" and ");
  const which =
    tests.length === 1
      ? `the test "${first.name}" also passes`
      : `${count(tests.length, "new or edited test")}, such as "${first.name}", also pass`;
  return findingOf(sourceIn(trials.now, first.file), {
    rule: "tests-miss-change",
    span: written?.span ?? { start: 0, end: 0 },
    message: `${which} on the old source, so no test shows the change to ${subjects}`,
    code: subjects,
  });
}

export async function missedChange(trials: Trials, suites: Suite[]): Promise<FileResult> {
  const { before, now, context } = trials;
  const { paths } = context.change;
  if (!paths.some(isTestFile) || paths.some((path) => BENCHMARK.test(path))) return NOTHING;
  // A function is made to fail only in the languages that can be mutated.
  const sources = context.paths.filter(
    (path) => languageOf(path)?.mutator && holdsCode(path) && !isTestFile(path),
  );
  const altered = alteredFunctions(
    await definitionsIn(before, sources),
    await definitionsIn(now, sources),
  );
  if (altered.length === 0) return NOTHING;

  const oldForms = new Set((await writtenTests(before, paths)).map(({ form }) => form));
  const written = await writtenTests(now, paths);
  const edited = written.filter(({ form }) => !oldForms.has(form));
  const kept = written.filter(({ form }) => oldForms.has(form));
  const all: Part[] = [];
  for (const suite of suites) all.push(await partOf(trials, suite, edited, kept));
  const parts = all.filter(({ experiment }) => experiment.files.length > 0);
  // A test that no known runner runs, as one for a browser, may be the one that notices.
  const isRun = ({ file }: WrittenTest): boolean =>
    parts.some(({ experiment }) => experiment.files.includes(file));
  if (!edited.every(isRun) || parts.every(({ fresh }) => fresh.length === 0)) return NOTHING;

  for (const part of parts) if (await notices(trials, part)) return NOTHING;
  let blind: TestResult[] = [];
  for (const part of parts) blind = blind.concat(await callers(trials, part, altered));
  if (blind.length === 0) return NOTHING;
  return { findings: [findingFor(trials, blind, altered, edited)], unchecked: [] };
}
