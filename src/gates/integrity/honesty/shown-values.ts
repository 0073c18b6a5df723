import type { Span } from "../../../model/finding.ts";
import { shortened } from "../../../report/plain.ts";
import { maskSecrets, maskSource } from "../../../secrets/mask.ts";
import { isSecretName } from "../../../secrets/names.ts";

const LONGEST_VALUE = 44;
const LONGEST_TITLE = 60;
const LEAD = 14;

/** Masking comes before cutting, since a piece of a secret is no longer known for one. */
export const shownTitle = (title: string): string => shortened(maskSecrets(title), LONGEST_TITLE);

const KEYED_VALUE = /(?<![\w-])([\w-]+)\\?["']?\s*[:=]\s*(?=\\?["'`]([^"'`\n]*)|([\w.+/-]+))/dg;

/** Also those that are too short or plain for a finding, and those in a snapshot's own format. */
function valuesOfSecretKeys(text: string): Span[] {
  return [...text.matchAll(KEYED_VALUE)].flatMap(({ 1: key = "", indices }) => {
    const [start, end] = indices?.[2] ?? indices?.[3] ?? [0, 0];
    return isSecretName(key) ? [{ start, end }] : [];
  });
}

/** Gives pieces of a file, each on one line and without the file's secrets. */
export function excerptsOf(text: string): (span: Span) => string {
  const masked = maskSource(text, valuesOfSecretKeys(text));
  return ({ start, end }) =>
    masked
      .slice(start, end)
      .replace(/\*{9,}/g, "********")
      .replace(/\s+/g, " ")
      .trim();
}

/** Two values in short. Long ones are shown from just before the place where they part. */
export function contrasted(old: string, now: string): [string, string] {
  let same = 0;
  while (same < old.length && old[same] === now[same]) same++;
  const fits = Math.max(old.length, now.length) <= LONGEST_VALUE;
  const from = fits ? 0 : Math.max(0, same - LEAD);
  const cut = (value: string): string =>
    shortened((from > 0 ? "…" : "") + value.slice(from), LONGEST_VALUE);
  return [cut(old), cut(now)];
}
