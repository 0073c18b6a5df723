import { hasGoal } from "../../change/goal.ts";
import type { Reply, Stop } from "../../clients/events.ts";
import { resolveCommit } from "../../system/git/queries.ts";
import type { Context } from "../context.ts";
import { NO_ATTEMPTS } from "../session/attempts.ts";
import {
  Session,
  SIGHTINGS,
  saveSession,
  sessionRecord,
  sessionUnderWay,
  wasKeptOpen,
} from "../session/record.ts";
import { type Turn, turnOf } from "../turn/change.ts";

/**
 * Git may have pruned the baseline's commit. HEAD then stands in for it, or the turn could never
 * end.
 */
function recoverableTurn(
  { repo, store }: Context,
  session: Session,
): { session: Session; turn: Turn } {
  try {
    return { session, turn: turnOf(repo, store, session) };
  } catch (error) {
    const { baseline } = session;
    if (!baseline.commit || resolveCommit(repo, baseline.commit)) throw error;
    const recovered = {
      ...session,
      baseline: { ...baseline, commit: resolveCommit(repo, "HEAD") },
      recovered: true,
    };
    return { session: recovered, turn: turnOf(repo, store, recovered) };
  }
}

async function checkTurn(context: Context<Stop>, status?: Promise<void>): Promise<Reply> {
  const { event, repo, store } = context;
  const { session: stored, isStored } = sessionUnderWay(repo, store, event.conversation);
  await status;
  const { session, turn } = recoverableTurn(context, stored);
  const hasPast =
    turn.history.own.length + session.faultyFiles.length > 0 ||
    session.recovered ||
    turn.change.hidden ||
    turn.outsideWorkTree;
  const isIdle = turn.isEmpty && !hasPast && store.list(SIGHTINGS).length === 0 && !hasGoal(store);
  if (!isIdle) return (await import("../stop/verify-turn.ts")).verifyTurn(context, session, turn);
  if (session.turnIsOpen || !isStored || wasKeptOpen(store, session.id))
    saveSession(store, { ...session, turnIsOpen: false, attempts: NO_ATTEMPTS });
  return {};
}

/** `status` settles when git has told what the turn will ask of it first. */
export async function onStop(context: Context<Stop>, status?: Promise<void>): Promise<Reply> {
  // A subagent's files are half written, and its end brings another stop.
  return context.event.hasRunningSubagent ? {} : checkTurn(context, status);
}

export async function onSubagentStop(context: Context<Stop>): Promise<Reply> {
  const { event, repo } = context;
  if (event.isHousekeeping || repo.gitDir === repo.commonDir) return {};
  // A conversation that was prompted in this worktree shares it with its subagents, and its own
  // stop checks it.
  return context.store.readIfSound(sessionRecord(event.conversation), Session)?.isPrompted
    ? {}
    : checkTurn(context);
}
