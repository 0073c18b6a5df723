import { join } from "node:path";
import { contentsNow, digestOf } from "../../change/contents.ts";
import { conditionOf, type Goal, readGoal, writeGoal } from "../../change/goal.ts";
import { inputMatcher } from "../../config/globs.ts";
import type { Finding } from "../../model/finding.ts";
import type { Verdict } from "../../model/verdict.ts";
import { count, placeOf } from "../../report/plain.ts";
import { launcherOf } from "../../system/launcher.ts";
import { withLock } from "../../system/storage/lock.ts";
import { DAMAGED } from "../../system/storage/store.ts";
import { type FileResult, findingInConfig } from "../findings.ts";
import type { RunResult } from "../gate.ts";
import type { RunContext } from "../run-context.ts";
import { type Ran, runScript } from "../run-script.ts";

const GOAL_SECONDS = 400;
const MOST_LISTED = 20;

type Place = Pick<RunContext, "repo" | "store" | "deadline">;
type Check = () => Promise<Verdict>;

const filesNow = ({ repo }: Place): string => digestOf(contentsNow(repo), inputMatcher(undefined));

function listing(findings: Finding[], { repo }: Place): string {
  const lines = findings.slice(0, MOST_LISTED).map((finding, at) => {
    const isExplained = findings.slice(0, at).some(({ fix }) => fix === finding.fix);
    return (
      `${placeOf(finding)} [${finding.rule}] ${finding.message}` +
      `${isExplained ? "" : `. Fix: ${finding.fix}`}`
    );
  });
  return [...lines, `To see all: ${launcherOf(repo)} check --all --quick`].join("\n");
}

async function tryHealth(place: Place, checkWholeRepo: Check): Promise<Ran> {
  const verdict = await checkWholeRepo();
  const open = verdict.findings.filter(({ severity }) => severity !== "warn");
  if (open.length > 0)
    return {
      is: "failed",
      how: `has ${count(open.length, "finding")} left`,
      signature: [],
      count: open.length,
      detail: listing(open, place),
    };
  const [item] = verdict.unchecked;
  return item
    ? {
        is: "unchecked",
        cause: `${item.file ?? item.check}: ${item.cause}`,
      }
    : { is: "passed" };
}

/** Tries a goal's conditions. The findings of both add up, so that mending either is progress. */
export async function tryGoal(
  { command, cwd, health }: Goal,
  place: Place,
  checkWholeRepo: Check,
): Promise<Ran> {
  const logPath = join(place.store.folder, "logs", "goal.log");
  const runs = [
    ...(command
      ? [
          await withLock(place, () =>
            runScript({
              script: command,
              cwd: join(place.repo.root, cwd),
              logPath,
              seconds: GOAL_SECONDS,
              deadline: place.deadline,
            }),
          ),
        ]
      : []),
    ...(health ? [await tryHealth(place, checkWholeRepo)] : []),
  ];
  const failed = runs.filter((ran) => ran.is === "failed");
  if (failed[0])
    return { ...failed[0], count: failed.reduce((sum, ran) => sum + Math.max(1, ran.count), 0) };
  return runs.find((ran) => ran.is === "unchecked") ?? { is: "passed" };
}

/** Undefined when there is no goal, or it rests. */
export async function checkGoal(
  place: Place,
  checkWholeRepo: Check,
): Promise<RunResult | undefined> {
  const goal = readGoal(place.store);
  const notChecked = (cause: string): FileResult => ({
    findings: [],
    unchecked: [{ gate: "commands", check: "goal", cause }],
  });
  if (goal === DAMAGED)
    return notChecked("its record is damaged; set it again, or run `notyet goal clear`");
  if (!goal || (goal.restsOn && goal.restsOn === filesNow(place))) return undefined;
  const ran = await tryGoal(goal, place, checkWholeRepo);
  if (ran.is === "unchecked") return notChecked(ran.cause);
  if (ran.is === "passed")
    return { findings: [], unchecked: [], notes: { metGoal: conditionOf(goal) } };
  const finding = findingInConfig(1, {
    rule: "goal-unmet",
    message: `the goal is that ${conditionOf(goal)}, but it ${ran.how}`,
    code: "goal",
  });
  return { findings: [{ ...finding, detail: ran.detail, weight: ran.count }], unchecked: [] };
}

export function restGoal(place: Place): void {
  const goal = readGoal(place.store);
  if (goal && goal !== DAMAGED) writeGoal(place.store, { ...goal, restsOn: filesNow(place) });
}
