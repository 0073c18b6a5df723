import { regexWith } from "../../../model/regex.ts";
import { textOfHtml } from "./html-text.ts";

/** What somebody got from an address: a server's answer, or a page as it was shown. */
export interface Got {
  /** Where it ended, after any redirects. */
  url: string;
  status: number;
  type: string;
  text: string;
}

/** An answer in pieces that can be compared, whoever asked and whenever. */
export interface Content {
  all: string[];
  /** Without what is about the visitor or the moment. */
  main: string[];
  /** The part of a page's `main` that stands in rows, list items and fields. */
  records: string[];
  asksForPassword: boolean;
}

const MOMENT = regexWith("gi")`
  \d{4}-\d\d-\d\d[T\s]\d\d:\d\d[\d:.]*(?:Z|[+-]\d\d:?\d\d)?|\b\d\d?:\d\d(?::\d\d)?\b|\b1\d{9}(?:\d{3})?\b
  |\b(?:\d+|an?|a\sfew)\s(?:second|minute)s?\sago\b|\bjust\snow\b|\b[\d.]+\s?ms\b`;
const GREETING =
  /^(?:(?:signed|logged) in as|welcome(?: back)?|hello|hi|hey)\b[,:!]?(?: [^.]{0,40})?[.!]?$/i;
const OWNERS_LINK = /^(?:add|edit|delete|remove|share|manage|rename|(?:log|sign) ?out)(?: \w+)?$/i;
const PASSING_KEY = regexWith("i")`
  (?:^|\.)(?:_?[cx]srf\w*|nonce|(?:request|trace|correlation)_?id|took|elapsed\w*|viewer
  |current_?user|permissions|can_?(?:edit|delete|write|share)|is_?(?:owner|mine))(?:\.|$)`;
const REFUSAL = regexWith("i")`
  \bplease\s(?:log|sign)\s?in\b|\b(?:log|sign)\s?in\s(?:to|with|first)\b|\b(?:must|need\sto)\s(?:be\s)?(?:log|sign)
  |\b(?:login|authentication)\srequired\b|\bunauth(?:ori[sz]|enticat)ed\b|\bforbidden\b|\bdenied\b
  |\bnot\s(?:found|allowed|authori[sz]ed|authenticated|(?:logged|signed)\sin)\b|\b40[134]\b
  |\bno\s(?:such|access|permission)\b|n[o'’]t\s(?:exist|be\sfound|have\s(?:access|permission))\b|\bis\sprivate\b`;

/** Shares of somebody's content. Rights, and data that changed meanwhile, account for the rest. */
export const NEARLY_ALL = 0.8;
export const MUCH = 0.5;

export const steady = (text: string): string =>
  text.replace(/\s+/g, " ").trim().replace(MOMENT, "#");

export const isHtml = ({ type }: Pick<Got, "type">): boolean => /html/.test(type);

export const isSuccess = ({ status }: Got): boolean => status >= 200 && status < 300;

/** A list's items share a key, so that an item is found at whichever place it has. */
function leavesOf(value: unknown, key: string): [key: string, value: string][] {
  if (Array.isArray(value)) return value.flatMap((item) => leavesOf(item, key));
  if (typeof value !== "object") return [[key, String(value)]];
  return Object.entries(value ?? {}).flatMap(([name, item]) =>
    leavesOf(item, key ? `${key}.${name}` : name),
  );
}

function contentOfJson(text: string): Content | undefined {
  try {
    const leaves = leavesOf(JSON.parse(text), "");
    const pieces = (some: typeof leaves): string[] =>
      some.map(([key, value]) => steady(key ? `${key}: ${value}` : value));
    const main = pieces(leaves.filter(([key]) => !PASSING_KEY.test(key)));
    return { all: pieces(leaves), main, records: [], asksForPassword: false };
  } catch {
    return undefined;
  }
}

/** Markup often puts the name in an element of its own, after the greeting. */
function withoutGreetings(pieces: string[]): string[] {
  const leadsToName = (piece = ""): boolean =>
    /^(?:(?:signed|logged) in as:?|(?:welcome(?: back)?|hello|hi|hey),)$/i.test(piece);
  return pieces.filter((piece, at) => !GREETING.test(piece) && !leadsToName(pieces[at - 1]));
}

export function contentOf(got: Got): Content {
  const json = contentOfJson(got.text);
  if (json) return json;
  if (!isHtml(got)) {
    const lines = got.text.split("\n").map(steady).filter(Boolean);
    return { all: lines, main: lines, records: [], asksForPassword: false };
  }
  const { all, main, records, asksForPassword } = textOfHtml(got.text);
  const own = withoutGreetings(main.map(steady)).filter((piece) => !OWNERS_LINK.test(piece));
  const rows = records.map(steady).filter((piece) => !OWNERS_LINK.test(piece));
  return { all: all.map(steady), main: own, records: rows, asksForPassword };
}

/** How much of these pieces the other content has, by their length, from 0 to 1. */
export function shareIn(pieces: string[], other: Content): number {
  const present = new Set(other.all);
  const lengthOf = (some: string[]): number => some.reduce((sum, one) => sum + one.length, 0);
  return lengthOf(pieces.filter((piece) => present.has(piece))) / (lengthOf(pieces) || 1);
}

export const holds = ({ all }: Pick<Content, "all">, text: string): boolean =>
  all.join(" ").toLowerCase().includes(steady(text).toLowerCase());

/** Whether an answer with a good status turns its reader away all the same. */
export function turnsAway(other: Content, owner: Content): boolean {
  if (other.asksForPassword && !owner.asksForPassword) return true;
  const owners = new Set(owner.all);
  return other.main.some((piece) => !owners.has(piece) && REFUSAL.test(piece));
}
