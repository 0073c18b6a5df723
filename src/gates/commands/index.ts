import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { type Contents, contentsNow, digestOf } from "../../change/contents.ts";
import { inputMatcher } from "../../config/globs.ts";
import type { Policy } from "../../config/policy.ts";
import type { Command } from "../../config/schema.ts";
import type { Finding } from "../../model/finding.ts";
import { cached } from "../../model/maps.ts";
import { digest } from "../../system/digest.ts";
import { type FileResult, findingInConfig, merged } from "../findings.ts";
import type { RunContext } from "../run-context.ts";
import { RunHistory } from "../run-history.ts";
import { type Ran, runScript } from "../run-script.ts";

interface Job {
  name: string;
  command: Command;
  isInput(path: string): boolean;
  files: string[];
  history: RunHistory;
  /** An earlier turn paused on its failure, which therefore has no excuse. */
  wasPaused: boolean;
}

interface Outcome {
  ran: Ran | undefined;
  wasFlaky?: boolean;
  seconds?: number;
}

const FILES = /(["']?)\{files\}\1/g;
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

const inputsOf = (job: Job, contents: Contents): string =>
  digest(digestOf(contents, job.isInput) + job.files.join("\0"));

async function runJob(
  job: Job,
  contents: Contents,
  { repo, store, deadline, progress }: RunContext,
): Promise<Outcome> {
  const { name, command, files, history } = job;
  const last = history.lastOn(inputsOf(job, contents));
  if (last === "passed") {
    progress?.(`${name}: passed before on these files`);
    return { ran: { is: "passed" } };
  }
  const script = {
    script: command.run.replace(FILES, '"$$@"'),
    args: files,
    cwd: resolve(repo.root, command.cwd),
    env: command.env,
  };
  const logPath = join(store.folder, "logs", `${name.replace(/[^\w.-]/g, "_")}.log`);
  for (let attempt = 0; ; attempt++) {
    progress?.(`${name}: running ${command.run}`);
    const started = Date.now();
    const ran = await runScript({ ...script, logPath, seconds: command.timeout, deadline });
    const seconds = (Date.now() - started) / 1000;
    progress?.(`${name}: ${ran.is} after ${seconds.toFixed(1)} s`);
    if (ran.is !== "failed" || attempt >= command.retries)
      return { ran, seconds, wasFlaky: ran.is === "passed" && (attempt > 0 || last === "failed") };
  }
}

/** Runs the jobs side by side. One whose `after` did not pass is left out. */
async function runAll(
  jobs: Job[],
  contents: Contents,
  place: RunContext,
): Promise<Map<Job, Outcome>> {
  const started = new Map<Job, Promise<Outcome>>();
  const start = (job: Job): Promise<Outcome> =>
    cached(started, job, async () => {
      const earlier = await Promise.all(
        jobs.filter(({ name }) => job.command.after.includes(name)).map(start),
      );
      return earlier.every(({ ran }) => ran?.is === "passed")
        ? runJob(job, contents, place)
        : { ran: undefined };
    });
  return new Map(await Promise.all(jobs.map(async (job) => [job, await start(job)] as const)));
}

function resultOf(
  { name, command, history, wasPaused }: Job,
  { ran, wasFlaky }: Outcome,
  policy: Policy,
  place: RunContext,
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
  const failure = {
    ...at("command-failed", ran.how, ran.signature),
    detail: ran.detail,
    weight: ran.count,
  };
  const isKnown = !wasPaused && history.knew(failure.identity.parts, place.turnStart);
  return {
    findings: [
      isKnown
        ? {
            ...failure,
            severity: "warn",
            isKnown: true,
            message: `${failure.message}, as it did before this turn`,
          }
        : failure,
    ],
    unchecked: [],
  };
}

export interface CommandsResult extends FileResult {
  /** The names of the commands that were due. */
  due: string[];
  rewroteFiles: boolean;
  /** How long each command that ran took. */
  seconds: Map<string, number>;
}

export async function runCommands(policy: Policy, place: RunContext): Promise<CommandsResult> {
  const all = jobsOf(policy, place);
  const results = new Map<Job, FileResult>();
  const seconds = new Map<string, number>();
  let rewroteFiles = false;
  let jobs = all;
  let contents = all.length > 0 ? contentsNow(place.repo) : new Map<string, string>();
  // A pass says nothing about files that a formatter rewrote meanwhile, so those commands get one
  // more round.
  for (let round = 0; round < 2 && jobs.length > 0; round++) {
    const before = contents;
    const outcomes = await runAll(jobs, before, place);
    contents = contentsNow(place.repo);
    const rewritten = [...before]
      .filter(([path, id]) => contents.get(path) !== id)
      .map(([path]) => path);
    const isStale = (job: Job): boolean => rewritten.some(job.isInput);
    for (const [job, outcome] of outcomes) {
      const { ran } = outcome;
      results.set(job, resultOf(job, outcome, policy, place));
      if (outcome.seconds !== undefined && ran?.is !== "unchecked")
        seconds.set(job.name, outcome.seconds);
      if (ran?.is === "failed") job.history.add(inputsOf(job, before), ran.signature.map(digest));
      else if (ran?.is === "passed") job.history.add(isStale(job) ? "" : inputsOf(job, before));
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
