import { rmSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import type { OpenFinding } from "../model/change.ts";
import { type Finding, isSameFault } from "../model/finding.ts";
import { REPORT } from "../model/layout.ts";
import type { Verdict } from "../model/verdict.ts";
import { openFindingsReport } from "../report/markdown.ts";
import { writeAtomically } from "../system/storage/files.ts";
import type { Context } from "./context.ts";
import { isKnownTo, OPEN_RECORD, Open } from "./open-findings.ts";
import type { Session } from "./session.ts";

/**
 * Replaces the list with what still stands of it and what this turn leaves, and keeps the report in
 * step.
 */
export function recordOpen(
  { repo, store }: Context,
  session: Session,
  verdict: Verdict,
  left: OpenFinding[],
): void {
  const before = store.readIfSound(OPEN_RECORD, Open) ?? [];
  const conversation = session.id;
  const isLeft = (finding: Finding): boolean =>
    left.some(
      (other) => other.finding.file === finding.file && isSameFault(other.finding, finding),
    );
  const standing = verdict.handedOver.map((finding) => {
    const entry = before.find((old) => isSameFault(finding, old.finding));
    return { conversation, as: "handed-over" as const, at: Date.now(), ...entry, finding };
  });
  const others = before.filter((entry) => !isKnownTo(session, entry) && !isLeft(entry.finding));
  const open = [
    ...left.map((entry) => ({ ...entry, conversation, at: Date.now() })),
    ...standing,
    ...others,
  ];
  if (open.length > 0) {
    store.write(
      OPEN_RECORD,
      open.map((entry) => v.parse(Open.item, entry)),
    );
    writeAtomically(join(repo.root, REPORT), openFindingsReport(open), 0o644);
  } else if (store.has(OPEN_RECORD)) {
    store.remove(OPEN_RECORD);
    rmSync(join(repo.root, REPORT), { force: true });
  }
}
