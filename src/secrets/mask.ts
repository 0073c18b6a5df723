import type { Span } from "../model/finding.ts";
import { findSecrets, valuesOfSecretNames } from "./find.ts";
import { isServerSecretName } from "./names.ts";
import { SecretValues } from "./values.ts";

export const MASK = "********";
const SHORTEST_SECRET = 8;

const known = new SecretValues();

/** A plain word such as "postgres" would be blotted out of every message. */
export const isWorthHiding = (value: string): boolean =>
  value.length >= SHORTEST_SECRET && !/^[a-z]{1,12}$/.test(value);

/** Makes every later mask hide these values too, whatever they look like. */
export function hideFromNowOn(values: string[]): void {
  for (const value of values.filter(isWorthHiding)) known.add(value);
}

function joined(spans: Span[]): Span[] {
  const apart: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = apart.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else apart.push({ start, end });
  }
  return apart;
}

function replaceSpans(text: string, spans: Span[], mask: (secret: string) => string): string {
  let result = "";
  let done = 0;
  for (const { start, end } of joined(spans)) {
    result += text.slice(done, start) + mask(text.slice(start, end));
    done = end;
  }
  return result + text.slice(done);
}

/** All output passes through here: it hides what looks like a secret, and what is known to be one. */
export function maskSecrets(text: string, more?: SecretValues): string {
  const spans = [...findSecrets(text), ...known.spansIn(text), ...(more?.spansIn(text) ?? [])];
  return replaceSpans(text, spans, () => MASK);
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
  return replaceSpans(
    text,
    [...spans, ...repeatsOf(text, spans), ...known.spansIn(text)],
    (secret) => secret.replace(/[^\n]/g, "*"),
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
