import { statSync } from "node:fs";
import { join } from "node:path";
import { pathsBetween, resolveCommit } from "../system/git.ts";
import { tryGit } from "../system/git-process.ts";
import type { Repo } from "../system/repo.ts";

/** Marks, by commit, the stashes in which a turn left a fault. Popping one does not make that fault the user's. */
export const FAULTY_STASHES = "stashes";

/** The commits in the stash. */
export function stashes(repo: Repo): string[] {
  const hasAny = ["logs/refs/stash", "reftable"].some((name) => statSync(join(repo.commonDir, name), { throwIfNoEntry: false }));
  const listing = hasAny ? tryGit(repo.root, ["rev-list", "--walk-reflogs", "refs/stash", "--"]).stdout.toString() : "";
  return listing.split("\n").filter(Boolean);
}

/** Each file that a stash changes, with the commit that holds it. Untracked files have a commit of their own. */
export function stashedFiles(repo: Repo, stash: string): { commit: string; paths: string[] }[] {
  const [base, untracked] = [resolveCommit(repo, `${stash}^1`), resolveCommit(repo, `${stash}^3`)];
  return [
    ...(base ? [{ commit: stash, paths: pathsBetween(repo, base, stash) }] : []),
    ...(untracked ? [{ commit: untracked, paths: pathsBetween(repo, null, untracked) }] : []),
  ];
}
