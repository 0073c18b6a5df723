import { hasGoal } from "../change/goal.ts";
import { resolveCommit } from "../system/git/queries.ts";
import { NO_ATTEMPTS } from "./attempts.ts";
import type { Context } from "./context.ts";
import type { Reply } from "./reply.ts";
import {
  Session,
  SIGHTINGS,
  saveSession,
  sessionRecord,
  sessionUnderWay,
  wasKeptOpen,
} from "./session.ts";
import { type Turn, turnOf } from "./turn-change.ts";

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

async function checkTurn(context: Context): Promise<Reply> {
  const { event, repo, store } = context;
  const { session: stored, isStored } = sessionUnderWay(repo, store, event.session_id);
  const { session, turn } = recoverableTurn(context, stored);
  const hasPast =
    turn.history.own.length + session.faultyFiles.length > 0 ||
    session.recovered ||
    turn.outsideWorkTree;
  const isIdle = turn.isEmpty && !hasPast && store.list(SIGHTINGS).length === 0 && !hasGoal(store);
  if (!isIdle) return (await import("./verify-turn.ts")).verifyTurn(context, session, turn);
  if (session.turnIsOpen || !isStored || wasKeptOpen(store, session.id))
    saveSession(store, { ...session, turnIsOpen: false, attempts: NO_ATTEMPTS });
  return {};
}

export async function onStop(context: Context): Promise<Reply> {
  // A subagent's files are half written, and its end brings another stop.
  const isWaiting = context.event.background_tasks?.some(
    ({ type, status }) => type === "subagent" && status === "running",
  );
  return isWaiting ? {} : checkTurn(context);
}

export async function onSubagentStop(context: Context): Promise<Reply> {
  const { event, repo } = context;
  const isCompaction = !event.agent_type;
  if (isCompaction || repo.gitDir === repo.commonDir) return {};
  // A conversation that was prompted in this worktree shares it with its subagents, and its own
  // stop checks it.
  return context.store.readIfSound(sessionRecord(event.session_id), Session)?.isPrompted
    ? {}
    : checkTurn(context);
}
