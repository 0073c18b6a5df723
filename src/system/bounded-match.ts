import { Script } from "node:vm";

const LIMIT_MS = 1000;
const REPEATS_GROUP = /\)[*+{]/;

/** Tests one of the user's patterns. One that backtracks without end is failing to match, and is cut short. */
export function matchesInTime(source: string, text: string): boolean {
  if (!REPEATS_GROUP.test(source)) return new RegExp(source).test(text);
  try {
    const test = new Script(`new RegExp(${JSON.stringify(source)}).test(${JSON.stringify(text)})`);
    return test.runInThisContext({ timeout: LIMIT_MS }) === true;
  } catch {
    return false;
  }
}
