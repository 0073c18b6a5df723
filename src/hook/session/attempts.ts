import * as v from "valibot";

/** The blocks of one turn so far. */
export const Attempts = v.object({
  blocks: v.number(),
  /** Blocks in a row after which no fewer failures were open. */
  stalls: v.number(),
  /** The open failures and the state of the files at the last block. */
  open: v.number(),
  digest: v.string(),
  /** How many gates lay before the one that blocked. */
  stage: v.optional(v.number()),
});
export type Attempts = v.InferOutput<typeof Attempts>;

export const NO_ATTEMPTS: Attempts = { blocks: 0, stalls: 0, open: 0, digest: "" };

export interface Limits {
  attempts: number;
  maxBlocks: number;
}

export interface Attempt {
  open: number;
  stage?: number;
  digest: string;
  lastMessage: string;
}

export type Decision =
  | { ending: "blocked" | "paused"; attempts: Attempts }
  | { ending: "handed-over"; attempts: Attempts; cause: string };

/**
 * True when the message ends on a question, perhaps followed by a list of choices or one closing
 * remark.
 */
export function asksQuestion(message: string): boolean {
  const prose = message.replace(/```[\s\S]*?```|`[^`\n]*`|\bhttps?:\S+/g, "").trim();
  const paragraphs = prose
    .split(/\n\s*\n/)
    .filter((paragraph) => !/^\s*(?:[-*•]|\(?\w[.)])\s/.test(paragraph) || paragraph.includes("?"));
  return /[?？؟][*_"'”)]*(?:\s|$)/.test(paragraphs.slice(-2).join("\n"));
}

/** What becomes of a stop at which failures are open. */
export function decide(previous: Attempts, stop: Attempt, limits: Limits): Decision {
  const wasBlocked = previous.blocks > 0;
  if (wasBlocked && stop.digest === previous.digest && asksQuestion(stop.lastMessage))
    return { ending: "paused", attempts: previous };
  const further = (stop.stage ?? 0) - (previous.stage ?? 0);
  const hasProgressed = further > 0 || (further === 0 && stop.open < previous.open);
  const stalls = wasBlocked && !hasProgressed ? previous.stalls + 1 : 0;
  const attempts = {
    blocks: previous.blocks,
    stalls,
    open: stop.open,
    digest: stop.digest,
    stage: stop.stage,
  };
  if (stalls >= limits.attempts)
    return { ending: "handed-over", attempts, cause: `${stalls} in a row brought no progress` };
  if (previous.blocks >= limits.maxBlocks)
    return { ending: "handed-over", attempts, cause: "that is the limit for one turn" };
  return { ending: "blocked", attempts: { ...attempts, blocks: previous.blocks + 1 } };
}
