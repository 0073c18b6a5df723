import type { Span } from "../../../../model/finding.ts";

export interface Token extends Span {
  text: string;
}

export class BadSyntax extends Error {
  readonly offset: number;

  constructor(offset: number) {
    super("bad syntax");
    this.offset = offset;
  }
}

const TOKEN =
  /(\/\/.*|\/\*[\s\S]*?\*\/)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[\w$]+|&&|\|\||[=!]==?|[<>]=|\S/g;

export function tokensOf(text: string): Token[] {
  return [...text.matchAll(TOKEN)]
    .filter(([, comment]) => !comment)
    .map(({ 0: text, index }) => ({ text, start: index, end: index + text.length }));
}

/** How a token changes the depth of brackets. */
export const stepOf = (word: string): number =>
  Number(["(", "[", "{"].includes(word)) - Number([")", "]", "}"].includes(word));

/** Splits at a word that stands outside all brackets. */
export function splitAt(words: string[], separator: string): string[][] {
  const pieces: string[][] = [[]];
  let depth = 0;
  for (const word of words) {
    depth += stepOf(word);
    if (depth === 0 && word === separator) pieces.push([]);
    else pieces.at(-1)?.push(word);
  }
  return pieces;
}
