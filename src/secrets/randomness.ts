import { regexWith } from "../model/regex.ts";

/** For each letter, the letters that often follow it in English words and identifiers. */
const FOLLOWERS: Record<string, string> = {
  a: "bcdgiklmnprstuvy",
  b: "aeilorsuy",
  c: "acehiklortu",
  d: "adeiorsuy",
  e: "abcdefglmnpqrstvwxy",
  f: "aefilortu",
  g: "aeghilnorsu",
  h: "aeiortu",
  i: "abcdefglmnoprstvxz",
  j: "aeosu",
  k: "eis",
  l: "adeilostuy",
  m: "abeimopuy",
  n: "acdefgiklnostuvy",
  o: "abcdfgiklmnoprstuvw",
  p: "aehiloprstu",
  q: "u",
  r: "acdegikmnorstuvy",
  s: "acehiklopstuwy",
  t: "acehilorstuy",
  u: "abcdegilmnprst",
  v: "aeio",
  w: "aehinors",
  x: "aeipt",
  y: "eilmnops",
  z: "ae",
};

const WORD = /[A-Z]?[a-z]{2,}|[A-Z]{3,}(?![a-z])/g;

function isPronounceable(word: string): boolean {
  const letters = word.toLowerCase();
  let unusual = 0;
  for (let at = 1; at < letters.length; at++)
    if (!FOLLOWERS[letters.charAt(at - 1)]?.includes(letters.charAt(at))) unusual++;
  return (
    letters.length >= 3 && /[aeiouy]/.test(letters) && unusual <= Math.floor(letters.length / 6)
  );
}

function shareInWords(value: string): number {
  const inWords = (value.match(WORD) ?? []).filter(isPronounceable).join("").length;
  return inWords / Math.max(1, value.replace(/[^A-Za-z0-9]/g, "").length);
}

/**
 * The share of characters that repeat or count on from the one before, as in xxxx, 1234 or abcd.
 */
function shareInRuns(value: string): number {
  let inRuns = 0;
  for (let at = 1; at < value.length; at++) {
    const step = value.charCodeAt(at) - value.charCodeAt(at - 1);
    if (step === 0 || step === 1) inRuns++;
  }
  return inRuns / value.length;
}

const PLACEHOLDER = regexWith("i")`
  example|placeholder|change[-_]?(me|this)|replace[-_]?me|redacted|dummy|sample|insert[-_]
  |your[-_]?(api|key|token|secret|pass)|[-_]here$|x{6}|0{9}|1234567|abcdefg|a1b2c3|xyz123
  |\*{3}|\.{3}|\u2026
`;
const PLACEHOLDER_WORD = /(?<![A-Za-z0-9])(fake|mock|your|FAKE|MOCK|YOUR)[-_]/;

export function isMarkedAsPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value) || PLACEHOLDER_WORD.test(value);
}

/** For text that already has a provider's format: is it plainly made up? */
export function isPlaceholder(value: string): boolean {
  if (isMarkedAsPlaceholder(value) || /(.{3,12})\1{2}/.test(value.slice(0, 200))) return true;
  return shareInRuns(value) > 0.5 || shareInWords(value) > 0.8;
}

/** For text of no known format: does it look drawn by a machine, not typed by a person? */
export function looksRandom(value: string, shortest: number): boolean {
  if (value.length < shortest || new Set(value).size < 8 || isPlaceholder(value)) return false;
  const hasMixedKinds =
    /[a-z]/i.test(value) && (/\d/.test(value) || (/[a-z]/.test(value) && /[A-Z]/.test(value)));
  const isHex = /^[0-9a-f]+$/i.test(value);
  return hasMixedKinds && (isHex || shareInWords(value) < 0.5);
}
