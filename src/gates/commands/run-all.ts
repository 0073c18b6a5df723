import { resolve } from "node:path";
import type { Contents } from "../../change/contents.ts";
import type { Policy } from "../../config/policy.ts";
import { cached } from "../../model/maps.ts";
import { hideSecretsAround, hideSecretsOfLine } from "../../report/masker.ts";
import { containers, contains, type Step } from "../../runners/steps.ts";
import { CoreQueue } from "../../system/processes/core-queue.ts";
import { notePassed, shareSurroundings, stepsIn } from "../passed-commands.ts";
import type { RunContext } from "../run-context.ts";
import type { Ran } from "../run-script.ts";
import { inputsOf, type Job, type Outcome } from "./job.ts";
import { failureSince, shareFailure } from "./shared-failure.ts";

/** One round of the commands that are due, on the files as they are. */
class Round {
  private readonly jobs: Job[];
  private readonly contents: Contents;
  private readonly policy: Policy;
  private readonly place: RunContext;
  private readonly cores = new CoreQueue();
  private readonly abort = new AbortController();
  private readonly started = new Map<Job, Promise<Outcome>>();
  private readonly containerOf: Map<Job, Job>;

  constructor(jobs: Job[], contents: Contents, policy: Policy, place: RunContext) {
    this.jobs = jobs;
    this.contents = contents;
    this.policy = policy;
    this.place = { ...place, signal: this.abort.signal };
    const standsAlone = ({ command, files }: Job): boolean =>
      command.after.length === 0 && files.length === 0;
    const steps = new Map<Job, Step[]>();
    const stepsOf = (job: Job): Step[] =>
      cached(steps, job, () => stepsIn(place.repo, job.command));
    this.containerOf = containers(
      jobs.filter(standsAlone),
      (inner, outer) =>
        shareSurroundings(inner.command, outer.command) && contains(stepsOf(outer), stepsOf(inner)),
    );
  }

  /** Only a stop that is sure to be blocked may leave commands unrun. */
  private get mayEndEarly(): boolean {
    const severity = this.policy.config.rules["command-failed"] ?? "block";
    return this.place.turnStart !== undefined && severity === "block";
  }

  private async run(job: Job, hasFailedBefore: boolean): Promise<Outcome> {
    const { contents, policy, place } = this;
    const { name, command } = job;
    // A stop whose passes are all remembered needs none of these.
    const [{ runAsAppBuild }, { failureOfNearestTests }, { runWithReport }] = await Promise.all([
      import("./app-build.ts"),
      import("./nearest-tests.ts"),
      import("./with-report.ts"),
    ]);
    const began = Date.now();
    // On the same files again, the whole suite has the last word.
    const isFirstTry = !hasFailedBefore && !job.history.lastOn(`part ${inputsOf(job, contents)}`);
    const early =
      this.mayEndEarly && isFirstTry && !this.abort.signal.aborted
        ? await failureOfNearestTests(job, contents, policy, place)
        : undefined;
    if (early) {
      this.abort.abort(`it was put off, since \`${name}\` failed`);
      return { ran: early, isPartial: true, seconds: (Date.now() - began) / 1000 };
    }
    for (let attempt = 0; ; attempt++) {
      place.progress?.(`${name}: running ${command.run}`);
      const started = Date.now();
      const asBuild = await runAsAppBuild(job, policy, place);
      const ran = asBuild ?? (await runWithReport(job, contents, policy, place));
      if (ran.is === "passed" && !asBuild) notePassed(place.repo, name, command);
      const seconds = (Date.now() - started) / 1000;
      place.progress?.(`${name}: ${ran.is} after ${seconds.toFixed(1)} s`);
      if (ran.is === "failed" && attempt < command.retries) continue;
      return { ran, seconds, wasFlaky: ran.is === "passed" && (attempt > 0 || hasFailedBefore) };
    }
  }

  private async recallOrRun(job: Job): Promise<Outcome> {
    const { name, command, history, waitedSince } = job;
    const { progress, store, repo } = this.place;
    const inputs = inputsOf(job, this.contents);
    const last = history.lastOn(inputs);
    const passed: Ran = { is: "passed" };
    if (last === "passed") {
      progress?.(`${name}: passed before on these files`);
      return { ran: passed };
    }
    hideSecretsOfLine(command.run);
    hideSecretsAround(command.env, resolve(repo.root, command.cwd));
    const shared = last && waitedSince && failureSince(store, job, inputs, waitedSince);
    if (shared) return { ran: shared };
    const outer = this.containerOf.get(job);
    const ofOuter = outer && (await this.start(outer));
    // A remembered pass of the other one may rest on fewer files than this one depends on.
    if (outer && ofOuter?.ran?.is === "passed" && ofOuter.seconds !== undefined) {
      progress?.(`${name}: passed as a part of ${outer.name}`);
      return { ran: passed };
    }
    const outcome = await this.cores.run(() => this.run(job, last === "failed"));
    if (outcome.ran?.is === "failed" && !outcome.isPartial)
      shareFailure(store, job, inputs, outcome.ran);
    return outcome;
  }

  start(job: Job): Promise<Outcome> {
    return cached(this.started, job, async () => {
      const earlier = await Promise.all(
        this.jobs
          .filter(({ name }) => job.command.after.includes(name))
          .map((one) => this.start(one)),
      );
      return earlier.every(({ ran }) => ran?.is === "passed")
        ? this.recallOrRun(job)
        : { ran: undefined };
    });
  }
}

/** The longest first, since one that starts last would leave the other cores idle. */
function longestFirst(jobs: Job[]): Job[] {
  const secondsOf = ({ history }: Job): number => history.lastSeconds ?? Number.MAX_VALUE;
  return jobs.toSorted((a, b) => secondsOf(b) - secondsOf(a));
}

/** Runs the jobs side by side. One whose `after` did not pass is left out. */
export async function runAll(
  jobs: Job[],
  contents: Contents,
  policy: Policy,
  place: RunContext,
): Promise<Map<Job, Outcome>> {
  const round = new Round(jobs, contents, policy, place);
  await Promise.all(longestFirst(jobs).map((job) => round.start(job)));
  return new Map(
    await Promise.all(jobs.map(async (job) => [job, await round.start(job)] as const)),
  );
}
