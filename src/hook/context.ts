import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Client } from "../clients/contract.ts";
import type { HookEvent } from "../clients/events.ts";
import { LAUNCHER } from "../model/layout.ts";
import { enclosingRepo, findRepoQuickly, type Repo } from "../system/git/repo.ts";
import { Store } from "../system/storage/store.ts";
import { sessionRecord } from "./session/record.ts";

export interface Context<Event extends HookEvent = HookEvent> {
  client: Client;
  event: Event;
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
      new Store(repo.gitDir).has(sessionRecord(event.conversation)) ||
      existsSync(join(repo.root, LAUNCHER))
    )
      return repo;
  }
  return innermost;
}

export function contextOf<Event extends HookEvent>(client: Client, event: Event): Context<Event> {
  const repo = repoOf(event);
  return { client, event, repo, store: new Store(repo.gitDir) };
}
