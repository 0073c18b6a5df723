import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Policy } from "../../config/policy.ts";
import { preloading } from "../../runners/preload.ts";
import { removeScratch, scratchFolder } from "../../system/storage/scratch.ts";
import { type Line, notePassed, shareSurroundings, stepsIn } from "../passed-commands.ts";
import type { RunContext } from "../run-context.ts";
import { type Ran, runScript } from "../run-script.ts";
import { type Job, scriptOf } from "./job.ts";

/** These change where the bundle goes and what lies beside it, and skip none of its making. */
const OUTPUT_FLAGS = /^(?: --sourcemap| --emptyOutDir| --outDir [\w./-]+)+$/;

interface AppBuild {
  line: Line;
  /** What it has besides the command's last step. */
  flags: string[];
}

/** An app's `vite build` that is the command's own but for its output. */
function appBuildOf({ name, command }: Job, { config }: Policy, { repo }: RunContext) {
  const [last, ...earlier] = stepsIn(repo, command).toReversed();
  const hasOtherVite = earlier.some((step) => /\bvite\b/.test(step));
  // A later command may need the output in its usual place.
  const isNeeded = Object.values(config.commands).some(({ after }) => after.includes(name));
  if (!last?.startsWith("vite build") || hasOtherVite || isNeeded) return undefined;
  return Object.values(config.apps).flatMap(({ build, cwd, env, needs, secrets }): AppBuild[] => {
    if (!build || needs.length + secrets.length > 0) return [];
    const line = { run: build, cwd, env };
    const [step = "", another] = stepsIn(repo, line);
    const flags = step.startsWith(last) ? step.slice(last.length) : "";
    const fits = !another && OUTPUT_FLAGS.test(flags) && shareSurroundings(line, command);
    return fits ? [{ line, flags: flags.trim().split(" ") }] : [];
  })[0];
}

/**
 * Runs a command so that its `vite build` is the app's too. Undefined where that cannot be, and
 * where Vite failed, since only the plain command's failure counts.
 */
export async function runAsAppBuild(
  job: Job,
  policy: Policy,
  place: RunContext,
): Promise<Ran | undefined> {
  const build = job.files.length === 0 ? appBuildOf(job, policy, place) : undefined;
  if (!build) return undefined;
  const scratch = scratchFolder("build");
  try {
    const mark = join(scratch, "reached-vite");
    const code = `require("node:fs").writeFileSync(${JSON.stringify(mark)}, "");`;
    const preload = { name: "vite", action: "build", args: build.flags, code };
    const added = preloading({ scratch, suite: job.command }, preload);
    const script = scriptOf(job, place.repo.root, place);
    const ran = await runScript({ ...script, env: { ...script.env, ...added } });
    if (!existsSync(mark)) return ran;
    if (ran.is === "passed") notePassed(place.repo, job.name, build.line);
    return ran.is === "failed" && ran.signature[0] !== "timeout" ? undefined : ran;
  } finally {
    removeScratch(scratch);
  }
}
