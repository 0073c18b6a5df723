import { hasGoal } from "../../change/goal.ts";
import type { Gate } from "../gate.ts";

declare module "../gate.ts" {
  interface Requests {
    /** Only a turn is held to the goal. */
    holdsToGoal?: boolean | undefined;
  }
}

/** To the user, a goal is one more command that must pass. */
export const goal: Gate = {
  name: "commands",
  title: "the goal",
  stage: "commands",
  compares: "runs",
  waivers: "none",
  wording: "names-subject",
  rulesWithNoChange: ["goal-unmet"],
  async afterHandOver(findings, where) {
    if (findings.some(({ rule }) => rule === "goal-unmet"))
      (await import("./index.ts")).restGoal(where);
  },
  async check({ requests, run, checkWholeRepo }) {
    if (!requests.holdsToGoal || !hasGoal(run.store)) return undefined;
    return (await import("./index.ts")).checkGoal(run, checkWholeRepo);
  },
};
