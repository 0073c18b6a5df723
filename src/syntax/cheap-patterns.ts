import { cached } from "../model/maps.ts";
import type { Matcher } from "./scanner.ts";

/**
 * Unicode's classes take the scanner ten times as long to compile as these. Every character beyond
 * ASCII counts as a letter.
 */
const CHEAP_CLASSES: Record<string, string> = {
  "\\w": "[[:word:][:^ascii:]]",
  "\\s": "[[:space:]\\xA0]",
  "\\d": "[0-9]",
  "\\b": "(?-u:\\b)",
};

const known = new Map<string, string>();

const cheapPattern = (pattern: string): string =>
  cached(known, pattern, () => pattern.replace(/\\./g, (one) => CHEAP_CLASSES[one] ?? one));

/**
 * The scanner compiles a rule's patterns anew for each search, which in a short file takes longer
 * than the search. So each is made cheap, and stands only once.
 */
export function withCheapPatterns(rule: object): Matcher {
  const names = new Map<string, string>();
  const rewritten = (part: unknown): unknown => {
    if (typeof part !== "object" || part === null) return part;
    if (Array.isArray(part)) return part.map(rewritten);
    const copy: Record<string, unknown> = {};
    for (const [key, value] of Object.entries(part))
      if (key !== "regex") copy[key] = rewritten(value);
      else copy.matches = cached(names, value, () => `pattern-${names.size}`);
    return copy;
  };
  const own = rewritten(rule) as object;
  const utils = [...names].map(([pattern, name]) => [name, { regex: cheapPattern(pattern) }]);
  return names.size > 0 ? { rule: own, utils: Object.fromEntries(utils) } : { rule: own };
}
