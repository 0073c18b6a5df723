import { existsSync, lstatSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import * as scopes from "../change/scopes.ts";
import { CLIENTS } from "../clients/index.ts";
import { type Policy, ruleFoldersOf } from "../config/policy.ts";
import { policyOf } from "../hook/session/policy.ts";
import { allSessions, sessionRecord, sessionUnderWay } from "../hook/session/record.ts";
import { turnOf } from "../hook/turn/change.ts";
import type { Change } from "../model/change.ts";
import { Failure } from "../model/failure.ts";
import type { Unchecked } from "../model/finding.ts";
import { isInside } from "../model/layout.ts";
import { pathInRepo, type Repo } from "../system/git/repo.ts";
import { wasWrittenSince } from "../system/git/settings.ts";
import { Store } from "../system/storage/store.ts";
import { committedPolicy, workingPolicy } from "./policies.ts";

export interface ScopeFlags {
  turn?: boolean;
  base?: string;
  staged?: boolean;
  all?: boolean;
  file?: string[];
}

export interface Scope {
  change: Change;
  policy: Policy;
  notChecked: Unchecked[];
  /** When the turn began, for the scope that is one. */
  turnStart?: number;
}

function repoPath(repo: Repo, given: string): string {
  const absolute = resolve(given);
  // A link is a file of the repository wherever it leads.
  const isLink = lstatSync(absolute, { throwIfNoEntry: false })?.isSymbolicLink();
  const folder = isLink ? pathInRepo(repo, realpathSync(dirname(absolute))) : undefined;
  const path =
    folder === undefined
      ? pathInRepo(repo, absolute)
      : [folder, basename(absolute)].filter(Boolean).join("/");
  if (path === undefined) throw new Failure("usage", `${given} is outside the repository`);
  return path;
}

async function turnScope(repo: Repo): Promise<Scope> {
  const store = new Store(repo.gitDir);
  // The client names the conversation to the agent's shell. A person at a terminal means the one
  // that is being held, or the latest.
  const named = CLIENTS.map((client) => client.conversationOfShell(process.env)).find(Boolean);
  const sessions = allSessions(store);
  const open = sessions.filter(({ turnIsOpen }) => turnIsOpen);
  const latest = open.find(({ attempts }) => attempts.blocks > 0) ?? open[0] ?? sessions[0];
  const id = named && (store.has(sessionRecord(named)) || !latest) ? named : (latest?.id ?? "");
  const { session } = sessionUnderWay(repo, store, id);
  return {
    change: turnOf(repo, store, session).change,
    ...(await policyOf(session)),
    turnStart: session.baseline.takenAt,
  };
}

function filesScope(repo: Repo, files: string[]): Change {
  const missing = files.find(
    (file) => lstatSync(file, { throwIfNoEntry: false })?.isDirectory() ?? true,
  );
  if (missing !== undefined) throw new Failure("usage", `--file ${missing} is not a file`);
  return scopes.workTreeChange(repo, [...new Set(files.map((file) => repoPath(repo, file)))], []);
}

async function wholeScope(repo: Repo, flags: ScopeFlags): Promise<Scope> {
  const chosen = (["turn", "base", "staged", "all", "file"] as const).filter(
    (name) => flags[name] !== undefined,
  );
  if (chosen.length > 1)
    throw new Failure(
      "usage",
      `--${chosen[0]} and --${chosen[1]} are different scopes; choose one`,
    );
  if (flags.turn) return turnScope(repo);
  const base = flags.base === undefined ? undefined : scopes.mergeBaseWith(repo, flags.base);
  const policy = await (base ? committedPolicy(repo, base) : workingPolicy(repo));
  const scoped = (change: Change): Scope => ({
    change: scopes.withGateFileEdits(change, ruleFoldersOf(policy.config)),
    policy,
    notChecked: [],
  });
  if (base) return scoped(scopes.changeSince(repo, base));
  if (flags.staged) return scoped(scopes.stagedChange(repo));
  if (flags.all) return scoped(scopes.wholeRepo(repo));
  if (flags.file) return scoped(filesScope(repo, flags.file));
  const change = scopes.uncommittedChange(repo);
  const isCi = !["", "0", "false"].includes(process.env.CI ?? "");
  if (isCi && change.paths.length === 0)
    throw new Failure("empty-scope", "nothing differs from HEAD, so there is nothing to check");
  return scoped(change);
}

export function narrowed(repo: Repo, change: Change, given: string[]): Change {
  const folders = given.map((path) => repoPath(repo, path));
  const unknown = folders.findIndex(
    (folder) =>
      !existsSync(join(repo.root, folder)) && !change.paths.some((path) => isInside(path, folder)),
  );
  if (unknown >= 0) throw new Failure("usage", `${given[unknown]} does not exist`);
  const isWanted = (path: string): boolean => folders.some((folder) => isInside(path, folder));
  const { hidden } = change;
  return {
    ...change,
    paths: change.paths.filter(isWanted),
    covers: isWanted,
    allPaths: change.paths,
    // Old code may have moved in from a file that is not being looked at.
    donors: () =>
      change.paths.filter((path) => !isWanted(path) && change.read(path).kind === "absent"),
    hidden: hidden && ((isExempt) => hidden((path) => isExempt(path) || !isWanted(path))),
    gateFileEdits: change.gateFileEdits.filter(({ path }) => isWanted(path)),
    leftOpen: change.leftOpen.filter(({ finding }) => isWanted(finding.file)),
  };
}

/** Gives the scope's change anew whenever a file has joined it, or one of its files has changed. */
export function retaker(
  repo: Repo,
  flags: ScopeFlags,
  paths: string[],
  first: Change,
): () => Promise<Change | undefined> {
  let known = first;
  let takenAt = Date.now();
  return async () => {
    // No command writes to the index, and a scope that has become empty is no failure.
    if (flags.staged) return undefined;
    const since = takenAt;
    takenAt = Date.now();
    const scope = await scopeOf(repo, flags, paths).catch((error) => {
      if (error instanceof Failure && error.kind === "empty-scope") return undefined;
      throw error;
    });
    if (!scope) return undefined;
    const { change } = scope;
    const isSame =
      !change.hidden &&
      change.paths.join("\0") === known.paths.join("\0") &&
      !change.paths.some((path) => wasWrittenSince(join(repo.root, path), since));
    known = change;
    return isSame ? undefined : change;
  };
}

export async function scopeOf(repo: Repo, flags: ScopeFlags, paths: string[]): Promise<Scope> {
  const scope = await wholeScope(repo, flags);
  return paths.length > 0 ? { ...scope, change: narrowed(repo, scope.change, paths) } : scope;
}
