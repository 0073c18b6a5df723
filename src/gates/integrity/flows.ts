import { type Flow, readFlows } from "../../config/flows.ts";
import type { Finding } from "../../model/finding.ts";
import { findingOf } from "../findings.ts";
import type { Edit } from "./edits.ts";

function flowsOrNone(path: string, text: string): Flow[] {
  try {
    return readFlows(path, text);
  } catch {
    // The runtime gate reports a flow that is not valid.
    return [];
  }
}

/** One for each step, and one more for each thing that it expects. */
const weightOf = ({ steps }: Flow): number =>
  steps.reduce(
    (sum, step) =>
      sum +
      1 +
      ("expect" in step
        ? Object.keys(step.expect).length
        : Number("see" in step || "notSee" in step || "url" in step)),
    0,
  );

const shotsOf = ({ steps }: Flow) =>
  steps.flatMap((step) => ("screenshot" in step ? step.screenshot : []));

/**
 * A screenshot is compared by its flow's name and its own, so a new name for either escapes the
 * approved image.
 */
function keepsScreenshots(old: Flow, now: Flow): boolean {
  return shotsOf(old).every(
    (shot) =>
      old.name === now.name &&
      shotsOf(now).some(
        ({ name, tolerance, mask }) =>
          name === shot.name && tolerance <= shot.tolerance && mask.length <= shot.mask.length,
      ),
  );
}

export function cutFlows(edits: Edit[]): Finding[] {
  const oldFlows = edits.flatMap((edit) =>
    flowsOrNone(edit.path, edit.before).map((flow) => ({ edit, flow })),
  );
  const present = edits.flatMap(({ path, text }) => flowsOrNone(path, text));
  return oldFlows.flatMap(({ edit, flow }) => {
    const isFresh = ({ name }: Flow): boolean => !oldFlows.some((old) => old.flow.name === name);
    const heir =
      present.find(({ name }) => name === flow.name) ??
      present.find((other) => isFresh(other) && weightOf(other) >= weightOf(flow));
    const isBroken =
      edit.text.trim() !== "" &&
      !present.some(({ file }) => file === edit.path) &&
      /^[^#\s]/m.test(edit.text);
    if (isBroken || (heir && weightOf(heir) >= weightOf(flow) && keepsScreenshots(flow, heir)))
      return [];
    const message = `the flow "${flow.name}" was ${heir ? "cut" : "removed"}`;
    return [
      findingOf(edit, { rule: "gate-changed", span: { start: 0, end: 0 }, message, code: message }),
    ];
  });
}
