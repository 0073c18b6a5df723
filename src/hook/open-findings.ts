import * as v from "valibot";
import { RULE_GROUPS } from "../gates/index.ts";
import type { OpenFinding } from "../model/change.ts";
import { SEVERITIES } from "../model/finding.ts";
import type { Store } from "../system/storage/store.ts";
import type { Session } from "./session.ts";

export const OPEN_RECORD = "open.json";

const StoredFinding = v.object({
  gate: v.picklist(RULE_GROUPS),
  rule: v.string(),
  severity: v.picklist(SEVERITIES),
  file: v.string(),
  line: v.number(),
  column: v.number(),
  message: v.string(),
  fix: v.string(),
  detail: v.optional(v.string()),
  span: v.object({ start: v.number(), end: v.number() }),
  identity: v.object({ code: v.string(), parts: v.array(v.string()) }),
});
export const Open = v.array(
  v.object({
    finding: StoredFinding,
    as: v.picklist(["paused", "handed-over"]),
    conversation: v.string(),
    at: v.number(),
  }),
);

/**
 * What another conversation left after this one's baseline is neither in that baseline nor in this
 * change.
 */
export function isKnownTo(session: Session, entry: { conversation: string; at: number }): boolean {
  return entry.conversation === session.id || entry.at <= session.baseline.takenAt;
}

/**
 * What earlier turns left open. A question is its own conversation's to settle; to the others it is
 * only worth a mention.
 */
export function openFindingsOf(store: Store, session: Session): OpenFinding[] {
  const open = (store.readIfSound(OPEN_RECORD, Open) ?? []).filter((entry) =>
    isKnownTo(session, entry),
  );
  return open.map((entry) => ({
    finding: entry.finding,
    as: entry.conversation === session.id ? entry.as : "handed-over",
  }));
}
