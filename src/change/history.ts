import { isAncestor, mergeHeads, type ReflogEntry, reflog } from "../system/git/queries.ts";
import type { Repo } from "../system/git/repo.ts";
import { type Baseline, markOf } from "./baseline.ts";
import { notesMaking, type OwnCommit, ownCommits } from "./own-commits.ts";

export interface History {
  /** Commits made in this worktree since the baseline. */
  own: OwnCommit[];
  /** The newest commits of each line of work that came from elsewhere since the baseline. */
  foreign: string[];
}

const REBASE_START = /^(rebase|pull).*? \(start\):/;
const REPLACES = /^(commit \(amend\)|reset):/;

function entriesSince(entries: ReflogEntry[], baseline: Baseline): ReflogEntry[] {
  const marked = entries.findLastIndex((entry) => markOf(entry) === baseline.reflogMark);
  if (marked >= 0) return entries.slice(0, marked);
  return entries.filter((entry) => entry.seconds >= Math.floor(baseline.takenAt / 1000));
}

/** Walks down from these commits through the worktree's own, to the first ones that are not. */
export function firstForeign(starts: string[], own: OwnCommit[]): string[] {
  const parents = new Map(own.map((entry) => [entry.commit, entry.parents]));
  const reached = new Set(starts);
  for (const commit of reached) for (const parent of parents.get(commit) ?? []) reached.add(parent);
  return [...reached].filter((commit) => !parents.has(commit));
}

export function historySince(repo: Repo, baseline: Baseline, head: string | null): History {
  const entries = reflog(repo);
  const recent = entriesSince(entries, baseline);
  const own = ownCommits(repo, baseline, head, recent);
  const merging = [...mergeHeads(repo), ...(baseline.rebasing ? [baseline.rebasing] : [])];
  if (!head || (head === baseline.commit && merging.length === 0)) return { own, foreign: [] };

  const arrivals = recent.flatMap((entry) =>
    notesMaking(entry) ? entry.parents.slice(1) : [entry.commit],
  );
  // The reflog may be turned off.
  if (recent.length === 0) arrivals.push(head);
  const inHead = firstForeign(arrivals, own).filter(
    (commit) => commit !== baseline.commit && isAncestor(repo, commit, head),
  );
  // A rebase rewrites the commits that HEAD stood on, so they are in HEAD without being its
  // ancestors.
  const rebased = recent.flatMap((entry, at) =>
    REBASE_START.test(entry.action) ? (entries[at + 1]?.commit ?? []) : [],
  );
  // An amend or a soft reset does so too, to a commit that was checked out on the way.
  const replaced = recent.flatMap((entry, at) => {
    const before = entries[at + 1]?.commit;
    const isOwn = own.some(({ commit }) => commit === before);
    return REPLACES.test(entry.action) && before && before !== entry.commit && !isOwn
      ? [before]
      : [];
  });
  const candidates = new Set([
    ...inHead,
    ...replaced,
    ...firstForeign([...rebased, ...merging], own),
  ]);

  // A look at an old commit must not excuse the faults that the baseline had since mended.
  const base = baseline.commit;
  const builtOnBase = base !== null && isAncestor(repo, base, head);
  const foreign = [...candidates].filter(
    (commit) => commit !== base && !(builtOnBase && isAncestor(repo, commit, base)),
  );
  return { own, foreign };
}
