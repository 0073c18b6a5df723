import { branchesLeft } from "../../change/branches.ts";
import { editsBetween, workingGateFiles } from "../../change/gate-files.ts";
import { goalClearedSince } from "../../change/goal.ts";
import { withGateFileEdits, workTreeChange } from "../../change/scopes.ts";
import { filesOfTurn, type TurnFiles } from "../../change/turn.ts";
import { type Change, textOf } from "../../model/change.ts";
import { PORTABLE } from "../../model/layout.ts";
import { digest } from "../../system/digest.ts";
import type { Repo } from "../../system/git/repo.ts";
import type { Store } from "../../system/storage/store.ts";
import type { Session } from "../session/record.ts";
import { openFindingsOf } from "./open-findings.ts";

export interface Turn extends Pick<TurnFiles, "history" | "outsideWorkTree" | "digest"> {
  change: Change;
  isEmpty: boolean;
}

export function turnOf(repo: Repo, store: Store, session: Session): Turn {
  const files = filesOfTurn(repo, store, session.baseline, session.id);
  const [baseline, ...foreign] = files.references;
  const cameFromElsewhere = (path: string, text: string | undefined): boolean =>
    foreign.some((tree) => textOf(tree([path]).get(path)) === text) &&
    textOf(baseline?.([path]).get(path)) !== text;
  const edits = editsBetween(session.gateFiles, workingGateFiles(repo, session.ruleDirs));
  const gateFileEdits = edits.filter(({ path, after }) => !cameFromElsewhere(path, after));
  // The portable file is too big to keep a copy of at each prompt, but git knows its earlier
  // version.
  const change = workTreeChange(repo, files.paths, files.references, files.untracked);
  if (change.paths.includes(PORTABLE))
    gateFileEdits.push(...withGateFileEdits({ ...change, paths: [PORTABLE] }, []).gateFileEdits);
  const branches = branchesLeft(repo, files);
  const clearedGoal = goalClearedSince(store, session.baseline.takenAt, session.goal);
  const { unseen } = files;
  const isEmpty = files.paths.length + gateFileEdits.length + branches.length === 0 && !clearedGoal;
  // The files that were blocked and then ignored have a sentence of their own.
  const hidden: Change["hidden"] =
    unseen &&
    (async (isExempt) =>
      (await import("../../change/hidden-source.ts")).hiddenSource(
        repo,
        unseen,
        (path) => isExempt(path) || session.faultyFiles.includes(path),
      ));
  const leftOpen = isEmpty ? [] : openFindingsOf(store, session);
  return {
    change: {
      ...change,
      donors: files.donors,
      workTree: { head: files.head, dirty: files.dirty, unmerged: files.unmerged },
      hidden,
      start: {
        commit: session.baseline.commit,
        dirty: session.baseline.dirty.map(({ path }) => path),
      },
      branches,
      gateFileEdits,
      ownsNewConfig: true,
      leftOpen,
      clearedGoal,
    },
    history: files.history,
    outsideWorkTree: files.outsideWorkTree,
    digest: digest(files.digest + JSON.stringify([edits, branches.map(({ tip }) => tip)])),
    isEmpty,
  };
}
