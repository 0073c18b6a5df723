import type { Reply, Stop } from "../../clients/events.ts";
import { GATES, STATIC_GATES } from "../../gates/index.ts";
import { describeFailure, Failure } from "../../model/failure.ts";
import type { Finding } from "../../model/finding.ts";
import type { Verdict } from "../../model/verdict.ts";
import { runGates } from "../../pipeline/index.ts";
import { feedback } from "../../report/feedback.ts";
import { listed, named, remarksOn } from "../../report/notice.ts";
import { count, plain } from "../../report/plain.ts";
import { timeSpent } from "../../report/time-spent.ts";
import { launcherOf } from "../../system/launcher.ts";
import type { Context } from "../context.ts";
import { NOT_YET, notice } from "../reply.ts";
import { policyOf } from "../session/policy.ts";
import { keepTurnOpen, type Session, saveSession } from "../session/record.ts";
import { type Turn, turnOf } from "../turn/change.ts";
import { noteCommittedSecrets, noteSecrets } from "../turn/exposed-secrets.ts";
import { endingOf, isBlocking } from "./ending.ts";
import { type CheckedTurn, finishTurn } from "./finish-turn.ts";

/** A client ends a hook that overruns without a word, so notyet stops well before. */
const SHARE_OF_TIMEOUT = 0.75;

function sendBack(context: Context, findings: Finding[]): Reply {
  const amount = count(findings.length, "finding");
  const opening = `${NOT_YET} Your change has ${amount} to deal with before you finish.`;
  return { block: feedback(opening, findings, launcherOf(context.repo)) };
}

async function conclude(context: Context<Stop>, checked: CheckedTurn): Promise<Reply> {
  const { session, turn, policy, verdict } = checked;
  const { isPlanning, lastMessage } = context.event;
  const stop = { findings: verdict.findings, digest: turn.digest, isPlanning, lastMessage };
  const { attempts, maxBlocks } = policy.config;
  const { mostBlocks = maxBlocks } = context.client.abilities;
  const ending = endingOf(session, stop, { attempts, maxBlocks: Math.min(maxBlocks, mostBlocks) });
  if (!("holding" in ending)) return finishTurn(context, checked, ending);
  saveSession(context.store, { ...session, ...ending.next });
  if (ending.kind === "blocked")
    return { ...notice(checked.timeSpent), ...sendBack(context, ending.holding) };
  return notice([
    "NOT VERIFIED. Plan mode is never held, so these wait for the next turn.",
    ...listed("Open", ending.holding.map(named)),
  ]);
}

/**
 * With no state the attempts cannot be counted, so the agent is sent back once and then let go,
 * with a word to the user.
 */
function withoutState(context: Context<Stop>, verdict: Verdict, error: Failure): Reply {
  const blocking = verdict.findings.filter(isBlocking);
  if (blocking.length > 0) keepTurnOpen(context.store, context.event.conversation);
  const told = notice([
    `NOT VERIFIED. ${plain(describeFailure(error))}`,
    ...listed("Open", blocking.map(named)),
    ...remarksOn(verdict),
  ]);
  const mayHold = blocking.length > 0 && context.event.isFirstOfTurn && !context.event.isPlanning;
  return mayHold ? { ...told, ...sendBack(context, blocking) } : told;
}

export async function verifyTurn(
  context: Context<Stop>,
  session: Session,
  found: Turn,
): Promise<Reply> {
  let turn = found;
  const { policy, notChecked } = await policyOf(session);
  const { client, event, repo, store } = context;
  // A subagent answers for its own files, and a plan changes none, so neither waits for the
  // project's commands.
  const gates = event.kind === "stop" && !event.isPlanning ? GATES : STATIC_GATES;
  const seconds = (await client.setUp()).stopTimeout((path) => session.gateFiles[path]);
  const deadline = Date.now() + seconds * 1000 * SHARE_OF_TIMEOUT;
  const verdict = await runGates(turn.change, policy, {
    repo,
    store,
    gates,
    notChecked,
    deadline,
    turnStart: session.baseline.takenAt,
    holdsToGoal: true,
    async retake() {
      const { digest } = turn;
      turn = turnOf(repo, store, session);
      return turn.digest === digest ? undefined : turn.change;
    },
  });
  try {
    noteSecrets(context, verdict.findings);
    const searchedCommits = await noteCommittedSecrets(context, session, turn, policy);
    return await conclude(context, {
      session: { ...session, searchedCommits },
      turn,
      verdict,
      policy,
      timeSpent: timeSpent(verdict, performance.now() / 1000),
    });
  } catch (error) {
    if (error instanceof Failure && error.kind === "write")
      return withoutState(context, verdict, error);
    throw error;
  }
}
