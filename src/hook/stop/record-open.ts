import { rmSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import type { OpenFinding } from "../../model/change.ts";
import { type Finding, isSameFault } from "../../model/finding.ts";
import { REPORT } from "../../model/layout.ts";
import { openFindingsReport } from "../../report/markdown.ts";
import { writeAtomically } from "../../system/storage/files.ts";
import type { Context } from "../context.ts";
import type { Session } from "../session/record.ts";
import {
  isKnownTo,
  OPEN_RECORD,
  OpenEntry,
  readOpenRecord,
  storedEntry,
} from "../turn/open-findings.ts";

/**
 * Replaces the list with what is still open of it and what this turn leaves, and keeps the report
 * in step.
 */
export function recordOpen(
  { repo, store }: Context,
  session: Session,
  handedOver: Finding[],
  left: OpenFinding[],
): void {
  const { entries: before, foreign } = readOpenRecord(store);
  const fresh = { conversation: session.id, at: Date.now() };
  const isSame = (now: Finding, old: Finding): boolean =>
    now.file === old.file && isSameFault(now, old);
  const leftNow = left.map((entry) => {
    const old = before.find(({ finding }) => isSame(entry.finding, finding));
    return storedEntry({ ...entry, ...fresh }, old);
  });
  const stillOpen = handedOver.map((finding) => {
    const old = before.find((entry) => isSameFault(finding, entry.finding));
    return storedEntry({ ...fresh, as: "handed-over", ...old, finding }, old);
  });
  const others = before.filter(
    (old) => !isKnownTo(session, old) && !left.some(({ finding }) => isSame(finding, old.finding)),
  );
  const all = [...leftNow, ...stillOpen, ...others, ...foreign];
  if (all.length === 0 && !store.has(OPEN_RECORD)) return;
  if (all.length > 0) store.write(OPEN_RECORD, all);
  else store.remove(OPEN_RECORD);

  // The stored form lacks details that the report's advice draws on.
  const reported: OpenFinding[] = [
    ...left,
    ...stillOpen.map(({ as }, at) => ({ as, finding: handedOver[at] as Finding })),
    ...[...others, ...foreign].filter((entry) => v.is(OpenEntry, entry)),
  ];
  const report = join(repo.root, REPORT);
  if (reported.length > 0) writeAtomically(report, openFindingsReport(reported), 0o644);
  else rmSync(report, { force: true });
}
