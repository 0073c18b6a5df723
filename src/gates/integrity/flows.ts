import { type Flow, readFlows, type Step } from "../../config/flows.ts";
import type { Config } from "../../config/schema.ts";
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

/** Each user that something is hidden from, with the `open` or `request` that gave it. */
function hidingsOf(steps: Step[]): { name: string; subject: string }[] {
  let subject = "";
  return steps.flatMap((step) => {
    if ("open" in step) subject = step.open;
    if ("request" in step) subject = step.request;
    if (!("hiddenFrom" in step)) return [];
    const narrowed = step.text === undefined ? subject : `${subject} (${step.text})`;
    return step.hiddenFrom.map((name) => ({ name, subject: narrowed }));
  });
}

/** No other step makes up for a `hiddenFrom`, however much it expects. */
function lostHiding(old: Step[], now: Step[]): string | undefined {
  const kept = hidingsOf(now);
  const lost = hidingsOf(old).find(
    ({ name, subject }) => !kept.some((one) => one.name === name && one.subject === subject),
  );
  return lost && `no longer checks what is hidden from ${lost.name}`;
}

/** What an edit of the config does to the checks of who may see what. */
export function loosenedAccess(old: Config["apps"], now: Config["apps"]): string[] {
  return Object.entries(old).flatMap(([name, app]) => {
    const steps = Object.values(now[name]?.flows ?? {}).flat();
    const opened = (now[name]?.public ?? []).filter((path) => !app.public?.includes(path));
    return [
      ...Object.entries(app.flows).flatMap(([flow, oldSteps]) => {
        const lost = lostHiding(oldSteps, steps);
        return lost ? `the flow "${flow}" ${lost}` : [];
      }),
      ...(opened.length > 0 ? [`${name} now lists ${opened.join(", ")} as public`] : []),
    ];
  });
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
    const lost = heir && lostHiding(flow.steps, heir.steps);
    const isWhole = heir && weightOf(heir) >= weightOf(flow) && keepsScreenshots(flow, heir);
    if (isBroken || (isWhole && !lost)) return [];
    const message = `the flow "${flow.name}" ${lost ?? `was ${heir ? "cut" : "removed"}`}`;
    return [
      findingOf(edit, { rule: "gate-changed", span: { start: 0, end: 0 }, message, code: message }),
    ];
  });
}
