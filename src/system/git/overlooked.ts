import { existsSync } from "node:fs";
import { join } from "node:path";
import { gitBytes, nulSeparated } from "./process.ts";
import type { Repo } from "./repo.ts";

const MOST_LISTED = 500;

/** Where this holds, git takes files off the disk itself, and notices those that come back. */
export const isSparse = (repo: Repo): boolean =>
  existsSync(join(repo.gitDir, "info/sparse-checkout"));

/** Files whose edits `git status` was told to overlook, by skip-worktree or assume-unchanged. */
export function overlookedFiles(repo: Repo): { paths: string[]; hasMore: boolean } {
  const flagged = nulSeparated(gitBytes(repo.root, ["ls-files", "-v", "-z"]))
    .filter((record) => /^[Sa-z]/.test(record))
    .map((record) => record.slice(2));
  const paths = isSparse(repo)
    ? flagged.filter((path) => existsSync(join(repo.root, path)))
    : flagged;
  return { paths: paths.slice(0, MOST_LISTED), hasMore: paths.length > MOST_LISTED };
}
