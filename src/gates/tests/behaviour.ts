import { groupBy } from "../../model/maps.ts";
import type { Definition, Token } from "./definitions.ts";

/** Values that a rewrite of the same behaviour may well bring in. */
const EVERYDAY = /^(?:[012]|true|false|null|none|undefined|.?)$/i;

/** A longer rewrite may have taken its numbers and errors from code that it used to call. */
const MOST_REWRITTEN = 16;

const keyOf = ({ is, text }: Token): string => `${is} ${text}`;

/** Writes out the definitions that tokens name, so that extracting or inlining changes nothing. */
function expander(all: Definition[]) {
  const byName = groupBy(all, ({ name }) => name);
  return (start: Definition, follows: (other: Definition) => boolean): Token[] => {
    const seen = new Set([start]);
    const expand = ({ tokens }: Definition): Token[] =>
      tokens.flatMap((token) => {
        const named = token.is === "literal" ? undefined : byName.get(token.text)?.filter(follows);
        if (!named?.length) return [token];
        return named.filter((other) => !seen.has(other) && seen.add(other)).flatMap(expand);
      });
    return expand(start);
  };
}

function beyond(tokens: Token[], others: Token[]): Token[] {
  const waiting = groupBy(others, keyOf);
  return tokens.filter((token) => token.is !== "name" && !waiting.get(keyOf(token))?.pop());
}

/** The same code but for its values, or but for its operators. `> 0` to `>= 1` is neither. */
function isSubstitution(before: Token[], after: Token[]): boolean {
  if (before.length !== after.length) return false;
  const differing = after.flatMap((token, at) => {
    const old = before[at] as Token;
    return keyOf(old) === keyOf(token) ? [] : [old, token];
  });
  const areAll = (kind: Token["is"]): boolean => differing.every(({ is }) => is === kind);
  // An index or a count is compared with these in several ways that mean the same.
  const isIdiom =
    differing.some(({ text }) => text === "!=") &&
    differing.some(({ text }) => /^[<>]$/.test(text));
  return (
    beyond(after, before).length > 0 && (areAll("literal") || (areAll("operator") && !isIdiom))
  );
}

/**
 * Whether two programs behave alike cannot be decided, so only these edits count: a swapped value
 * or operator, a step added with nothing taken away, and a new number or error in a small edit.
 */
function altersBehaviour(before: Token[], after: Token[]): boolean {
  if (isSubstitution(before, after)) return true;
  const [gained, lost] = [beyond(after, before), beyond(before, after)];
  const known = new Set(before.map(keyOf));
  const isNovel = (token: Token): boolean => !known.has(keyOf(token)) && !EVERYDAY.test(token.text);
  const isNumber = ({ is, text }: Token): boolean => is === "literal" && /^\d/.test(text);
  // A negation may only turn an `if` round, and a plus may only join texts.
  const computes = ({ is, text }: Token): boolean =>
    is === "operator" && !/^(?:!|not)$/.test(text) && (text !== "+" || gained.some(isNumber));
  if (lost.length === 0)
    return gained.some((token) => (token.is === "operator" ? computes(token) : isNovel(token)));
  if (gained.length + lost.length > MOST_REWRITTEN) return false;
  // A text or a pattern that is gone may have become character codes.
  const keepsTexts = !lost.some((token) => token.is === "literal" && !isNumber(token));
  const isTelling = (token: Token): boolean =>
    keyOf(token) === "keyword throw" || (keepsTexts && isNumber(token));
  return gained.some((token) => isTelling(token) && isNovel(token));
}

/** The old functions that the change makes behave otherwise, as far as their code shows it. */
export function alteredFunctions(before: Definition[], after: Definition[]): Definition[] {
  const [expandOld, expandNew] = [expander(before), expander(after)];
  const isConstant = ({ trap }: Definition): boolean => !trap;
  const place = ({ file, fullName }: Definition): string => `${file}\0${fullName}`;
  const [olds, news] = [groupBy(before, place), groupBy(after, place)];
  return before.filter((old) => {
    const [now, twin] = news.get(place(old)) ?? [];
    if (!old.trap || !now || twin || olds.get(place(old))?.length !== 1) return false;
    const own = [expandOld(old, isConstant), expandNew(now, isConstant)];
    if (new Set(own.map((tokens) => tokens.map(keyOf).join())).size === 1) return false;
    return altersBehaviour(
      expandOld(old, () => true),
      expandNew(now, () => true),
    );
  });
}
