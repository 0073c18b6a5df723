import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Failure } from "../../model/failure.ts";
import { lackOfPartialClone } from "./partial.ts";
import { gitBytes, INHERITED_INDEX, nulSeparated, tryGit } from "./process.ts";
import type { Repo } from "./repo.ts";
import { wasWrittenSince } from "./settings.ts";
import { isFileMode } from "./status.ts";

/** A caller that knows the untracked files spares git a second walk through every folder. */
export function allFiles(repo: Repo, untracked?: string[]): string[] {
  const others = untracked ? [] : ["--others", "--exclude-standard"];
  const listed = nulSeparated(gitBytes(repo.root, ["ls-files", "-z", "--cached", ...others]));
  return [...new Set([...(untracked ?? []), ...listed].map((path) => path.replace(/\/$/, "")))];
}

/** What git ignores, with a folder standing for all that is in it. */
export function ignoredPaths(repo: Repo): string[] {
  const flags = ["-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const paths = nulSeparated(gitBytes(repo.root, ["ls-files", ...flags])).sort();
  const outermost: string[] = [];
  for (const path of paths) {
    const last = outermost.at(-1);
    if (!last?.endsWith("/") || !path.startsWith(last)) outermost.push(path);
  }
  return outermost.map((path) => path.replace(/\/$/, ""));
}

/** A repository of its own with the same history, for builds that ask git about their commit. */
export function cloneWithoutFiles(repo: Repo, folder: string): void {
  const flags = ["--quiet", "--shared", "--no-checkout", "--template="];
  // A partial clone cannot be cloned without the network, and few builds miss its history.
  if (tryGit(repo.root, ["clone", ...flags, "--", repo.root, folder]).status !== 0)
    gitBytes(repo.root, ["init", "--quiet", "--template=", "--", folder]);
  tryGit(folder, ["read-tree", "HEAD"]);
}

/**
 * Writes those of these files that a commit has into a clone's work tree, and gives their paths.
 */
export function restoreFiles(clone: string, commit: string, paths: string[]): string[] {
  const wanted = new Set(paths);
  const listing = tryGit(clone, ["ls-tree", "-r", "-z", "--name-only", commit]).stdout;
  const present = nulSeparated(listing).filter((path) => wanted.has(path));
  if (present.length === 0) return [];
  const args = ["restore", "--source", commit, "--pathspec-from-file=-", "--pathspec-file-nul"];
  const env = { GIT_LITERAL_PATHSPECS: "1", GIT_LFS_SKIP_SMUDGE: "1" };
  const run = tryGit(clone, ["-c", "core.hooksPath=/dev/null", ...args], {
    input: present.join("\0"),
    env,
  });
  return run.status === 0 ? present : [];
}

export function ignoredAmong(repo: Repo, paths: string[]): string[] {
  if (paths.length === 0) return [];
  const input = paths.map((path) => `./${path}\0`).join("");
  return nulSeparated(tryGit(repo.root, ["check-ignore", "-z", "--stdin"], { input }).stdout).map(
    (path) => path.slice(2),
  );
}

/** What the lists in a repository ignore, without the user's own list. */
export function ignoredByListsIn(root: string, paths: string[]): string[] {
  const args = ["-c", "core.excludesFile=/dev/null", "check-ignore", "-z", "--stdin"];
  const input = paths.map((path) => `./${path}\0`).join("");
  return nulSeparated(tryGit(root, args, { input }).stdout).map((path) => path.slice(2));
}

export function isIgnored(repo: Repo, path: string): boolean {
  return ignoredAmong(repo, [path]).length > 0;
}

export function resolveCommit(repo: Repo, name: string): string | null {
  const run = tryGit(repo.root, [
    "rev-parse",
    "--verify",
    "--quiet",
    "--end-of-options",
    `${name}^{commit}`,
  ]);
  return run.status === 0 ? run.stdout.toString().trim() : null;
}

export function mergeBase(repo: Repo, a: string, b: string): string | null {
  const run = tryGit(repo.root, ["merge-base", "--end-of-options", a, b]);
  return run.status === 0 ? run.stdout.toString().trim() : null;
}

export function isAncestor(repo: Repo, ancestor: string, commit: string): boolean {
  return tryGit(repo.root, ["merge-base", "--is-ancestor", ancestor, commit]).status === 0;
}

/** The commits that an unfinished merge is bringing in. */
export function mergeHeads(repo: Repo): string[] {
  const file = join(repo.gitDir, "MERGE_HEAD");
  return existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : [];
}

/** The commits in the stash. */
export function stashes(repo: Repo): string[] {
  const hasAny = ["logs/refs/stash", "reftable"].some((name) =>
    existsSync(join(repo.commonDir, name)),
  );
  const listing = hasAny
    ? tryGit(repo.root, ["rev-list", "--walk-reflogs", "refs/stash", "--"]).stdout.toString()
    : "";
  return listing.split("\n").filter(Boolean);
}

/** The branch's tip from before an unfinished rebase. */
export function rebasedHead(repo: Repo): string | undefined {
  const file = ["rebase-merge", "rebase-apply"]
    .map((folder) => join(repo.gitDir, folder, "orig-head"))
    .find(existsSync);
  return file && readFileSync(file, "utf8").trim();
}

function treeOrEmpty(repo: Repo, commit: string | null): string {
  return commit ?? gitBytes(repo.root, ["hash-object", "-t", "tree", "--stdin"]).toString().trim();
}

const PLAIN_DIFF = ["-z", "--no-renames", "--no-ext-diff", "--no-textconv"];

export function pathsBetween(repo: Repo, from: string | null, to: string | null): string[] {
  if (from === to) return [];
  const trees = [treeOrEmpty(repo, from), treeOrEmpty(repo, to)];
  return nulSeparated(
    gitBytes(repo.root, ["diff-tree", "-r", "--name-only", ...PLAIN_DIFF, ...trees, "--"]),
  );
}

/** Each staged path with its blob, or null where the index holds no regular file. */
export function stagedBlobs(repo: Repo, head: string | null): Map<string, string | null> {
  const index = INHERITED_INDEX;
  const args = ["diff-index", "--cached", "--raw", ...PLAIN_DIFF, treeOrEmpty(repo, head), "--"];
  const fields = nulSeparated(
    gitBytes(repo.root, args, { env: index ? { GIT_INDEX_FILE: resolve(repo.root, index) } : {} }),
  );
  const blobs = new Map<string, string | null>();
  for (let at = 0; at + 1 < fields.length; at += 2) {
    const [, mode, , blob] = (fields[at] as string).split(" ");
    blobs.set(fields[at + 1] as string, isFileMode(mode) ? (blob as string) : null);
  }
  return blobs;
}

/** Past this many paths the command line could overflow, and listing the whole tree is as quick. */
const MOST_PATH_ARGUMENTS = 100;

/** The blob of each regular file at or under these paths. */
export function blobsAt(repo: Repo, commit: string, paths: string[]): Map<string, string> {
  const blobs = new Map<string, string>();
  if (paths.length === 0) return blobs;
  const named = paths.length > MOST_PATH_ARGUMENTS ? [] : paths;
  const listing = gitBytes(repo.root, ["ls-tree", "-r", "-z", commit, "--", ...named], {
    env: { GIT_LITERAL_PATHSPECS: "1" },
  });
  for (const record of nulSeparated(listing)) {
    const tab = record.indexOf("\t");
    const [mode, , blob] = record.slice(0, tab).split(" ");
    if (isFileMode(mode)) blobs.set(record.slice(tab + 1), blob as string);
  }
  return blobs;
}

export function readBlobs(repo: Repo, blobs: string[]): Map<string, Buffer> {
  const bytes = new Map<string, Buffer>();
  if (blobs.length === 0) return bytes;
  const output = gitBytes(repo.root, ["cat-file", "--batch"], { input: `${blobs.join("\n")}\n` });
  let at = 0;
  for (const blob of blobs) {
    const start = output.indexOf("\n", at) + 1;
    const size = Number(output.toString("latin1", at, start - 1).split(" ")[2]);
    if (Number.isNaN(size))
      throw (
        lackOfPartialClone(repo.commonDir) ??
        new Failure("git-failed", `the object ${blob} is missing from the repository`)
      );
    bytes.set(blob, output.subarray(start, start + size));
    at = start + size + 1;
  }
  return bytes;
}

/**
 * The files of a commit that hold one of these lines. They go by standard input, since one may hold
 * a secret.
 */
export function filesHolding(repo: Repo, commit: string, lines: string[]): string[] {
  if (lines.length === 0) return [];
  const args = [
    "grep",
    "-l",
    "-z",
    "-I",
    "-F",
    "--no-color",
    "--no-textconv",
    "-f",
    "-",
    commit,
    "--",
  ];
  return nulSeparated(tryGit(repo.root, args, { input: lines.join("\n") }).stdout).map((hit) =>
    hit.slice(commit.length + 1),
  );
}

export interface ReflogEntry {
  commit: string;
  parents: string[];
  seconds: number;
  action: string;
  /** The address of whoever moved HEAD. */
  actor: string;
}

/** Where HEAD has been in this worktree, newest first. */
export function reflog(repo: Repo, most?: number): ReflogEntry[] {
  const format = ["-z", "--no-show-signature", "--date=unix", "--format=%H%n%P%n%gd%n%gs%n%ge"];
  const run = tryGit(repo.root, [
    "log",
    "--walk-reflogs",
    ...format,
    `--max-count=${most ?? -1}`,
    "HEAD",
    "--",
  ]);
  return nulSeparated(run.stdout).map((record) => {
    const [commit = "", parents = "", selector = "", action = "", actor = ""] = record.split("\n");
    return {
      commit,
      parents: parents.split(" ").filter(Boolean),
      seconds: Number(/\{(\d+)/.exec(selector)?.[1]),
      action,
      actor,
    };
  });
}

/** False when HEAD has surely stood still since a time. It costs no process. */
export function hasMovedSince(repo: Repo, time: number): boolean {
  return ["logs/HEAD", "reftable/tables.list"].some((name) =>
    wasWrittenSince(join(repo.gitDir, name), time),
  );
}

/** The local branches that hold commits which HEAD lacks, by their newest commit. */
export function unmergedBranches(repo: Repo, head: string): Map<string, string> {
  const listing = gitBytes(repo.root, [
    "for-each-ref",
    `--no-merged=${head}`,
    "--format=%(objectname) %(refname:short)",
    "refs/heads",
  ]);
  return new Map(
    listing
      .toString()
      .split("\n")
      .filter(Boolean)
      .map((line) => line.split(" ") as [string, string]),
  );
}

export function initRepo(folder: string): void {
  gitBytes(folder, ["init", "--quiet", "--template="]);
}

const MOST_COMMITS_OF_FILE = 20;

/** The latest commits, on any branch or in the stash, that changed a file. */
export function commitsTouching(repo: Repo, path: string): string[] {
  const args = [
    "rev-list",
    "--all",
    "--since=30.days",
    `--max-count=${MOST_COMMITS_OF_FILE}`,
    "--",
    path,
  ];
  return tryGit(repo.root, args, { env: { GIT_LITERAL_PATHSPECS: "1" } })
    .stdout.toString()
    .split("\n")
    .filter(Boolean);
}

/**
 * Follows the id of a file that may be run, since a script that loses that right no longer passes.
 */
export const EXECUTABLE = "x";

/**
 * The blob of each path in the index, and the paths whose edits `git status` was told to overlook.
 */
export function indexedFiles(repo: Repo): { blobs: Map<string, string>; overlooked: string[] } {
  const blobs = new Map<string, string>();
  const overlooked: string[] = [];
  for (const record of nulSeparated(gitBytes(repo.root, ["ls-files", "--stage", "-v", "-z"]))) {
    const tab = record.indexOf("\t");
    const path = record.slice(tab + 1);
    blobs.set(
      path,
      record.slice("H 100644 ".length, tab - " 0".length) +
        (record.startsWith("100755", 2) ? EXECUTABLE : ""),
    );
    if (record[0] !== "H" && record[0] !== "M") overlooked.push(path);
  }
  return { blobs, overlooked };
}

/** The files of the work tree that git does not ignore, with one of these extensions and a word. */
export function filesWithWord(repo: Repo, word: string, extensions: string[]): string[] {
  const flags = ["-l", "-z", "-I", "-F", "-w", "--untracked", "--no-color", "--no-textconv"];
  const names = extensions.map((extension) => `:(icase)*.${extension}`);
  const run = tryGit(repo.root, ["grep", ...flags, "-e", word, "--", ...names]);
  if (run.status !== 0 && run.status !== 1)
    throw new Failure("git-failed", `git grep failed: ${run.stderr}`);
  return nulSeparated(run.stdout);
}

/** It follows `core.hooksPath`. */
export function hooksFolder(repo: Repo): string {
  return resolve(
    repo.root,
    gitBytes(repo.root, ["rev-parse", "--git-path", "hooks"]).toString().trim(),
  );
}
