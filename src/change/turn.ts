import { join } from "node:path";
import type { Reference } from "../model/change.ts";
import { belongsToProject } from "../model/layout.ts";
import { digest } from "../system/digest.ts";
import {
  blobsAt,
  hasMovedSince,
  mergeHeads,
  pathsBetween,
  stashes,
} from "../system/git/queries.ts";
import type { Repo } from "../system/git/repo.ts";
import { type Status, status } from "../system/git/status.ts";
import { isFolder } from "../system/storage/files.ts";
import type { Store } from "../system/storage/store.ts";
import { authorshipOf } from "./authorship.ts";
import { type Baseline, baselineReference } from "./baseline.ts";
import { foreignWork } from "./foreign-work.ts";
import type { Unseen } from "./hidden-source.ts";
import { type History, historySince } from "./history.ts";
import { ignoringAt, mayBeNewlyIgnored } from "./ignoring.ts";
import { FAULTY_STASHES, withStash } from "./stashes.ts";
import { unreportedEdits } from "./unreported.ts";
import { isGone, readEntry, settledStamp } from "./work-tree.ts";

/** What was put aside in this turn, and may differ from the work tree. */
export interface OutsideWorkTree {
  staged: Status["staged"];
  committed: string[];
  stashes: string[];
}

export interface TurnFiles {
  /** The files that this conversation changed since the baseline. */
  paths: string[];
  references: Reference[];
  /** Files that came from elsewhere and are gone, whose code may live on under another name. */
  donors(): string[];
  outsideWorkTree: OutsideWorkTree | undefined;
  history: History;
  head: string | null;
  dirty: string[];
  unmerged: string[];
  untracked: string[];
  /** Set where the turn may have put source out of git's sight. */
  unseen: Unseen | undefined;
  /** Equal at two moments exactly when those files are. */
  digest: string;
}

export function filesOfTurn(
  repo: Repo,
  store: Store,
  baseline: Baseline,
  conversation: string,
): TurnFiles {
  const now = status(repo.root, { listsIgnored: true });
  const { head, staged, unmerged, untracked, ignored } = now;
  const goneAmong = (paths: string[]): string[] => paths.filter((path) => isGone(repo, path));
  const wasDirty = new Map(baseline.dirty.map((file) => [file.path, file]));
  const committed = pathsBetween(repo, baseline.commit, head);
  const unreported = unreportedEdits(repo, baseline, [...now.dirty, ...committed, ...ignored]);
  const dirty = [...new Set([...now.dirty, ...unreported])];
  const candidates = new Set([...dirty, ...wasDirty.keys(), ...committed]);

  // What the other conversation found in the file is old to it, so this one's earlier edits stay
  // this one's to answer for.
  const isAnothers = (path: string, id: string): boolean => {
    const record = authorshipOf(store, path, id, baseline.takenAt);
    if (!record || record.conversation === conversation) return false;
    const { at, commit, dirtyId, vanished = [] } = record.inherited;
    if (at <= baseline.takenAt) return true;
    if (dirtyId) return dirtyId === wasDirty.get(path)?.id;
    const earlier = pathsBetween(repo, baseline.commit, commit);
    const mayBeMoved =
      vanished.some((file) => file.id !== wasDirty.get(file.path)?.id) ||
      blobsAt(repo, commit ?? "", goneAmong(earlier)).size > 0;
    return !earlier.includes(path) && !mayBeMoved;
  };

  const changed = new Map<string, string>();
  for (const path of [...candidates].filter(belongsToProject).sort()) {
    const before = wasDirty.get(path);
    if (before?.stamp && before.stamp === settledStamp(repo, path)) continue;
    const { id } = readEntry(repo, path);
    if (id !== before?.id && !isAnothers(path, id)) changed.set(path, id);
  }

  const ignoring = baseline.ignoring ?? ignoringAt(repo, ignored, baseline.takenAt);
  // Git does not look into a folder that the index calls a submodule.
  const posing = [...changed]
    .filter(([path, id]) => id === "absent" && isFolder(join(repo.root, path)))
    .map(([path]) => `${path}/`);
  const places = [...mayBeNewlyIgnored(repo, ignoring, ignored, [...changed.keys()]), ...posing];

  const untouched =
    head === baseline.commit &&
    !hasMovedSince(repo, baseline.takenAt) &&
    mergeHeads(repo).length === 0;
  const history = untouched ? { own: [], foreign: [] } : historySince(repo, baseline, head);
  const isDirty = new Set(dirty);
  const foreign = history.foreign.map((commit) =>
    foreignWork(repo, commit, baseline.commit, history.own),
  );
  for (const { commit, ownPaths } of foreign) {
    const differs = new Set(pathsBetween(repo, commit, head));
    const broughtIn = pathsBetween(repo, baseline.commit, commit).filter(
      (path) => !differs.has(path) && !isDirty.has(path) && !ownPaths.has(path),
    );
    for (const path of broughtIn) changed.delete(path);
  }

  const start = baselineReference(repo, store, baseline);
  const stashed =
    baseline.stashes && (changed.size > 0 || !untouched) ? stashes(repo) : (baseline.stashes ?? []);
  const popped = (baseline.stashes ?? []).filter(
    (stash) => !stashed.includes(stash) && !store.has(`${FAULTY_STASHES}/${stash}`),
  );
  const outsideWorkTree = {
    staged: staged.filter(({ blob, isOutdated }) => isOutdated && !baseline.staged?.includes(blob)),
    committed: history.own.length > 0 ? committed.filter((path) => isDirty.has(path)) : [],
    stashes: stashed.filter((stash) => !baseline.stashes?.includes(stash)),
  };
  return {
    paths: [...changed.keys()],
    references: [
      start,
      ...foreign.map(({ reference }) => reference),
      ...popped.map((stash) => withStash(repo, start, stash)),
    ],
    donors: () => goneAmong(history.foreign.flatMap((commit) => pathsBetween(repo, commit, head))),
    outsideWorkTree: Object.values(outsideWorkTree).some((list) => list.length > 0)
      ? outsideWorkTree
      : undefined,
    history,
    head,
    dirty,
    unmerged,
    untracked,
    unseen:
      places.length > 0
        ? { places, patterns: ignoring.patterns, baseline: start, checked: candidates }
        : undefined,
    digest: digest(JSON.stringify([...changed, ...places])),
  };
}
