import { posix } from "node:path";
import { type Contents, contentsBefore } from "../../change/contents.ts";
import { copyEnvironment } from "../../change/copy-environment.ts";
import { type Baseline, CannotCopy, withProjectCopy } from "../../change/project-copy.ts";
import { surroundingsOf, whyBaselineDiffers } from "../../change/surroundings.ts";
import type { Policy } from "../../config/policy.ts";
import type { Change } from "../../model/change.ts";
import { digest } from "../../system/digest.ts";
import type { RunContext } from "../run-context.ts";
import type { Ran } from "../run-script.ts";
import { runInBatches } from "./batches.ts";
import { inputsOf, type Job, scriptOf } from "./job.ts";

/** `doubt` says why the baseline could not be asked, for which the failure counts as new. */
export interface Age {
  isOld: boolean;
  doubt?: string;
}

/** The digests of what failed, or why that is not known. */
type Failures = string[] | { doubt: string };

/** Whether each of these failures is among the others, as often. */
function areAmong(failures: string[], others: string[]): boolean {
  const left = [...others];
  return failures.every((one) => left.includes(one) && left.splice(left.indexOf(one), 1));
}

function failuresOf(ran: Ran): Failures {
  if (ran.is === "unchecked") return { doubt: ran.cause };
  return ran.is === "failed" ? ran.signature.map(digest) : [];
}

/** The commands that must run before this one, in their order. */
function earlierThan(name: string, policy: Policy): string[] {
  const direct = policy.config.commands[name]?.after ?? [];
  return [...new Set(direct.flatMap((other) => [...earlierThan(other, policy), other]))];
}

async function runInCopy(
  job: Job,
  policy: Policy,
  place: RunContext,
  baseline?: Baseline,
): Promise<Failures> {
  const { repo } = place;
  const run = (root: string, one: Pick<Job, "name" | "command" | "files">): Promise<Ran> => {
    const env = { ...one.command.env, ...copyEnvironment(repo.root, root, one.command.env) };
    return runInBatches({
      ...scriptOf(one, root, place),
      env,
      standsFor: { copy: root, original: repo.root },
    });
  };
  try {
    return await withProjectCopy(repo, baseline, async (root) => {
      for (const name of earlierThan(job.name, policy)) {
        const command = policy.config.commands[name];
        if (!command || command.run.includes("{files}")) continue;
        const ran = await run(root, { name, command, files: [] });
        if (ran.is !== "passed") return { doubt: `\`${name}\`, which comes first, did not pass` };
      }
      return failuresOf(await run(root, job));
    });
  } catch (error) {
    if (error instanceof CannotCopy) return { doubt: error.message };
    throw error;
  }
}

async function runOnBaseline(
  job: Job,
  change: Change,
  policy: Policy,
  place: RunContext,
): Promise<Failures> {
  const { repo, turnStart, progress } = place;
  const doubt = whyBaselineDiffers(repo, change, job.command.cwd, turnStart);
  if (doubt) return { doubt };
  progress?.(`${job.name}: running it on the code from before the change`);
  return runInCopy(job, policy, place, { change, since: turnStart });
}

/** Tells whether a command failed in the same way on the baseline's own content. */
export async function ageOf(
  job: Job,
  failed: string[],
  now: Contents,
  policy: Policy,
  place: RunContext,
): Promise<Age> {
  const { baseline: change, repo } = place;
  if (!change || job.wasPaused) return { isOld: false };
  const before = contentsBefore(now, change);
  const files = job.files.filter((file) => before.has(posix.join(job.command.cwd, file)));
  if (job.files.length > 0 && files.length === 0) return { isOld: false };
  const earlier = { ...job, files };
  const inputs = inputsOf(earlier, before);
  const surroundings = surroundingsOf(repo, job.command.cwd);
  const { history } = job;
  const recorded = history.failuresOn(inputs, surroundings);
  if (recorded) return { isOld: areAmong(failed, recorded) };

  const remembered = history.failuresOn(`copy ${inputs}`, surroundings);
  const old = remembered ?? (await runOnBaseline(earlier, change, policy, place));
  if ("doubt" in old) return { isOld: false, doubt: old.doubt };
  if (!remembered)
    history.add({
      inputs: `copy ${inputs}`,
      failed: old.length > 0 ? old : undefined,
      surroundings,
    });
  const isOld = areAmong(failed, old);
  // More failures there than here were either mended by the change, or caused by the copying.
  if (isOld && old.length > failed.length) {
    const copied = await runInCopy(job, policy, place);
    if ("doubt" in copied) return { isOld: false, doubt: copied.doubt };
    if (!areAmong(copied, failed))
      return { isOld: false, doubt: "in a copy of the project it fails in other ways too" };
  }
  return { isOld };
}
