import { rmSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import type { Carried } from "../model/change.ts";
import { type Finding, GATES, isSameFault, SEVERITIES } from "../model/finding.ts";
import { REPORT } from "../model/layout.ts";
import type { Verdict } from "../model/verdict.ts";
import { openFindingsReport } from "../report/markdown.ts";
import { writeAtomically } from "../system/files.ts";
import type { Store } from "../system/store.ts";
import type { Context } from "./context.ts";
import type { Session } from "./session.ts";

const RECORD = "open.json";

const StoredFinding = v.object({
  gate: v.picklist([...GATES, "review"]),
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
const Open = v.array(
  v.object({ finding: StoredFinding, as: v.picklist(["paused", "handed-over"]), conversation: v.string(), at: v.number() }),
);

/** What another conversation left after this one's baseline is neither in that baseline nor in this change. */
function isKnownTo(session: Session, entry: { conversation: string; at: number }): boolean {
  return entry.conversation === session.id || entry.at <= session.baseline.takenAt;
}

/** What earlier turns left open. A question is its own conversation's to settle; to the others it is only worth a mention. */
export function carriedInto(store: Store, session: Session): Carried[] {
  const open = (store.readIfSound(RECORD, Open) ?? []).filter((entry) => isKnownTo(session, entry));
  return open.map((entry) => ({ finding: entry.finding, as: entry.conversation === session.id ? entry.as : "handed-over" }));
}

/** Replaces the list with what still stands of it and what this turn leaves, and keeps the report in step. */
export function recordOpen({ repo, store }: Context, session: Session, verdict: Verdict, left: Carried[]): void {
  const before = store.readIfSound(RECORD, Open) ?? [];
  const conversation = session.id;
  const isLeft = (finding: Finding): boolean =>
    left.some((other) => other.finding.file === finding.file && isSameFault(other.finding, finding));
  const standing = verdict.handedOver.map((finding) => {
    const entry = before.find((old) => isSameFault(finding, old.finding));
    return { conversation, as: "handed-over" as const, at: Date.now(), ...entry, finding };
  });
  const others = before.filter((entry) => !isKnownTo(session, entry) && !isLeft(entry.finding));
  const open = [...left.map((entry) => ({ ...entry, conversation, at: Date.now() })), ...standing, ...others];
  if (open.length > 0) {
    store.write(
      RECORD,
      open.map((entry) => v.parse(Open.item, entry)),
    );
    writeAtomically(join(repo.root, REPORT), openFindingsReport(open), 0o644);
  } else if (store.has(RECORD)) {
    store.remove(RECORD);
    rmSync(join(repo.root, REPORT), { force: true });
  }
}
