import type { Span } from "../model/finding.ts";
import { findSecrets, valuesOfSecretNames } from "./find.ts";

const LONGEST_MASK = 8;

function replaceSpans(text: string, spans: Span[], mask: (secret: string) => string): string {
  let result = "";
  let done = 0;
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (end <= done) continue;
    result += text.slice(done, start) + mask(text.slice(Math.max(start, done), end));
    done = end;
  }
  return result + text.slice(done);
}

export function maskSecrets(text: string): string {
  return replaceSpans(text, findSecrets(text), () => "*".repeat(LONGEST_MASK));
}

/**
 * Masks source code for display, keeping every offset. It hides more than the rule reports, since a password that does not
 * look random is still a password.
 */
export function maskSource(text: string, alsoHide: Span[]): string {
  const named = [...valuesOfSecretNames(text)].filter(({ quoted, start }) => quoted || text[start - 1] === "=");
  return replaceSpans(text, [...findSecrets(text), ...named, ...alsoHide], (secret) => secret.replace(/[^\n]/g, "*"));
}
