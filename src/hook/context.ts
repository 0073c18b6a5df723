import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { LAUNCHER } from "../model/layout.ts";
import { enclosingRepo, findRepoQuickly, type Repo } from "../system/git/repo.ts";
import { Store } from "../system/storage/store.ts";
import type { HookEvent } from "./event.ts";
import { sessionRecord } from "./session.ts";

export interface Context {
  event: HookEvent;
  repo: Repo;
  store: Store;
}

/**
 * The tree that the agent is in. After a `cd` into a submodule or a nested clone, that is still the
 * one round it.
 */
function repoOf(event: HookEvent): Repo {
  let cwd = event.cwd;
  // The agent may have deleted the folder that it stood in.
  while (!existsSync(cwd) && dirname(cwd) !== cwd) cwd = dirname(cwd);
  const innermost = findRepoQuickly(cwd);
  if (innermost.gitDir !== innermost.commonDir) return innermost;
  for (let repo: Repo | undefined = innermost; repo; repo = enclosingRepo(repo)) {
    if (
      new Store(repo.gitDir).has(sessionRecord(event.session_id)) ||
      existsSync(join(repo.root, LAUNCHER))
    )
      return repo;
  }
  return innermost;
}

export function contextOf(event: HookEvent): Context {
  const repo = repoOf(event);
  return { event, repo, store: new Store(repo.gitDir) };
}
