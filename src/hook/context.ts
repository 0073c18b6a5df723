import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { LAUNCHER, WINDOWS_BINARY } from "../model/layout.ts";
import { enclosingRepo, findRepo, type Repo } from "../system/repo.ts";
import { Store } from "../system/store.ts";
import type { HookEvent } from "./event.ts";
import { sessionRecord } from "./session.ts";

export interface Context {
  event: HookEvent;
  repo: Repo;
  store: Store;
}

/** The tree that the agent is in. After a `cd` into a submodule or a nested clone, that is still the one round it. */
function repoOf(event: HookEvent): Repo {
  let cwd = event.cwd;
  // The agent may have deleted the folder that it stood in.
  while (!existsSync(cwd) && dirname(cwd) !== cwd) cwd = dirname(cwd);
  const innermost = findRepo(cwd);
  if (innermost.gitDir !== innermost.commonDir) return innermost;
  for (let repo: Repo | undefined = innermost; repo; repo = enclosingRepo(repo)) {
    if (new Store(repo.gitDir).has(sessionRecord(event.session_id)) || existsSync(join(repo.root, LAUNCHER))) return repo;
  }
  return innermost;
}

export function contextOf(event: HookEvent): Context {
  const repo = repoOf(event);
  return { event, repo, store: new Store(repo.gitDir) };
}

/** The path by which the agent can run notyet, which is not on its PATH. */
export function launcherOf(repo: Repo): string {
  const name = process.platform === "win32" ? WINDOWS_BINARY : LAUNCHER;
  const candidates = [repo.root, dirname(repo.commonDir)].map((root) => join(root, name));
  return candidates.find((path) => existsSync(path)) ?? (candidates[0] as string);
}
