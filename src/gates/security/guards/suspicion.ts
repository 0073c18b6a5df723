import { FOR_MEMBERS, GUARD_LIKE, OPTS_OUT } from "./words.ts";

export const MIDDLEWARE_FILE = /(?:^|\/)(?:middleware|proxy|hooks\.server)\.[jt]s$/;
const COMMENT = /(?<![^\s{(,])\/\*[\s\S]*?\*\/|^[ \t]*(?:\/\/|#).*|[ \t](?:\/\/|#) .*/gm;
const GUARDS_WHAT_FOLLOWS = /\.[uU]se\(|^<\/?[A-Z]/;
const ROUTE_LINE = /\bpath\s*[=:]|\.(?:use|route|include_router)\(/;

const linesOf = (text: string): string[] =>
  text
    .replace(COMMENT, "")
    .split("\n")
    .filter((line) => line.trim());

/** A decorator is told from its copies by the line that follows it. */
const keysOf = (lines: string[]): string[] =>
  lines.map((line, at) => line.trim() + (/^\s*@/.test(line) ? lines[at + 1]?.trim() : ""));

function missingFrom(after: string[], before: string[]): string[] {
  const counts = new Map<string, number>();
  for (const line of after) counts.set(line, (counts.get(line) ?? 0) + 1);
  return before.filter((line) => {
    const left = counts.get(line) ?? 0;
    counts.set(line, left - 1);
    return left <= 0;
  });
}

function isOvertaken(guard: string, before: string[], after: string[]): boolean {
  const [was, is] = [before.indexOf(guard), after.indexOf(guard)];
  const earlier = new Set(before.slice(0, was));
  const later = new Set(before.slice(was + 1));
  return after.slice(0, is).some((line) => later.has(line) && !earlier.has(line));
}

/** Whether an edit may have taken a guard away, judged by its text alone. */
export function mayLoseGuard(path: string, was: string, is: string, guards: string[]): boolean {
  if (was === is || was === "") return false;
  if (MIDDLEWARE_FILE.test(path)) return true;
  const isGuardLike = (text: string): boolean =>
    GUARD_LIKE.test(text) || FOR_MEMBERS.test(text) || guards.some((guard) => text.includes(guard));
  if (is === "" && /\/\(/.test(path)) return true;
  const [oldLines, newLines] = [linesOf(was), linesOf(is)];
  const [before, after] = [keysOf(oldLines), keysOf(newLines)];
  const covering = before.filter(
    (line) => (GUARDS_WHAT_FOLLOWS.test(line) || /\belement\b/.test(line)) && isGuardLike(line),
  );
  return (
    missingFrom(after, before).some(isGuardLike) ||
    missingFrom(before, after).some((line) => OPTS_OUT.test(line)) ||
    covering.some((guard) => isOvertaken(guard, before, after)) ||
    (covering.length > 0 && missingFrom(newLines, oldLines).some((line) => ROUTE_LINE.test(line)))
  );
}
