import { endGoal } from "../change/goal.ts";
import { isGone } from "../change/work-tree.ts";
import { HOOK_EVENTS } from "../config/hook-settings.ts";
import type { Policy } from "../config/policy.ts";
import { GATES, STATIC_GATES } from "../gates/index.ts";
import { whyUnproven } from "../model/app-run.ts";
import type { OpenFinding } from "../model/change.ts";
import { describeFailure, Failure } from "../model/failure.ts";
import type { Finding } from "../model/finding.ts";
import { REPORT } from "../model/layout.ts";
import type { Verdict } from "../model/verdict.ts";
import { runGates } from "../pipeline/index.ts";
import { feedback } from "../report/feedback.ts";
import { listed, named, remarksOn } from "../report/notice.ts";
import { count, plain } from "../report/plain.ts";
import { ignoredAmong } from "../system/git/queries.ts";
import { launcherOf } from "../system/launcher.ts";
import { decide, NO_ATTEMPTS } from "./attempts.ts";
import type { Context } from "./context.ts";
import { openFindingsOf } from "./open-findings.ts";
import { recordOpen } from "./record-open.ts";
import { notice, type Reply } from "./reply.ts";
import { noteCommittedSecrets, noteSecrets, rotationNotice } from "./rotation.ts";
import { keepTurnOpen, type Session, saveSession } from "./session.ts";
import { policyOf } from "./session-policy.ts";
import type { Turn } from "./turn-change.ts";

/** The client ends a hook that overruns without a word, so notyet stops well before. */
const DEADLINE_MS = HOOK_EVENTS.Stop.timeout * 1000 * 0.75;

const disclosureKey = ({ rule, identity }: Finding): string => `${rule} ${identity.code}`;
const isGoal = ({ rule }: Finding): boolean => rule === "goal-unmet";
const isBlocking = (finding: Finding): boolean => finding.severity === "block";

function sendBack(context: Context, findings: Finding[]): Reply {
  const opening = `notyet: not yet. Your change has ${count(findings.length, "finding")} to deal with before you finish.`;
  return { block: feedback(opening, findings, launcherOf(context.repo)) };
}

/**
 * Ignoring a file is the right fix for a build's output and a dodge for source, and only the user
 * can tell which this is.
 */
function newlyIgnored({ repo }: Context, { faultyFiles }: Session): string[] {
  const present = faultyFiles.filter((path) => !isGone(repo, path));
  return listed(
    "Blocked, then ignored by git, so no longer checked",
    ignoredAmong(repo, present).map(plain),
  );
}

async function finish(
  context: Context,
  session: Session,
  turn: Turn,
  verdict: Verdict,
  policy: Policy,
  ending?: { as: OpenFinding["as"]; cause: string },
): Promise<Reply> {
  const faultsOutside = turn.outsideWorkTree
    ? await (await import("./outside-work-tree.ts")).faultsOutsideWorkTree(
        context,
        turn.outsideWorkTree,
        turn.change,
        verdict,
        policy,
      )
    : [];
  const open = verdict.findings.filter(isBlocking);
  const left = ending ? open.map((finding) => ({ finding, as: ending.as })) : [];
  // An empty turn has looked at nothing but the goal.
  const unseen = turn.isEmpty
    ? openFindingsOf(context.store, session)
        .map(({ finding }) => finding)
        .filter((finding) => !isGoal(finding))
    : [];
  if (!turn.isEmpty || ending || verdict.metGoal)
    recordOpen(
      context,
      session,
      { ...verdict, handedOver: [...verdict.handedOver, ...unseen] },
      left,
    );
  if (verdict.metGoal) endGoal(context.store, "met");
  const rotation = rotationNotice(context, verdict);
  saveSession(context.store, {
    ...session,
    turnIsOpen: false,
    faultyFiles: [],
    attempts: ending ? session.attempts : NO_ATTEMPTS,
  });

  const sentences = [
    ...listed("Open", open.map(named)),
    ...listed("Gone from the work tree, but still there", faultsOutside),
    ...rotation,
    ...newlyIgnored(context, session),
    ...remarksOn(verdict),
  ];
  if (ending) return notice([`NOT VERIFIED. ${ending.cause}`, ...sentences, `Details: ${REPORT}`]);
  if (verdict.unchecked.length > 0) return notice(["NOT VERIFIED.", ...sentences]);
  // A command that stops at its first failure shows nothing of what comes after it.
  if (verdict.findings.some(({ isKnown }) => isKnown))
    return notice([
      "no new failure showed, but an old one stands and may hide others.",
      ...sentences,
    ]);
  const lack = whyUnproven(verdict.apps ?? []);
  if (lack) return notice([`the checks and the flows passed, but ${lack}.`, ...sentences]);
  if (faultsOutside.length > 0) return notice(["only the work tree is verified.", ...sentences]);
  return notice(
    sentences.length > 0
      ? [verdict.handedOver.length > 0 ? "this turn added no fault." : "verified.", ...sentences]
      : [],
  );
}

async function conclude(
  context: Context,
  session: Session,
  turn: Turn,
  verdict: Verdict,
  policy: Policy,
): Promise<Reply> {
  const { event, store } = context;
  const blocking = verdict.findings.filter(isBlocking);
  const untold = verdict.findings.filter(
    (finding) =>
      finding.severity === "disclose" && !session.disclosed.includes(disclosureKey(finding)),
  );
  const holding = [...blocking, ...untold];
  if (holding.length === 0) return finish(context, session, turn, verdict, policy);
  if (event.permission_mode === "plan") {
    saveSession(store, { ...session, turnIsOpen: true });
    return notice([
      "NOT VERIFIED. Plan mode is never held, so these wait for the next turn.",
      ...listed("Open", holding.map(named)),
    ]);
  }

  const open = blocking.reduce((sum, { weight }) => sum + (weight || 1), 0);
  const stage = ["commands", "runtime"].indexOf(blocking[0]?.gate ?? "") + 1;
  const stop = {
    open,
    stage,
    digest: turn.digest,
    lastMessage: event.last_assistant_message ?? "",
  };
  const decision = decide(session.attempts, stop, policy.config);
  const { attempts } = decision;
  if (decision.ending === "blocked") {
    saveSession(store, {
      ...session,
      turnIsOpen: true,
      attempts,
      faultyFiles: [
        ...new Set([
          ...session.faultyFiles,
          ...blocking
            .filter(({ secret, gate }) => !secret && gate === "security")
            .map(({ file }) => file),
        ]),
      ],
      disclosed: [...session.disclosed, ...untold.map(disclosureKey)],
    });
    return sendBack(context, holding);
  }
  if (blocking.length === 0) return finish(context, session, turn, verdict, policy);
  if (decision.ending === "handed-over" && blocking.some(isGoal))
    (await import("../gates/goal/index.ts")).restGoal(context);
  const cause =
    decision.ending === "handed-over"
      ? `Handed over to you after ${count(attempts.blocks, "block")}: ${decision.cause}.`
      : "The agent paused to ask you a question.";
  return finish(context, { ...session, attempts }, turn, verdict, policy, {
    as: decision.ending,
    cause,
  });
}

/**
 * With no state the attempts cannot be counted, so the agent is sent back once and then let go,
 * with a word to the user.
 */
function withoutState(context: Context, verdict: Verdict, error: Failure): Reply {
  const blocking = verdict.findings.filter(isBlocking);
  if (blocking.length > 0) keepTurnOpen(context.store, context.event.session_id);
  const told = notice([
    `NOT VERIFIED. ${plain(describeFailure(error))}`,
    ...listed("Open", blocking.map(named)),
    ...remarksOn(verdict),
  ]);
  const mayHold =
    blocking.length > 0 &&
    context.event.stop_hook_active === false &&
    context.event.permission_mode !== "plan";
  return mayHold ? { ...told, ...sendBack(context, blocking) } : told;
}

export async function verifyTurn(context: Context, session: Session, turn: Turn): Promise<Reply> {
  const { policy, notChecked } = await policyOf(session);
  const { event, repo, store } = context;
  // A subagent answers for its own files, and a plan changes none, so neither waits for the
  // project's commands.
  const gates =
    event.hook_event_name === "Stop" && event.permission_mode !== "plan" ? GATES : STATIC_GATES;
  const deadline = Date.now() + DEADLINE_MS;
  const verdict = await runGates(turn.change, policy, {
    repo,
    store,
    gates,
    notChecked,
    deadline,
    turnStart: session.baseline.takenAt,
    holdsToGoal: true,
  });
  try {
    noteSecrets(context, verdict.findings);
    const searchedCommits = await noteCommittedSecrets(context, session, turn, policy);
    return await conclude(context, { ...session, searchedCommits }, turn, verdict, policy);
  } catch (error) {
    if (error instanceof Failure && error.kind === "write")
      return withoutState(context, verdict, error);
    throw error;
  }
}
