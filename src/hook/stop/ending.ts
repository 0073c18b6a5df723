import type { Stop } from "../../clients/events.ts";
import { FILE_GATES, stageNumberOf } from "../../gates/index.ts";
import type { Finding } from "../../model/finding.ts";
import { count } from "../../report/plain.ts";
import { type Attempts, decide, type Limits, NO_ATTEMPTS } from "../session/attempts.ts";
import type { Session } from "../session/record.ts";

/** The part of a session that a stop changes. */
export type Progress = Pick<Session, "turnIsOpen" | "attempts" | "disclosed" | "faultyFiles">;

export interface StopFacts extends Pick<Stop, "isPlanning" | "lastMessage"> {
  findings: Finding[];
  /** Of the turn's files, to tell whether the agent has changed any since the last block. */
  digest: string;
}

/** The agent is sent back, or would have been if it were not planning. The turn stays open. */
export interface Unfinished {
  kind: "blocked" | "postponed";
  next: Progress;
  holding: Finding[];
}

export type Finished =
  | { kind: "passed"; next: Progress }
  | { kind: "paused" | "handed-over"; next: Progress; cause: string };

export type Ending = Unfinished | Finished;

export const isBlocking = ({ severity }: Finding): boolean => severity === "block";
const disclosureKey = ({ rule, identity }: Finding): string => `${rule} ${identity.code}`;

function faultyFilesOf(blocking: Finding[]): string[] {
  const faults = blocking.filter(({ secret, gate }) => !secret && FILE_GATES.includes(gate));
  return faults.map(({ file }) => file);
}

/** How a stop ends, and what the session remembers of it. It reads and writes nothing. */
export function endingOf(progress: Progress, stop: StopFacts, limits: Limits): Ending {
  const { disclosed, faultyFiles } = progress;
  const closed = (attempts: Attempts): Progress => ({
    turnIsOpen: false,
    attempts,
    disclosed,
    faultyFiles: [],
  });
  const blocking = stop.findings.filter(isBlocking);
  const undisclosed = stop.findings.filter(
    (finding) => finding.severity === "disclose" && !disclosed.includes(disclosureKey(finding)),
  );
  const holding = [...blocking, ...undisclosed];
  if (holding.length === 0) return { kind: "passed", next: closed(NO_ATTEMPTS) };
  if (stop.isPlanning)
    return { kind: "postponed", next: { ...progress, turnIsOpen: true }, holding };

  const attempt = {
    open: blocking.reduce((sum, { weight }) => sum + (weight || 1), 0),
    stage: stageNumberOf(blocking[0]?.gate),
    digest: stop.digest,
    lastMessage: stop.lastMessage,
  };
  const decision = decide(progress.attempts, attempt, limits);
  const { attempts } = decision;
  if (decision.ending === "blocked") {
    const next = {
      turnIsOpen: true,
      attempts,
      disclosed: [...disclosed, ...undisclosed.map(disclosureKey)],
      faultyFiles: [...new Set([...faultyFiles, ...faultyFilesOf(blocking)])],
    };
    return { kind: "blocked", next, holding };
  }
  if (blocking.length === 0) return { kind: "passed", next: closed(NO_ATTEMPTS) };
  const cause =
    decision.ending === "handed-over"
      ? `Handed over to you after ${count(attempts.blocks, "block")}: ${decision.cause}.`
      : "The agent paused to ask you a question.";
  return { kind: decision.ending, next: closed(attempts), cause };
}
