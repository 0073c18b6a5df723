import { isDeepStrictEqual } from "node:util";
import { clientWithSettingsAt } from "../../clients/index.ts";
import { parseConfig } from "../../config/policy.ts";
import type { Config } from "../../config/schema.ts";
import type { Change, GateFileEdit } from "../../model/change.ts";
import type { Finding } from "../../model/finding.ts";
import { CONFIG, isInside, LAUNCHER, PORTABLE, SCREENSHOTS } from "../../model/layout.ts";
import { Lines } from "../../model/lines.ts";
import { findingInConfig, findingOf } from "../findings.ts";
import { loosenedAccess } from "./flows.ts";

const PROGRAMS = new Map([
  [LAUNCHER, "notyet's launcher"],
  [PORTABLE, "notyet's portable build"],
]);

function configOrUndefined(text: string | undefined): Config | undefined {
  try {
    return parseConfig(text);
  } catch {
    return undefined;
  }
}

function configEdit({ before, after }: GateFileEdit, ownsNewConfig: boolean): string | undefined {
  const [old, now] = [before, after].map(configOrUndefined);
  if (!now) return "notyet's config was changed and is now invalid";
  if (!old) return "notyet's config, which was invalid, was changed";
  const keys = (Object.keys(now) as (keyof Config)[]).filter(
    (key) => !isDeepStrictEqual(now[key], old[key]),
  );
  const isSetUp =
    before === undefined && !ownsNewConfig && !keys.includes("ignore") && !keys.includes("rules");
  if (keys.length === 0 || isSetUp) return undefined;
  return after === undefined
    ? "notyet's config was deleted"
    : [
        `notyet's config was changed: ${keys.join(", ")}`,
        ...loosenedAccess(old.apps, now.apps),
      ].join("; ");
}

async function describe(edit: GateFileEdit, ownsNewConfig: boolean): Promise<string | undefined> {
  const { path, before, after } = edit;
  if (path === CONFIG) return configEdit(edit, ownsNewConfig);
  const client = clientWithSettingsAt(path);
  if (client) {
    const effect = (await client.setUp()).weakening(path, before, after);
    return effect && `the edit ${effect}`;
  }
  if (before === undefined) return undefined;
  const what = PROGRAMS.get(path) ?? "a custom rule";
  return `${what} was ${after === undefined ? "deleted" : "changed"}`;
}

function firstDifference(before: string, after: string): number {
  let at = 0;
  while (at < after.length - 1 && before[at] === after[at]) at++;
  return at;
}

export async function gateChanges(change: Change): Promise<Finding[]> {
  return [...clearedGoals(change), ...(await fileChanges(change)), ...approvals(change)];
}

function clearedGoals({ clearedGoal }: Change): Finding[] {
  if (!clearedGoal) return [];
  const message = `the goal was cleared before a stop found it met: ${clearedGoal}`;
  const fix = "Set it again with `notyet goal set`, or tell the user why it no longer holds.";
  return [{ ...findingInConfig(1, { rule: "gate-changed", message, code: message }), fix }];
}

function approvals({ paths, references, read }: Change): Finding[] {
  return paths
    .filter((path) => references.length > 0 && isInside(path, SCREENSHOTS))
    .map((file) => {
      const message =
        read(file).kind === "absent"
          ? "an approved screenshot was deleted"
          : "a screenshot was approved";
      return { ...findingInConfig(1, { rule: "gate-changed", message, code: file }), file };
    });
}

async function fileChanges({ gateFileEdits, ownsNewConfig }: Change): Promise<Finding[]> {
  const messages = await Promise.all(gateFileEdits.map((edit) => describe(edit, ownsNewConfig)));
  return gateFileEdits.flatMap((edit, at) => {
    const message = messages[at];
    const text = edit.after ?? "";
    const start = firstDifference(edit.before ?? "", text);
    const file = { path: edit.path, text, lines: new Lines(text) };
    return message
      ? [
          findingOf(file, {
            rule: "gate-changed",
            span: { start, end: start },
            message,
            code: `${edit.path}\0${message}`,
          }),
        ]
      : [];
  });
}
