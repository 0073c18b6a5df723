import { cached } from "../model/maps.ts";

/**
 * The scanner compiles a rule's patterns anew for each search, and Unicode's classes take it ten
 * times as long as these. Every character beyond ASCII counts as a letter.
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

/** The same ast-grep rule, with patterns that are quick to compile. */
export function withCheapPatterns(rule: unknown): unknown {
  if (typeof rule !== "object" || rule === null) return rule;
  if (Array.isArray(rule)) return rule.map(withCheapPatterns);
  const cheap: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(rule))
    cheap[key] = key === "regex" ? cheapPattern(value) : withCheapPatterns(value);
  return cheap;
}
