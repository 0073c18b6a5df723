import * as v from "valibot";
import { contentsNow, digestOf } from "../../change/contents.ts";
import { CannotCopy, withProjectCopy } from "../../change/project-copy.ts";
import { inputMatcher } from "../../config/globs.ts";
import { Tree } from "../../graph/tree.ts";
import { TooComplex } from "../../model/failure.ts";
import type { Finding } from "../../model/finding.ts";
import { cached } from "../../model/maps.ts";
import { code } from "../../report/markdown.ts";
import { count, shortened } from "../../report/plain.ts";
import { type Suite, suitesOf, testsReaching } from "../../runners/index.ts";
import { maskSecrets } from "../../secrets/mask.ts";
import { digest } from "../../system/digest.ts";
import { findingOf } from "../findings.ts";
import type { RunningContext, RunResult } from "../gate.ts";
import { likeliestFirst, type Mutant, mayBeMutated, type Subject, subjectOf } from "./mutants.ts";
import { TestRig } from "./test-rig.ts";
import { type Fate, Inconclusive, OutOfTime, Trial } from "./trial.ts";

const RECORD = "runs/mutants.json";
const Fates = v.record(v.string(), v.picklist(["noticed", "survived"]));
const KEPT_FATES = 3000;
const LONGEST_CODE = 80;

interface Tested extends Subject {
  tests: Map<Suite, string[]>;
}

/** The changed files that have mutants, and tests that reach them. */
async function testedSubjects(
  context: RunningContext,
  suites: Suite[],
  tree: Tree,
): Promise<Tested[]> {
  const { change, paths, run } = context;
  const sources = paths.filter((path) => mayBeMutated(path) && tree.has(path));
  const tests = new Map<string, Tested["tests"]>();
  for (const suite of suites) {
    for (const [path, files] of await testsReaching(sources, suite, tree, run.store))
      if (files.length > 0) cached(tests, path, () => new Map()).set(suite, files);
  }
  const subjects: Tested[] = [];
  for (const [path, own] of tests) {
    const subject = await subjectOf(path, change).catch((error) =>
      error instanceof TooComplex ? undefined : Promise.reject(error),
    );
    if (subject) subjects.push({ ...subject, tests: own });
  }
  return subjects;
}

/** Hands each mutant's fate on as it becomes known, until the time is up. */
async function tryInCopy(
  subjects: Tested[],
  mutants: Mutant[],
  root: string,
  deadline: number,
  onFate: (mutant: Mutant, fate: Fate | Inconclusive) => void,
): Promise<void> {
  const rigs = new Map<Suite, TestRig>();
  const trialOf = (subject: Tested): Trial => {
    const suites = [...subject.tests].map(([suite, files]) => ({
      rig: cached(rigs, suite, () => new TestRig(suite, root)),
      files,
    }));
    return new Trial(subject, suites, deadline);
  };
  const trials = new Map(subjects.map((subject) => [subject.file, trialOf(subject)]));
  try {
    for (const mutant of mutants)
      onFate(mutant, await (trials.get(mutant.file) as Trial).fateOf(mutant));
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
  } finally {
    await Promise.all([...rigs.values()].map((rig) => rig.close()));
  }
}

function survivorFinding(mutant: Mutant): Finding {
  const { file, kind, start, from, to } = mutant;
  const [before, after] = [from, to].map((text) =>
    code(shortened(maskSecrets(text).replace(/\s+/g, " "), LONGEST_CODE)),
  );
  const what = kind === "call" ? `${before} is left out` : `${before} becomes ${after}`;
  const message = `no test fails when ${what} in ${file.path}:${file.lines.lineAt(start)}`;
  return findingOf(file, {
    rule: "mutant-survived",
    span: mutant,
    message,
    code: `${file.path} ${from} ${to}`,
  });
}

/** Mutates the changed lines of tested source for some seconds, and tells what no test notices. */
export async function mutateChange(
  context: RunningContext,
  seconds: number,
): Promise<RunResult | undefined> {
  const { change, paths, policy, run } = context;
  const { repo, store, progress } = run;
  const isAsked = seconds === Infinity;
  const nothing = (why: string): RunResult | undefined =>
    isAsked
      ? { findings: [], unchecked: [], notes: { remarks: [`Nothing to mutate: ${why}`] } }
      : undefined;
  if (!paths.some(mayBeMutated))
    return nothing("no JavaScript, TypeScript or Python source changed");
  const deadline = Math.min(context.deadline, Date.now() + seconds * 1000);
  const contents = contentsNow(repo);
  const tree = Tree.of(repo, { read: change.read, listing: () => new Map(contents) });
  const { suites } = suitesOf(policy, tree);
  if (suites.length === 0) {
    const cause = "no command of the config runs a test runner that notyet knows";
    return isAsked
      ? { findings: [], unchecked: [{ gate: "commands", check: "mutation", cause }] }
      : undefined;
  }
  const subjects = await testedSubjects(context, suites, tree);
  if (subjects.length === 0) return nothing("no changed line that a test reaches has a mutation");

  const inputs = digestOf(contents, inputMatcher(undefined)) + JSON.stringify(suites);
  const keyOf = ({ file, start, end, to }: Mutant): string =>
    digest(JSON.stringify([inputs, file.path, start, end, to]));
  const fates = store.readIfSound(RECORD, Fates) ?? {};
  const mutants = subjects.flatMap((subject) => subject.mutants);
  const untried = (): Mutant[] => mutants.filter((mutant) => !fates[keyOf(mutant)]);
  const obstacles = new Set<string>();
  const onFate = (mutant: Mutant, fate: Fate | Inconclusive): void => {
    if (fate instanceof Inconclusive) obstacles.add(`${mutant.file.path}: ${fate.message}`);
    else fates[keyOf(mutant)] = fate;
  };
  const due = untried().sort(likeliestFirst);
  if (due.length > 0) {
    progress?.(`trying ${count(due.length, "mutant")} in a copy of the project`);
    await withProjectCopy(repo, undefined, (root) =>
      tryInCopy(subjects, due, root, deadline, onFate),
    ).catch((error) =>
      error instanceof CannotCopy ? obstacles.add(error.message) : Promise.reject(error),
    );
    store.writeIfAble(RECORD, Object.fromEntries(Object.entries(fates).slice(-KEPT_FATES)));
  }

  const findings = mutants
    .filter((mutant) => fates[keyOf(mutant)] === "survived")
    .map(survivorFinding);
  const left = untried().length;
  const why =
    [...obstacles].join("; ") ||
    `the ${seconds} s for them ran out, and \`notyet mutate\` tries all`;
  const shortfall = `${left} of ${count(mutants.length, "mutant")} not tried: ${why}`;
  const summary = `${count(mutants.length, "mutant")} tried, of which ${findings.length} survived`;
  if (left === 0) return { findings, unchecked: [], notes: { remarks: isAsked ? [summary] : [] } };
  // Where survivors are to block, or were asked for, one that was not tried is no pass.
  const isRequired = isAsked || policy.config.rules["mutant-survived"] === "block";
  if (isRequired)
    return { findings, unchecked: [{ gate: "commands", check: "mutation", cause: shortfall }] };
  return { findings, unchecked: [], notes: { remarks: [shortfall] } };
}
