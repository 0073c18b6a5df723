import { createContext, runInContext } from "node:vm";
import { once } from "../model/maps.ts";

const LIMIT_MS = 1000;
const REPEATS_GROUP = /\)[*+{]/;

const sandbox = once(() => createContext({}));

/**
 * Tests one of the user's patterns. One that backtracks without end is failing to match, and is cut
 * short.
 */
export function matchesInTime(source: string, text: string): boolean {
  const pattern = new RegExp(source);
  if (!REPEATS_GROUP.test(source)) return pattern.test(text);
  try {
    return (
      runInContext("pattern.test(text)", Object.assign(sandbox(), { pattern, text }), {
        timeout: LIMIT_MS,
      }) === true
    );
  } catch {
    return false;
  }
}
