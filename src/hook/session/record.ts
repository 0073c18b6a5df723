import * as v from "valibot";
import { Baseline, baselineAtHead, baselineAtTime } from "../../change/baseline.ts";
import { committedGateFiles, type GateFiles, workingGateFiles } from "../../change/gate-files.ts";
import type { Config } from "../../config/schema.ts";
import { digest } from "../../system/digest.ts";
import type { Repo } from "../../system/git/repo.ts";
import { DAMAGED, Store } from "../../system/storage/store.ts";
import { extensibleObject } from "../../system/storage/unknown-fields.ts";
import { Attempts, NO_ATTEMPTS } from "./attempts.ts";

const Files = v.record(v.string(), v.string());

/** How things stood when a turn began. */
export const Start = v.object({
  baseline: Baseline,
  /** notyet's own files at the user's last prompt, against which the agent's edits show. */
  gateFiles: Files,
  ruleDirs: v.array(v.string()),
  /** The condition of the goal at that prompt. */
  goal: v.optional(v.string()),
  /** The files that spell the policy in force, where they are not `gateFiles`. */
  policyFiles: v.optional(Files),
  /** One of those files holds a secret, so the record is sealed. */
  holdsSecret: v.optional(v.boolean()),
  /** Why the user's config is not the policy in force. */
  policyError: v.optional(v.string()),
  /** The config as this build parsed it, which spares most hooks the YAML parser. */
  parsed: v.optional(
    v.object({
      build: v.string(),
      config: v.custom<Config>((value) => typeof value === "object" && value !== null),
    }),
  ),
});
export type Start = v.InferOutput<typeof Start>;

export const Session = extensibleObject({
  ...Start.entries,
  id: v.string(),
  /** Open from a prompt until a stop lets the agent go. */
  turnIsOpen: v.boolean(),
  /** The user's prompts arrive in this worktree, so it is not a subagent's own. */
  isPrompted: v.optional(v.boolean()),
  attempts: Attempts,
  /** The disclosures that have blocked once in this turn. */
  disclosed: v.array(v.string()),
  /** The files in which a stop of this turn blocked on more than a secret. */
  faultyFiles: v.array(v.string()),
  /** The turn's commits that were searched for secrets. */
  searchedCommits: v.array(v.string()),
  /** The turn's real baseline was lost, with a damaged record or a pruned commit. */
  recovered: v.optional(v.boolean()),
});
export type Session = v.InferOutput<typeof Session>;

export const Uninstall = v.object({ at: v.number(), told: v.boolean() });

export const SESSIONS = "sessions";
export const SIGHTINGS = "secrets";
export const INIT_RECORD = "init.json";
export const UNINSTALL_RECORD = "uninstall.json";
/**
 * How long after `init` a conversation that notyet has never seen is taken to be the one that ran
 * it.
 */
const ADOPTION_MS = 24 * 3600_000;

/** Rough on purpose: it runs at every prompt, and a false match only seals the record. */
const MAY_BE_SECRET = /(?=[a-z]*\d)[a-z\d]{16}|(?:key|token|secret|password)=|:\/\/\S+:\S+@/i;

export const sessionRecord = (id: string): string => `${SESSIONS}/${digest(id)}.json`;

export function newSession(id: string, start: Start, turnIsOpen: boolean): Session {
  return {
    ...start,
    id,
    turnIsOpen,
    attempts: NO_ATTEMPTS,
    disclosed: [],
    faultyFiles: [],
    searchedCommits: [],
  };
}

export function saveSession(store: Store, session: Session): void {
  store.write(sessionRecord(session.id), session, session.holdsSecret);
  store.remove(openMark(session.id));
}

const openMark = (id: string): string => `open-${digest(id)}`;

/**
 * For a turn whose record cannot be written. Without this the next prompt would take its faults
 * into a new baseline.
 */
export const keepTurnOpen = (store: Store, id: string): void => store.markIfAble(openMark(id));
export const wasKeptOpen = (store: Store, id: string): boolean => store.has(openMark(id));

export function allSessions(store: Store): Session[] {
  return store.list(SESSIONS).flatMap(({ name }) => store.readIfSound(name, Session) ?? []);
}

export function policyFilesOf(start: Start): GateFiles {
  return start.policyFiles ?? start.gateFiles;
}

/** The same conversation in the main worktree, when this is a linked one. */
export function parentSession(repo: Repo, id: string): Session | undefined {
  return repo.commonDir === repo.gitDir
    ? undefined
    : new Store(repo.commonDir).readIfSound(sessionRecord(id), Session);
}

function unrecordedStart(repo: Repo, store: Store, id: string): Start {
  const installed = store.readIfSound(INIT_RECORD, Start);
  if (installed && Date.now() - installed.baseline.takenAt < ADOPTION_MS) return installed;
  const parent = parentSession(repo, id);
  const baseline = parent ? baselineAtTime(repo, parent.baseline.takenAt) : baselineAtHead(repo);
  // Finding the folders of the rules would take the YAML parser, so here they are known only from
  // the conversation or from `init`.
  const ruleDirs = (parent ?? installed)?.ruleDirs ?? [];
  // Files that git does not track have no earlier version to go by.
  const gateFiles = {
    ...workingGateFiles(repo, ruleDirs),
    ...committedGateFiles(repo, baseline.commit, ruleDirs),
  };
  // A rough test, which spares an idle stop the search for secrets.
  const holdsSecret = parent?.holdsSecret || MAY_BE_SECRET.test(JSON.stringify(gateFiles));
  return {
    baseline,
    gateFiles,
    ruleDirs,
    policyFiles: parent && policyFilesOf(parent),
    holdsSecret,
  };
}

/** The conversation's record, or the best stand-in for one. `isStored` is false for a stand-in. */
export function sessionUnderWay(
  repo: Repo,
  store: Store,
  id: string,
): { session: Session; isStored: boolean } {
  const stored = store.read(sessionRecord(id), Session);
  if (stored && stored !== DAMAGED) return { session: stored, isStored: true };
  return {
    session: {
      ...newSession(id, unrecordedStart(repo, store, id), true),
      recovered: stored === DAMAGED,
    },
    isStored: false,
  };
}
