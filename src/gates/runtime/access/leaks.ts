import { idsIn, isSamePlace } from "./addresses.ts";
import {
  type Content,
  contentOf,
  type Got,
  holds,
  isSuccess,
  MUCH,
  NEARLY_ALL,
  shareIn,
  turnsAway,
} from "./content.ts";

/** What a flow tells about which part of an answer is the owner's. */
export interface Clues {
  /** The step's own `text`, which alone decides. */
  text: string | undefined;
  /** What the flow expected of the answer. */
  expected: string[];
  /** What the owner has typed or sent. */
  written: string[];
  saved: string[];
}

/** One word, such as "draft", may be in anybody's records. */
const isDistinct = (text: string): boolean => text.length >= 6 && /\S[\s\d@]/.test(text);

const piecesWith = ({ all }: Pick<Content, "all">, texts: string[]): string[] =>
  all.filter((piece) => texts.some((text) => holds({ all: [piece] }, text)));

export const hasText = (got: Got, text: string): boolean =>
  got.text.includes(text) || holds(contentOf(got), text);

export const isServed = (other: Got, owner: Got): boolean =>
  isSuccess(other) && isSamePlace(other.url, owner.url);

function writtenIn(owner: Got, own: Content, { written }: Clues): string[] {
  const asked = [...new URL(owner.url).searchParams.values()];
  return written.filter((text) => isDistinct(text) && !asked.includes(text) && holds(own, text));
}

/**
 * The owner's content that another user got too, if that is a leak. `again` is the owner's second
 * answer, which tells what changes by itself.
 */
export function leakOf(owner: Got, other: Got, clues: Clues, again = owner): string[] | undefined {
  if (clues.text !== undefined) return hasText(other, clues.text) ? [clues.text] : undefined;
  if (!isServed(other, owner)) return undefined;
  const [own, theirs] = [contentOf(owner), contentOf(other)];
  const written = writtenIn(owner, own, clues);
  if (written.length > 0 && written.every((text) => holds(theirs, text))) return written;

  const expected = piecesWith(own, clues.expected);
  const isRecord = idsIn(owner.url, clues.saved).length > 0;
  // What the flow expected may be a mere heading, which a polite refusal has too.
  const isMostlySame = shareIn(own.main, theirs) >= MUCH && !turnsAway(theirs, own);
  if (isRecord && isMostlySame && shareIn(expected, theirs) === 1) return expected;

  const named = piecesWith({ all: own.records }, clues.expected.filter(isDistinct));
  if (named.length > 0 && shareIn(expected, theirs) === 1) return named;

  const repeated = new Set(contentOf(again).all);
  const lasting = own.main.filter((piece) => repeated.has(piece));
  // The owner's list may stand in a sidebar, beside a main part that is the same for all.
  const isWithheld = written.length > 0 || (expected.length > 0 && shareIn(expected, theirs) === 0);
  if (isWithheld && !isRecord) return undefined;
  const isMostlyLasting = lasting.length * 2 >= own.main.length;
  return isMostlyLasting && shareIn(lasting, theirs) === 1 ? lasting : undefined;
}

/**
 * Whether the other user got so much that it may be the owner's page with fewer rights, as a list
 * without its controls is. Two users' own pages can be as alike, so that is no proof.
 */
export function mayLeak(owner: Got, other: Got, clues: Clues): boolean {
  if (clues.text !== undefined || !isServed(other, owner)) return false;
  const [own, theirs] = [contentOf(owner), contentOf(other)];
  const expected = piecesWith(own, clues.expected);
  if (turnsAway(theirs, own) || (expected.length > 0 && shareIn(expected, theirs) === 0))
    return false;
  const isRecord = idsIn(owner.url, clues.saved).length > 0;
  return (
    shareIn(own.records, theirs) >= NEARLY_ALL || (isRecord && shareIn(own.main, theirs) >= MUCH)
  );
}

/** Whether a page's request brought what the page is about, and not what every page needs. */
export function bringsSubject(data: Got, page: Got, clues: Clues): boolean {
  if (clues.text !== undefined) return hasText(data, clues.text);
  const content = contentOf(data);
  const ids = idsIn(page.url, clues.saved);
  const last = idsIn(data.url, clues.saved).at(-1);
  const isRecord = !!last && ids.includes(last) && new URL(data.url).pathname.endsWith(last);
  const texts = [...clues.expected, ...clues.written].filter(isDistinct);
  return isRecord || texts.some((text) => holds(content, text));
}

/** Whether a request that writes was answered as the owner's was, apart from new ids. */
export function isSameOutcome(owner: Got, other: Got): boolean {
  const blurred = (text: string): string =>
    text.replace(/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b(?=\w*\d)\w+/gi, "#");
  if (other.status !== owner.status || blurred(other.url) !== blurred(owner.url)) return false;
  const [own, theirs] = [contentOf(owner), contentOf(other)];
  const present = new Set(theirs.all.map(blurred));
  return !turnsAway(theirs, own) && own.main.every((piece) => present.has(blurred(piece)));
}
