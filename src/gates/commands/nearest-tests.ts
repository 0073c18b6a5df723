import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Contents } from "../../change/contents.ts";
import { CannotCopy, withProjectCopy } from "../../change/project-copy.ts";
import { whyBaselineDiffers } from "../../change/surroundings.ts";
import type { Policy } from "../../config/policy.ts";
import { Tree } from "../../graph/tree.ts";
import type { Change } from "../../model/change.ts";
import {
  launchOfFiles,
  runTests,
  type Suite,
  testFilesOf,
  testsReaching,
} from "../../runners/index.ts";
import { programName } from "../../runners/words.ts";
import { stepsIn } from "../passed-commands.ts";
import type { RunContext } from "../run-context.ts";
import { type Ran, runScript } from "../run-script.ts";
import { type Job, scriptOf } from "./job.ts";
import { soleSuiteOf } from "./sole-suite.ts";

/** They run a second time with the whole suite, so a good turn pays for each. */
const MOST_FILES = 4;
const LARGEST_SHARE = 0.25;
const LONGEST_SECONDS = 60;
/** A suite that is quicker than this has no failure to hurry. */
const SLOW_SECONDS = 10;

/** The changed test files, and the nearest one of each other changed file. */
async function nearestTo(changed: string[], suite: Suite, tree: Tree, place: RunContext) {
  const all = testFilesOf(suite, tree);
  const most = Math.min(MOST_FILES, Math.floor(all.length * LARGEST_SHARE));
  if (most === 0) return [];
  const sources = changed.filter((path) => !all.includes(path));
  const reaching = await testsReaching(sources, suite, tree, place.store);
  const nearest = [...reaching.values()].flatMap((tests) => tests.slice(0, 1));
  return [...new Set([...changed.filter((path) => all.includes(path)), ...nearest])].slice(0, most);
}

/** That also shows that these files can pass without the rest of their suite. */
async function passedBefore(files: string[], suite: Suite, change: Change, place: RunContext) {
  const { repo, turnStart: since } = place;
  if (whyBaselineDiffers(repo, change, suite.cwd, since)) return false;
  const deadline = Math.min(place.deadline ?? Infinity, Date.now() + LONGEST_SECONDS * 1000);
  try {
    const run = await withProjectCopy(repo, { change, since }, (root) =>
      runTests(suite, { root, deadline, files: files.filter((f) => existsSync(join(root, f))) }),
    );
    return (
      run.is === "ran" &&
      run.brokenFiles.length === 0 &&
      run.tests.every(({ status }) => status !== "failed")
    );
  } catch (error) {
    if (error instanceof CannotCopy) return false;
    throw error;
  }
}

function isWorthTrying({ command, files, history, wasPaused }: Job): boolean {
  const isSlow = (history.lastSeconds ?? Infinity) >= SLOW_SECONDS;
  return isSlow && command.retries === 0 && files.length === 0 && !wasPaused;
}

/** The other steps of a longer line may prepare what the tests need. */
function isOnlyRunner({ command }: Job, { runner }: Suite, { repo }: RunContext): boolean {
  const [step = "", other] = stepsIn(repo, command);
  const words = step.split(" ").map(programName);
  return !other && !/[;&|\n]/.test(step) && runner !== "unittest" && words.includes(runner);
}

/** The failure of the tests nearest to a turn's change, if the change is what broke them. */
export async function failureOfNearestTests(
  job: Job,
  contents: Contents,
  policy: Policy,
  place: RunContext,
): Promise<Ran | undefined> {
  const { repo, baseline, changed, progress } = place;
  if (!baseline || !isWorthTrying(job)) return undefined;
  const tree = Tree.ofWorkTree(repo, contents);
  const suite = soleSuiteOf(job, policy, tree);
  if (!suite || !isOnlyRunner(job, suite, place)) return undefined;
  const files = await nearestTo(changed.filter(job.isInput), suite, tree, place);
  if (files.length === 0) return undefined;

  progress?.(`${job.name}: running the tests nearest to the change`);
  const ran = await runScript({
    ...scriptOf(job, repo.root, place),
    ...launchOfFiles(suite, repo.root, files),
    seconds: Math.min(LONGEST_SECONDS, job.command.timeout),
  });
  // With no test named, what failed may be a limit on coverage, which a part cannot reach.
  if (ran.is !== "failed" || ran.count === 0 || ran.signature[0] === "timeout") return undefined;
  if (!(await passedBefore(files, suite, baseline, place))) return undefined;
  return { ...ran, how: `${ran.how} in the tests nearest to the change, which run first` };
}
