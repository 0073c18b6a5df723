import { endGoal } from "../../change/goal.ts";
import { isGone } from "../../change/work-tree.ts";
import type { Reply } from "../../clients/events.ts";
import type { Policy } from "../../config/policy.ts";
import { ALL_GATES } from "../../gates/index.ts";
import { whyUnproven } from "../../model/app-run.ts";
import type { Finding } from "../../model/finding.ts";
import { REPORT } from "../../model/layout.ts";
import type { Verdict } from "../../model/verdict.ts";
import { listed, named, remarksOn } from "../../report/notice.ts";
import { plain } from "../../report/plain.ts";
import { ignoredAmong } from "../../system/git/queries.ts";
import type { Context } from "../context.ts";
import { notice } from "../reply.ts";
import { type Session, saveSession } from "../session/record.ts";
import type { Turn } from "../turn/change.ts";
import { rotationNotice } from "../turn/exposed-secrets.ts";
import { openFindingsOf } from "../turn/open-findings.ts";
import { type Finished, isBlocking } from "./ending.ts";
import { recordOpen } from "./record-open.ts";

export interface CheckedTurn {
  session: Session;
  turn: Turn;
  policy: Policy;
  verdict: Verdict;
  /** What the user is told of a slow stop. */
  timeSpent: string[];
}

const isCheckedWithNoChange = ({ rule }: Finding): boolean =>
  ALL_GATES.some(({ rulesWithNoChange }) => rulesWithNoChange?.includes(rule));

/**
 * Ignoring a file is the right fix for a build's output and a dodge for source, and only the user
 * can tell which this is.
 */
function newlyIgnored({ repo }: Context, { faultyFiles }: Session): string[] {
  const present = faultyFiles.filter((path) => !isGone(repo, path));
  const ignored = ignoredAmong(repo, present).map(plain);
  return listed("Blocked, then ignored by git, so no longer checked", ignored);
}

async function faultsOutside(context: Context, checked: CheckedTurn): Promise<string[]> {
  const { turn, verdict, policy } = checked;
  if (!turn.outsideWorkTree) return [];
  const { faultsOutsideWorkTree } = await import("./outside-work-tree.ts");
  return faultsOutsideWorkTree(context, turn.outsideWorkTree, turn.change, verdict, policy);
}

function updateOpenFindings(context: Context, checked: CheckedTurn, { kind }: Finished): void {
  const { session, turn, verdict } = checked;
  if (turn.isEmpty && kind === "passed" && !verdict.metGoal) return;
  const blocking = verdict.findings.filter(isBlocking);
  const left = kind === "passed" ? [] : blocking.map((finding) => ({ finding, as: kind }));
  // An empty turn has looked at nothing but the goal.
  const earlier = turn.isEmpty ? openFindingsOf(context.store, session) : [];
  const unseen = earlier
    .map(({ finding }) => finding)
    .filter((finding) => !isCheckedWithNoChange(finding));
  recordOpen(context, session, [...verdict.handedOver, ...unseen], left);
}

/** Why a turn with nothing open is still less than verified, if it is. */
function reservation(verdict: Verdict, hasFaultsOutside: boolean): string | undefined {
  if (verdict.unchecked.length > 0) return "NOT VERIFIED.";
  // A command that stops at its first failure shows nothing of what comes after it.
  if (verdict.findings.some(({ isKnown }) => isKnown))
    return "no new failure showed, but an old one stands and may hide others.";
  const lack = whyUnproven(verdict.apps ?? []);
  if (lack) return `the checks and the flows passed, but ${lack}.`;
  if (verdict.caveat) return `${plain(verdict.caveat).replace(/\.$/, "")}.`;
  if (hasFaultsOutside) return "only the work tree is verified.";
  return verdict.notAnalysed?.length
    ? "the checks passed, but not all code was analysed."
    : undefined;
}

/** Lets the agent go, records what is left, and tells the user. */
export async function finishTurn(
  context: Context,
  checked: CheckedTurn,
  ending: Finished,
): Promise<Reply> {
  const { session, verdict } = checked;
  const blocking = verdict.findings.filter(isBlocking);
  if (ending.kind === "handed-over")
    for (const gate of ALL_GATES) await gate.afterHandOver?.(blocking, context);
  const outside = await faultsOutside(context, checked);
  updateOpenFindings(context, checked, ending);
  if (verdict.metGoal) endGoal(context.store, "met");
  const rotation = rotationNotice(context, verdict);
  saveSession(context.store, { ...session, ...ending.next });

  const sentences = [
    ...listed("Open", blocking.map(named)),
    ...listed("Gone from the work tree, but still there", outside),
    ...rotation,
    ...newlyIgnored(context, session),
    ...remarksOn(verdict),
    ...checked.timeSpent,
  ];
  if (ending.kind !== "passed")
    return notice([`NOT VERIFIED. ${ending.cause}`, ...sentences, `Details: ${REPORT}`]);
  const doubt = reservation(verdict, outside.length > 0);
  if (doubt) return notice([doubt, ...sentences]);
  if (sentences.length === 0) return {};
  const headline = verdict.handedOver.length > 0 ? "this turn added no fault." : "verified.";
  return notice([headline, ...sentences]);
}
