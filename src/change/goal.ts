import * as v from "valibot";
import { DAMAGED, type Store } from "../system/storage/store.ts";
import { extensibleObject } from "../system/storage/unknown-fields.ts";

const GOAL = "goal.json";
const ENDED = "goal-ended.json";

const Goal = extensibleObject({
  command: v.optional(v.string()),
  /** The command with its secrets masked, where it has any. */
  shown: v.optional(v.string()),
  /** The command's folder, from the repository's root. */
  cwd: v.string(),
  health: v.boolean(),
  /** The digest of the files at a hand-over. While they stay so, the goal rests. */
  restsOn: v.optional(v.string()),
});
export type Goal = v.InferOutput<typeof Goal>;

const Ended = v.object({
  condition: v.string(),
  how: v.picklist(["met", "cleared"]),
  at: v.number(),
});

export function conditionOf({ command, shown, health }: Goal): string {
  return [
    ...(command ? [`\`${shown ?? command}\` exits with 0`] : []),
    ...(health ? ["the repository has no static finding"] : []),
  ].join(", and ");
}

export const hasGoal = (store: Store): boolean => store.has(GOAL);
export const readGoal = (store: Store): Goal | typeof DAMAGED | undefined => store.read(GOAL, Goal);
export const writeGoal = (store: Store, goal: Goal): void =>
  store.write(GOAL, goal, goal.shown !== undefined);

export function presentCondition(store: Store): string | undefined {
  const goal = readGoal(store);
  return goal && goal !== DAMAGED ? conditionOf(goal) : undefined;
}

export function endGoal(store: Store, how: "met" | "cleared"): void {
  const condition = presentCondition(store);
  if (condition) store.write(ENDED, { condition, how, at: Date.now() });
  store.remove(GOAL);
}

/** The condition of a goal that went away unmet since a time, at which the goal was `known`. */
export function goalClearedSince(
  store: Store,
  time: number,
  known: string | undefined,
): string | undefined {
  const ended = store.readIfSound(ENDED, Ended);
  const present = presentCondition(store);
  if (ended?.how === "cleared" && ended.at > time && ended.condition !== present)
    return ended.condition;
  return known !== present && known !== ended?.condition ? known : undefined;
}
