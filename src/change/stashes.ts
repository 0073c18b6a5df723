import type { Content, Reference } from "../model/change.ts";
import { once } from "../model/maps.ts";
import { pathsBetween, resolveCommit } from "../system/git/queries.ts";
import type { Repo } from "../system/git/repo.ts";
import { commitReference } from "./baseline.ts";

/**
 * Marks, by commit, the stashes in which a turn left a fault. Popping one does not make that fault
 * the user's.
 */
export const FAULTY_STASHES = "stashes";

/** The files that a stash changes. Untracked ones have a commit of their own. */
export function stashedFiles(repo: Repo, stash: string): Map<string, Content> {
  const [base, untracked] = [resolveCommit(repo, `${stash}^1`), resolveCommit(repo, `${stash}^3`)];
  const between = (from: string | null, to: string): Map<string, Content> =>
    commitReference(repo, to)(pathsBetween(repo, from, to));
  return new Map([
    ...(base ? between(base, stash) : []),
    ...(untracked ? between(null, untracked) : []),
  ]);
}

/** The rest of a stash's tree may be long out of date, so only the files that it changes count. */
export function withStash(repo: Repo, start: Reference, stash: string): Reference {
  const stashed = once(() => stashedFiles(repo, stash));
  return (paths) =>
    new Map([...start(paths)].map(([path, content]) => [path, stashed().get(path) ?? content]));
}
