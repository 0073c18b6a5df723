import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { Failure } from "../../model/failure.ts";
import { tryGit } from "./process.ts";

export interface Repo {
  root: string;
  /** This worktree's own git directory. */
  gitDir: string;
  /** The git directory that all worktrees share. It equals `gitDir` in the main one. */
  commonDir: string;
}

/**
 * The usual case, a folder whose `.git` is its git directory, is plain enough to see without
 * starting git.
 */
export function plainRepoAt(root: string): Repo | undefined {
  const gitDir = join(root, ".git");
  try {
    const isPlain =
      !/worktree\s*=|bare\s*=\s*true|include/i.test(
        readFileSync(join(gitDir, "config"), "latin1"),
      ) && existsSync(join(gitDir, "HEAD"));
    return isPlain && realpathSync(gitDir) === gitDir
      ? { root, gitDir, commonDir: gitDir }
      : undefined;
  } catch {
    return undefined;
  }
}

/** For hooks, which are in a hurry. Any other case, and any error, is git's to tell. */
export function findRepoQuickly(cwd: string): Repo {
  return plainRepoAt(resolve(cwd)) ?? findRepo(cwd);
}

export function findRepo(cwd: string): Repo {
  const run = tryGit(cwd, [
    "rev-parse",
    "--path-format=absolute",
    "--show-toplevel",
    "--git-dir",
    "--git-common-dir",
  ]);
  const [root, gitDir, commonDir] = run.stdout.toString().split("\n");
  if (run.status === 0 && root?.startsWith("--"))
    throw new Failure("no-git", "git 2.31 or later is needed");
  if (run.status === 0 && root && gitDir && commonDir) {
    return { root: resolve(root), gitDir: resolve(gitDir), commonDir: resolve(commonDir) };
  }
  if (/not a git repository|work tree/.test(run.stderr))
    throw new Failure("not-a-repo", `${cwd} is not in a git repository`);
  throw new Failure("git-failed", `git cannot open the repository at ${cwd}: ${run.stderr}`);
}

export function enclosingRepo(repo: Repo): Repo | undefined {
  for (let folder = repo.root; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(dirname(folder), ".git"))) return findRepo(dirname(folder));
  }
  return undefined;
}

function realPathOfMaybeMissing(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  return dirname(path) === path
    ? path
    : join(realPathOfMaybeMissing(dirname(path)), basename(path));
}

/** The path as git names it, with links resolved; undefined when it lies outside the work tree. */
export function pathInRepo(repo: Repo, path: string): string | undefined {
  const inside = relative(repo.root, realPathOfMaybeMissing(resolve(path)));
  const segments = inside.split(sep);
  return segments[0] === ".." || isAbsolute(inside) ? undefined : segments.join("/");
}
