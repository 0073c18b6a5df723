import type { Span } from "../model/finding.ts";
import { cached } from "../model/maps.ts";
import { type Spellings, spellingsOf } from "./spellings.ts";

/** Any piece of twice this length holds one of the samples that are taken at this step. */
const STEP = 6;
const SHORTEST_PIECE = 2 * STEP;
/** The words in a value such as `development-secret` also stand in honest text. */
const NOT_WORDS = /\d.*[a-z]|[a-z].*\d|[a-z][A-Z].*[a-z][A-Z]|\d{12}|[A-Z]\d+[A-Z]/;

/** Values that are known to be secret, and where a text shows them, whole, escaped or in part. */
export class SecretValues {
  private readonly spellings = new Map<string, Spellings>();
  private readonly samples = new Map<string, { literal: string; at: number }[]>();

  add(value: string): void {
    if (!value || this.spellings.has(value)) return;
    const spellings = spellingsOf(value);
    this.spellings.set(value, spellings);
    for (const literal of spellings.literals) {
      if (literal.length <= SHORTEST_PIECE) continue;
      for (let at = 0; at + STEP <= literal.length; at++)
        cached(this.samples, literal.slice(at, at + STEP), () => []).push({ literal, at });
    }
  }

  *spansIn(text: string): Generator<Span> {
    for (const { literals, escaped } of this.spellings.values()) {
      for (const one of literals)
        for (let at = text.indexOf(one); at >= 0; at = text.indexOf(one, at + one.length))
          yield { start: at, end: at + one.length };
      for (const { 0: found, index } of escaped ? text.matchAll(escaped) : [])
        yield { start: index, end: index + found.length };
    }
    if (this.samples.size > 0) yield* this.piecesIn(text);
  }

  /** A test runner shortens and wraps values before notyet sees them. */
  private *piecesIn(text: string): Generator<Span> {
    let done = 0;
    for (let from = 0; from + STEP <= text.length; from += STEP) {
      if (from + STEP <= done) continue;
      for (const { literal, at } of this.samples.get(text.slice(from, from + STEP)) ?? []) {
        let [start, end] = [from, from + STEP];
        while (start > 0 && text[start - 1] === literal[at + start - from - 1]) start--;
        while (end < text.length && text[end] === literal[at + end - from]) end++;
        if (end - start < SHORTEST_PIECE || !NOT_WORDS.test(text.slice(start, end))) continue;
        done = Math.max(done, end);
        yield { start, end };
      }
    }
  }
}
