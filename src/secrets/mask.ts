import type { Span } from "../model/finding.ts";
import { findSecrets, valuesOfSecretNames } from "./find.ts";
import { isServerSecretName } from "./names.ts";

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
 * Masks source code for display, keeping every offset. It hides more than the rule reports, since a
 * password that does not look random is still a password.
 */
export function maskSource(text: string, alsoHide: Span[]): string {
  const named = [...valuesOfSecretNames(text)].filter(
    ({ quoted, start }) => quoted || text[start - 1] === "=",
  );
  const spans = [...findSecrets(text), ...named, ...serverSecretValues(text), ...alsoHide];
  return replaceSpans(text, [...spans, ...repeatsOf(text, spans)], (secret) =>
    secret.replace(/[^\n]/g, "*"),
  );
}

/** What an env file gives to a name that only a server may know, however short or plain. */
function serverSecretValues(text: string): Span[] {
  return [...text.matchAll(/^(?:export )?([A-Z][A-Z\d_]*)=(.+)/gm)]
    .filter(([, name]) => isServerSecretName(name as string))
    .map(({ 0: line, 2: value = "", index }) => ({
      start: index + line.length - value.length,
      end: index + line.length,
    }));
}

const SHORTEST_REPEAT = 8;

function* repeatsOf(text: string, spans: Span[]): Generator<Span> {
  for (const secret of new Set(spans.map(({ start, end }) => text.slice(start, end)))) {
    if (secret.length < SHORTEST_REPEAT) continue;
    for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + secret.length))
      yield { start: at, end: at + secret.length };
  }
}
