import {
  type Commit,
  commitsBeyond,
  fetchedSince,
  type RefMove,
  refMovesSince,
  wasStoredSince,
} from "../system/git/origins.ts";
import type { ReflogEntry } from "../system/git/queries.ts";
import type { Repo } from "../system/git/repo.ts";
import type { Baseline } from "./baseline.ts";

export interface OwnCommit extends Pick<Commit, "commit" | "parents"> {
  /** A merge, a pick or a rebase made it out of other commits. */
  isDerived: boolean;
}

const DERIVES =
  /^(?:cherry-pick|revert|am): |^(?:rebase|pull).*? \((?:pick|reword|edit|squash|fixup|continue|merge)\): |^(?:merge|pull).*: Merge made by /;
const COMMITS = /^commit(?: \([\w-]+\))?: /;

/** Git's note that it made a commit settles the matter. The lack of one says nothing. */
export const notesMaking = ({ action }: { action: string }): boolean =>
  (COMMITS.test(action) || DERIVES.test(action)) && !/: fast-forward$/i.test(action);

const RECEIVES =
  /: (?:storing \w+|fast-forward|forced-update)$|^pull.*(?:: Fast-forward$|\(start\): )|^push$/;
const FROM_ITSELF = /^(?:fetch|pull)(?: -\S+)* \.[ :]/;

const isReceipt = ({ action }: RefMove): boolean =>
  RECEIVES.test(action) &&
  !FROM_ITSELF.test(action) &&
  !/^(?:rebase|cherry-pick|commit)/.test(action);

function heldBy(tips: string[], commits: Map<string, Commit>): Set<string> {
  const reached = new Set(tips);
  for (const commit of reached)
    for (const parent of commits.get(commit)?.parents ?? []) reached.add(parent);
  return reached;
}

/**
 * The commits that HEAD reached with no note of their making, and that were made here all the same:
 * they came into the repository during the turn, and neither a fetch nor another worktree brought
 * them.
 */
function madeUnnoted(
  repo: Repo,
  { commit: base, takenAt }: Baseline,
  tips: string[],
  recent: ReflogEntry[],
): Commit[] {
  const noted = new Set(recent.filter(notesMaking).map(({ commit }) => commit));
  const fresh = commitsBeyond(repo, tips, base).filter(
    (one) => !noted.has(one.commit) && wasStoredSince(repo, one, takenAt),
  );
  if (fresh.length === 0) return [];

  const moves = refMovesSince(repo, takenAt);
  const pushes = moves.filter(({ action }) => action === "update by push");
  const fetched = fetchedSince(repo, takenAt);
  const tracked = moves.filter(({ ref }) => ref.startsWith("refs/remotes/"));
  const isTracked = (commit: string): boolean => tracked.some((move) => move.commit === commit);
  // A remote's own log knows best whether a commit left or came.
  const receipts = moves.filter(
    (move) => isReceipt(move) && (tracked.includes(move) || !isTracked(move.commit)),
  );
  const others = moves.filter((move) => notesMaking(move) && !noted.has(move.commit));
  const commitsOf = (list: RefMove[]): string[] => list.map(({ commit }) => commit);
  const starts = [...tips, ...fetched, ...commitsOf([...pushes, ...receipts, ...others])];
  const graph = new Map(commitsBeyond(repo, starts, base).map((one) => [one.commit, one]));

  const elsewhere = heldBy(commitsOf(others), graph);
  const receive = (tip: string, sent: RefMove[]): void => {
    const returning = heldBy(commitsOf(sent), graph);
    for (const commit of heldBy([tip], graph)) if (!returning.has(commit)) elsewhere.add(commit);
  };
  const precedes = (a: RefMove, b: RefMove): boolean =>
    a.ref === b.ref ? moves.indexOf(a) > moves.indexOf(b) : a.seconds < b.seconds;
  for (const receipt of receipts)
    receive(
      receipt.commit,
      pushes.filter((push) => precedes(push, receipt)),
    );
  for (const tip of fetched) if (!isTracked(tip)) receive(tip, pushes);

  // A fetch by address leaves no trace once another has run, except for the committer.
  const isStranger = ({ committer }: Commit): boolean =>
    fetched.length > 0 && recent.length > 0 && !recent.some(({ actor }) => actor === committer);
  return fresh.filter((one) => !elsewhere.has(one.commit) && !isStranger(one));
}

/** The commits made in this worktree since the baseline. */
export function ownCommits(
  repo: Repo,
  baseline: Baseline,
  head: string | null,
  recent: ReflogEntry[],
): OwnCommit[] {
  const noted = recent.filter(notesMaking);
  const known = new Set([baseline.commit, ...noted.map(({ commit }) => commit)]);
  const visited = new Set([...(head ? [head] : []), ...recent.map(({ commit }) => commit)]);
  const unknown = [...visited].filter((commit) => !known.has(commit));
  const unnoted = unknown.length > 0 ? madeUnnoted(repo, baseline, unknown, recent) : [];
  return [
    ...noted.map(({ commit, parents, action }) => ({
      commit,
      parents,
      isDerived: DERIVES.test(action),
    })),
    ...unnoted.map(({ commit, parents }) => ({ commit, parents, isDerived: false })),
  ];
}
