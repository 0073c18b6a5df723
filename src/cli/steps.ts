import type { Step } from "../install/plan.ts";
import { colors, print } from "./output.ts";

const DONE: Record<Step["action"], string> = {
  create: "created",
  update: "updated",
  remove: "removed",
  unchanged: "unchanged",
  keep: "kept",
};

export function printSteps(steps: Step[], isDryRun: boolean): void {
  for (const step of steps) {
    const { action, path } = step;
    const label = (isDryRun && action !== "unchanged" ? `would ${action}` : DONE[action]).padEnd(
      isDryRun ? 13 : 10,
    );
    print(
      `${action === "unchanged" ? colors.dim(label) : colors.green(label)} ` +
        `${path}${action === "keep" ? ` (${step.why})` : ""}`,
    );
  }
  if (!isDryRun) for (const note of steps.flatMap(({ notes = [] }) => notes)) print(note);
}
