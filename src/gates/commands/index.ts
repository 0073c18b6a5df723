import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { type Contents, contentsNow } from "../../change/contents.ts";
import { surroundingsOf } from "../../change/surroundings.ts";
import { inputMatcher } from "../../config/globs.ts";
import type { Policy } from "../../config/policy.ts";
import type { Finding } from "../../model/finding.ts";
import { digest } from "../../system/digest.ts";
import { type FileResult, findingInConfig, merged } from "../findings.ts";
import type { RunContext } from "../run-context.ts";
import { RunHistory } from "../run-history.ts";
import { inputsOf, type Job, type Outcome } from "./job.ts";
import type { Age } from "./old-failures.ts";

export const commandCode = (name: string): string => `command ${name}`;

function jobsOf({ config }: Policy, { repo, store, changed, leftOpen }: RunContext): Job[] {
  return Object.entries(config.commands).flatMap(([name, command]): Job[] => {
    const isInput = inputMatcher(command.when);
    const wasPaused = leftOpen.some(
      ({ finding, as }) => as === "paused" && finding.identity.code === digest(commandCode(name)),
    );
    const takesFiles = command.run.includes("{files}");
    const present = takesFiles
      ? changed.filter((path) => isInput(path) && existsSync(join(repo.root, path)))
      : [];
    // A leading dash would make a name an option.
    const files = present.map((path) =>
      relative(resolve(repo.root, command.cwd), join(repo.root, path)).replace(/^[-@+]/, "./$&"),
    );
    const isDue = takesFiles ? files.length > 0 : wasPaused || changed.some(isInput);
    const history = new RunHistory(store, [name, command.run, command.cwd, command.env]);
    return isDue ? [{ name, command, isInput, files, history, wasPaused }] : [];
  });
}

function resultOf(
  { name, command }: Job,
  { ran, wasFlaky }: Outcome,
  policy: Policy,
  { isOld, doubt }: Age,
): FileResult {
  const at = (rule: string, message: string, parts?: string[]): Finding =>
    findingInConfig(policy.lineOf(["commands", name]), {
      rule,
      message: `\`${name}\` (${command.run}) ${message}`,
      code: commandCode(name),
      parts,
    });
  const notChecked = (cause: string): FileResult => ({
    findings: [],
    unchecked: [{ gate: "commands", check: `command ${name}`, cause }],
  });
  if (!ran) return notChecked(`it runs after ${command.after.join(" and ")}, which did not pass`);
  if (ran.is === "unchecked") return notChecked(ran.cause);
  if (ran.is === "passed")
    return {
      findings: wasFlaky ? [at("command-flaky", "failed and then passed on the same files")] : [],
      unchecked: [],
    };
  const note =
    doubt &&
    `It counts as new, since the code from before the change could not be tried: ${doubt}\n`;
  const failure = {
    ...at("command-failed", ran.how, ran.signature),
    detail: (note ?? "") + ran.detail,
    weight: ran.count,
  };
  if (!isOld) return { findings: [failure], unchecked: [] };
  const message = `${failure.message}, as it did before this turn`;
  return { findings: [{ ...failure, severity: "warn", isKnown: true, message }], unchecked: [] };
}

async function ageOfOutcome(
  job: Job,
  { ran, isPartial }: Outcome,
  contents: Contents,
  policy: Policy,
  place: RunContext,
): Promise<Age> {
  if (ran?.is !== "failed" || isPartial || !place.baseline) return { isOld: false };
  const { ageOf } = await import("./old-failures.ts");
  return ageOf(job, ran.signature.map(digest), contents, policy, place);
}

function remember(
  { history, command }: Job,
  { ran, seconds, isPartial }: Outcome,
  inputs: string,
  isStale: boolean,
  { repo }: RunContext,
): void {
  if (ran?.is === "passed") history.add({ inputs: isStale ? "" : inputs, seconds });
  if (ran?.is !== "failed") return;
  const failed = ran.signature.map(digest);
  if (isPartial) history.add({ inputs: `part ${inputs}`, failed });
  else history.add({ inputs, failed, surroundings: surroundingsOf(repo, command.cwd) });
}

export interface CommandsResult extends FileResult {
  /** The names of the commands that were due. */
  due: string[];
  rewroteFiles: boolean;
  /** How long each command that ran took. */
  seconds: Map<string, number>;
}

async function runRounds(
  all: Job[],
  atStart: Contents,
  policy: Policy,
  place: RunContext,
): Promise<CommandsResult> {
  const results = new Map<Job, FileResult>();
  const seconds = new Map<string, number>();
  let rewroteFiles = false;
  let jobs = all;
  let contents = atStart;
  // A pass says nothing about files that a formatter rewrote meanwhile, so those commands get one
  // more round.
  for (let round = 0; round < 2 && jobs.length > 0; round++) {
    const before = contents;
    const { runAll } = await import("./run-all.ts");
    const outcomes = await runAll(jobs, before, policy, place);
    contents = contentsNow(place.repo);
    const rewritten = [...before]
      .filter(([path, id]) => contents.get(path) !== id)
      .map(([path]) => path);
    const isStale = (job: Job): boolean => rewritten.some(job.isInput);
    for (const [job, outcome] of outcomes) {
      const { ran } = outcome;
      const age = await ageOfOutcome(job, outcome, before, policy, place);
      results.set(job, resultOf(job, outcome, policy, age));
      if (outcome.seconds !== undefined && ran?.is !== "unchecked")
        seconds.set(job.name, outcome.seconds);
      remember(job, outcome, inputsOf(job, before), isStale(job), place);
    }
    rewroteFiles ||= rewritten.length > 0;
    jobs = all.filter(isStale);
  }
  return {
    ...merged([...results.values()]),
    due: all.map(({ name }) => name),
    rewroteFiles,
    seconds,
  };
}

export async function runCommands(policy: Policy, place: RunContext): Promise<CommandsResult> {
  const began = Date.now();
  const due = jobsOf(policy, place);
  const contents = due.length > 0 ? contentsNow(place.repo) : new Map<string, string>();
  if (due.every((job) => job.history.lastOn(inputsOf(job, contents)) === "passed"))
    return runRounds(due, contents, policy, place);
  const { withLock } = await import("../../system/storage/lock.ts");
  return withLock(place, (hasWaited) => {
    // The run that held the lock has added to the histories, and may have rewritten files.
    const jobs = jobsOf(policy, place).map((job) => ({ ...job, waitedSince: began }));
    return runRounds(jobs, hasWaited ? contentsNow(place.repo) : contents, policy, place);
  });
}
