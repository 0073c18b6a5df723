import type { Span } from "../../../../model/finding.ts";
import { splitAt, stepOf } from "./tokens.ts";

/** What each function in scope returns. */
export type Functions = Map<string, string[]>;

/** One `allow` or `.write`. */
export interface Allowance {
  service: string;
  place: string;
  writes: string[];
  condition: string[];
  functions: Functions;
  span: Span;
}

interface Judgement {
  /** Undefined where it depends on the request or the data. */
  holds: boolean | undefined;
  /** The comparisons of the clock on which it rests. */
  limits: string[];
}

export const WRITES = ["create", "update", "delete"];
/** Firebase's own limit on the depth of calls. */
const MOST_CALLS = 20;
const CLOCK = String.raw`(?:request\.time(?:\.toMillis\(\))?|now)`;
const MOMENT = String.raw`(?:timestamp\.(?:date|value)\([\d,]+\)|\d+)`;
const TIME_LIMIT = new RegExp(`^(?:${CLOCK}[<>]=?${MOMENT}|${MOMENT}[<>]=?${CLOCK})$`);
const LOGIN_TEST = /^(?:(?:request\.)?auth([=!])==?null|null([=!])==?(?:request\.)?auth)$/;

const plainly = (holds: boolean | undefined): Judgement => ({ holds, limits: [] });

function isBracketed(words: string[]): boolean {
  let depth = 0;
  const closing = words.findIndex((word) => {
    depth += stepOf(word);
    return depth === 0;
  });
  return words[0] === "(" && closing === words.length - 1;
}

function judgeComparison(text: string): Judgement {
  if (text === "true" || text === "false") return plainly(text === "true");
  if (TIME_LIMIT.test(text)) return { holds: true, limits: [text] };
  const login = LOGIN_TEST.exec(text);
  if (login) return plainly((login[1] ?? login[2]) === "=");
  return plainly(/^(\d+|true)===?\1$/.test(text) || undefined);
}

/** Whether a condition holds for every request that has no login. */
export function judge(words: string[], functions: Functions, calls = 0): Judgement {
  const inner = (part: string[]): Judgement => judge(part, functions, calls);
  if (splitAt(words, "?").length > 1) return plainly(undefined);
  for (const [operator, decisive] of [
    ["||", true],
    ["&&", false],
  ] as const) {
    const parts = splitAt(words, operator);
    if (parts.length === 1) continue;
    const all = parts.map(inner);
    const decided = all.find(({ holds }) => holds === decisive);
    if (decided) return decided;
    if (all.some(({ holds }) => holds === undefined)) return plainly(undefined);
    return { holds: !decisive, limits: all.flatMap(({ limits }) => limits) };
  }
  if (isBracketed(words)) return inner(words.slice(1, -1));
  const [first = "", ...rest] = words;
  if (first === "!") {
    const { holds, limits } = inner(rest);
    return limits.length > 0 ? { holds, limits } : plainly(holds === undefined ? holds : !holds);
  }
  const returned = isBracketed(rest) && calls < MOST_CALLS && functions.get(first);
  if (!returned) return judgeComparison(words.join(""));
  // No function may call itself, so one that does is not followed round.
  const others = new Map([...functions].filter(([name]) => name !== first));
  return judge(returned, others, calls + 1);
}
