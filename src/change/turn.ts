import type { Reference } from "../model/change.ts";
import { belongsToProject } from "../model/layout.ts";
import { digest } from "../system/digest.ts";
import { hasMovedSince, mergeHeads, pathsBetween, status } from "../system/git.ts";
import type { Repo } from "../system/repo.ts";
import type { Store } from "../system/store.ts";
import { authorshipOf } from "./authorship.ts";
import { type Baseline, baselineReference, commitReference } from "./baseline.ts";
import { type History, historySince } from "./history.ts";
import { readEntry, settledStamp } from "./work-tree.ts";

export interface TurnFiles {
  /** The files that this conversation changed since the baseline. */
  paths: string[];
  references: Reference[];
  history: History;
  head: string | null;
  /** Equal at two moments exactly when those files are. */
  digest: string;
}

export function filesOfTurn(repo: Repo, store: Store, baseline: Baseline, conversation: string): TurnFiles {
  const { head, dirty } = status(repo.root);
  const wasDirty = new Map(baseline.dirty.map((file) => [file.path, file]));
  const candidates = new Set([...dirty, ...wasDirty.keys(), ...pathsBetween(repo, baseline.commit, head)]);

  // What the other conversation found in the file is old to it, so this one's earlier edits stay this one's to answer for.
  const isAnothers = (path: string, id: string): boolean => {
    const record = authorshipOf(store, path, id, baseline.takenAt);
    if (!record || record.conversation === conversation) return false;
    const { at, commit, dirtyId } = record.inherited;
    if (at <= baseline.takenAt) return true;
    return dirtyId ? dirtyId === wasDirty.get(path)?.id : !pathsBetween(repo, baseline.commit, commit).includes(path);
  };

  const changed = new Map<string, string>();
  for (const path of [...candidates].filter(belongsToProject).sort()) {
    const before = wasDirty.get(path);
    if (before?.stamp && before.stamp === settledStamp(repo, path)) continue;
    const { id } = readEntry(repo, path);
    if (id !== before?.id && !isAnothers(path, id)) changed.set(path, id);
  }

  const untouched = head === baseline.commit && !hasMovedSince(repo, baseline.takenAt) && mergeHeads(repo).length === 0;
  const history = untouched ? { own: [], foreign: [] } : historySince(repo, baseline, head);
  const isDirty = new Set(dirty);
  for (const commit of history.foreign) {
    const differs = new Set(pathsBetween(repo, commit, head));
    const broughtIn = pathsBetween(repo, baseline.commit, commit).filter((path) => !differs.has(path) && !isDirty.has(path));
    for (const path of broughtIn) changed.delete(path);
  }

  return {
    paths: [...changed.keys()],
    references: [baselineReference(repo, store, baseline), ...history.foreign.map((commit) => commitReference(repo, commit))],
    history,
    head,
    digest: digest(JSON.stringify([...changed])),
  };
}
