import { statSync } from "node:fs";
import { join } from "node:path";
import { gitBytes, nulSeparated, tryGit } from "./process.ts";
import type { Repo } from "./repo.ts";
import { textIfReadable, wasWrittenSince } from "./settings.ts";

export interface Commit {
  commit: string;
  parents: string[];
  seconds: number;
  committer: string;
}

const MOST_COMMITS = 5000;

/** The newest commits that these hold and `base` lacks. */
export function commitsBeyond(repo: Repo, tips: string[], base: string | null): Commit[] {
  const format = ["-z", "--no-show-signature", "--format=%H%n%P%n%ct%n%ce"];
  const args = [
    "log",
    ...format,
    "--date-order",
    `--max-count=${MOST_COMMITS}`,
    "--ignore-missing",
    "--stdin",
  ];
  const input = `${[...tips, ...(base ? [`^${base}`] : [])].join("\n")}\n`;
  return nulSeparated(gitBytes(repo.root, args, { input })).map((record) => {
    const [commit = "", parents = "", seconds, committer = ""] = record.split("\n");
    return {
      commit,
      parents: parents.split(" ").filter(Boolean),
      seconds: Number(seconds),
      committer,
    };
  });
}

export interface RefMove {
  ref: string;
  commit: string;
  seconds: number;
  action: string;
}

/** How all refs and the heads of all worktrees moved since a time. Each ref's newest comes first. */
export function refMovesSince(repo: Repo, time: number): RefMove[] {
  const format = ["-z", "--no-show-signature", "--date=unix", "--format=%H%n%gD%n%gs"];
  const since = `--max-age=${Math.floor(time / 1000)}`;
  const run = tryGit(repo.root, ["log", "--walk-reflogs", ...format, since, "--all", "--"]);
  return nulSeparated(run.stdout).map((record) => {
    const [commit = "", selector = "", action = ""] = record.split("\n");
    const [ref = "", seconds = ""] = selector.split("@{");
    return { ref, commit, seconds: Number.parseInt(seconds, 10), action };
  });
}

/** What the last fetch took from other repositories, if it ran since a time. */
export function fetchedSince(repo: Repo, time: number): string[] {
  return [...new Set([repo.gitDir, repo.commonDir])]
    .map((folder) => join(folder, "FETCH_HEAD"))
    .filter((file) => wasWrittenSince(file, time))
    .flatMap((file) => textIfReadable(file).split("\n"))
    .filter((line) => !/(?: of |\t)\.$/.test(line))
    .flatMap((line) => /^[0-9a-f]+(?=\t)/.exec(line) ?? []);
}

/** Whether a commit came into the repository after a time. A packed one has only its own word. */
export function wasStoredSince(repo: Repo, { commit, seconds }: Commit, time: number): boolean {
  const file = join(repo.commonDir, "objects", commit.slice(0, 2), commit.slice(2));
  return (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? seconds * 1000) >= time;
}
