import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { readTextIfPresent } from "../storage/files.ts";
import { tryGit } from "./process.ts";
import type { Repo } from "./repo.ts";

/** File times come from a clock that is only set once a tick. */
const FILE_CLOCK_LAG_MS = 20;

/** It goes by the change time, which no tool can set back. */
export function wasWrittenSince(file: string, time: number): boolean {
  try {
    return statSync(file).ctimeMs >= time - FILE_CLOCK_LAG_MS;
  } catch {
    return false;
  }
}

const inHome = (name: string): string =>
  join(process.env.HOME ?? process.env.USERPROFILE ?? "", name);

const usersFile = (name: string): string =>
  join(process.env.XDG_CONFIG_HOME || inHome(".config"), "git", name);

function configFiles(repo: Repo): string[] {
  const { GIT_CONFIG_GLOBAL, GIT_CONFIG_SYSTEM } = process.env;
  return [
    join(repo.commonDir, "config"),
    join(repo.gitDir, "config.worktree"),
    ...(GIT_CONFIG_GLOBAL ? [GIT_CONFIG_GLOBAL] : [inHome(".gitconfig"), usersFile("config")]),
    GIT_CONFIG_SYSTEM ?? "/etc/gitconfig",
  ];
}

/** Git too goes on without a list or a config that it cannot read. */
export function textIfReadable(file: string): string {
  try {
    return readTextIfPresent(file) ?? "";
  } catch {
    return "";
  }
}

/** Whether git's config, or attributes from outside the work tree, were written since a time. */
export function wasReconfiguredSince(repo: Repo, time: number): boolean {
  return [
    ...configFiles(repo),
    join(repo.commonDir, "info/attributes"),
    usersFile("attributes"),
  ].some((file) => wasWrittenSince(file, time));
}

/** The ignore patterns from outside the work tree, the weakest first. */
export function outerIgnorePatterns(repo: Repo): string {
  // Reading the files spares most repositories a process.
  const mayBeSet =
    process.env.GIT_CONFIG_COUNT ||
    configFiles(repo).some((file) => /excludesfile|include/i.test(textIfReadable(file)));
  const named = mayBeSet
    ? tryGit(repo.root, ["config", "--path", "core.excludesFile"]).stdout.toString().trim()
    : "";
  return [
    named ? resolve(repo.root, named) : usersFile("ignore"),
    join(repo.commonDir, "info/exclude"),
  ]
    .map(textIfReadable)
    .join("\n");
}
