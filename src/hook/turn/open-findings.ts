import * as v from "valibot";
import { RULE_GROUPS } from "../../gates/index.ts";
import type { OpenFinding } from "../../model/change.ts";
import { type Finding, SEVERITIES } from "../../model/finding.ts";
import type { Store } from "../../system/storage/store.ts";
import { unknownFields } from "../../system/storage/unknown-fields.ts";
import type { Session } from "../session/record.ts";

export const OPEN_RECORD = "open.json";

const KNOWN_GATES: readonly string[] = RULE_GROUPS;

const StoredSpan = v.object({ start: v.number(), end: v.number() });
const StoredIdentity = v.object({
  code: v.string(),
  parts: v.array(v.string()),
  sources: v.optional(v.array(v.string())),
  entry: v.optional(v.string()),
  sinkFile: v.optional(v.string()),
});
const StoredFinding = v.object({
  gate: v.custom<Finding["gate"]>((name) => typeof name === "string"),
  rule: v.string(),
  severity: v.picklist(SEVERITIES),
  file: v.string(),
  line: v.number(),
  column: v.number(),
  message: v.string(),
  fix: v.string(),
  detail: v.optional(v.string()),
  span: StoredSpan,
  identity: StoredIdentity,
});
export const OpenEntry = v.object({
  finding: StoredFinding,
  as: v.picklist(["paused", "handed-over"]),
  conversation: v.string(),
  at: v.number(),
});
export type OpenEntry = v.InferOutput<typeof OpenEntry>;

export interface OpenRecord {
  /** The entries that this build can act on, with any fields that it does not know. */
  entries: OpenEntry[];
  /** Those of another build, which only that one can settle. */
  foreign: unknown[];
}

const isUnderstood = (entry: unknown): entry is OpenEntry =>
  v.is(OpenEntry, entry) && KNOWN_GATES.includes(entry.finding.gate);

export function readOpenRecord(store: Store): OpenRecord {
  const all = store.readIfSound(OPEN_RECORD, v.array(v.unknown())) ?? [];
  return { entries: all.filter(isUnderstood), foreign: all.filter((one) => !isUnderstood(one)) };
}

/** An entry as it is stored, with what another build added to the one that it replaces. */
export function storedEntry(entry: OpenEntry, replaced: OpenEntry | undefined): OpenEntry {
  const { finding, ...rest } = v.parse(OpenEntry, entry);
  const old = replaced?.finding;
  return {
    finding: {
      ...finding,
      span: { ...finding.span, ...unknownFields(StoredSpan, old?.span) },
      identity: { ...finding.identity, ...unknownFields(StoredIdentity, old?.identity) },
      ...unknownFields(StoredFinding, old),
    },
    ...rest,
    ...unknownFields(OpenEntry, replaced),
  };
}

/**
 * What another conversation left after this one's baseline is neither in that baseline nor in this
 * change.
 */
export function isKnownTo(session: Session, entry: OpenEntry): boolean {
  return entry.conversation === session.id || entry.at <= session.baseline.takenAt;
}

/**
 * What earlier turns left open. A question is its own conversation's to settle; to the others it is
 * only worth a mention.
 */
export function openFindingsOf(store: Store, session: Session): OpenFinding[] {
  const known = readOpenRecord(store).entries.filter((entry) => isKnownTo(session, entry));
  return known.map((entry) => ({
    finding: v.parse(StoredFinding, entry.finding),
    as: entry.conversation === session.id ? entry.as : "handed-over",
  }));
}
