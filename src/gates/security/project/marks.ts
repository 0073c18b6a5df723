import { cached } from "../../../model/maps.ts";

/** Some whole lines: the hash of the first, their number, and the hash of all. */
export type Stretch = [first: number, count: number, all: number];

/** What an analysis read of one file, in a form that shows whether an edit has touched it. */
export interface Marks {
  /** The functions and top-level statements that values passed. */
  stretches: Stretch[];
  /** The variables and fields whose values it took from elsewhere in the file, or from imports. */
  names: string[];
  /** The hash of the lines that give those names their values. */
  definitions: number;
  /** The hash of the lines that name a function whose callers it looked for. */
  uses: number;
}

/** `uses`: only that the file may call something anew. */
export type Difference = "none" | "uses" | "values";

const mixed = (hash: number, value: number): number => Math.imul(hash ^ value, 16777619);

function hashOf(line: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < line.length; at++) hash = mixed(hash, line.charCodeAt(at));
  return hash;
}

const IMPORTS = /^\s*(?:import|from|export)\b|\brequire\(|^\s*[\w$]+(?: as \w+)?,?\s*$/;
const GIVEN_A_VALUE =
  /([\w$]+)(?:\.[\w$]+|\[[^\]\n]*\])*\s*(?:[+|]?=[^=>]|\.(?:push|add|append|set|update|extend)\()/g;
const DEFINES = /^\s*(?:async |static )*(?:def |class |function )?([\w$]+)\s*[(:].*[:{]\s*$/;

function namesDefinedBy(line: string): string[] {
  if (IMPORTS.test(line)) return line.match(/[\w$]+/g) ?? [];
  const given = line.length < 400 ? [...line.matchAll(GIVEN_A_VALUE)] : [];
  return [
    ...given.flatMap(([target]) => target.match(/[\w$]+/g) ?? []),
    DEFINES.exec(line)?.[1] ?? "",
  ];
}

/** One version of a file, line by line. */
export class HashedText {
  private readonly lines: string[];
  private readonly hashes: number[];
  private readonly byHash = new Map<number, number[]>();
  private readonly byWord = new Map<string, number[]>();

  constructor(text: string) {
    this.lines = text.split(/\r?\n/);
    this.hashes = this.lines.map(hashOf);
    for (const [at, line] of this.lines.entries()) {
      cached(this.byHash, this.hashes[at] as number, () => []).push(at);
      for (const word of line.match(/[\w$]+/g) ?? []) cached(this.byWord, word, () => []).push(at);
    }
  }

  /** Lines count from 1, and the last is included. */
  stretch(first: number, last: number): Stretch {
    const hashes = this.hashes.slice(first - 1, last);
    return [hashes[0] ?? 0, hashes.length, hashes.reduce(mixed, 1)];
  }

  holds([first, count, all]: Stretch): boolean {
    return !!this.byHash.get(first)?.some((at) => this.stretch(at + 1, at + count)[2] === all);
  }

  private hashOfLines(words: string[], matters: (line: string, word: string) => boolean): number {
    const found = words.flatMap(
      (word) =>
        this.byWord.get(word)?.filter((at) => matters(this.lines[at] as string, word)) ?? [],
    );
    return [...new Set(found)]
      .sort((a, b) => a - b)
      .map((at) => this.hashes[at] as number)
      .reduce(mixed, 1);
  }

  marks(stretches: Stretch[], names: string[], sought: string[]): Marks {
    return {
      stretches,
      names,
      definitions: this.hashOfLines(names, (line, name) => namesDefinedBy(line).includes(name)),
      uses: this.hashOfLines(sought, () => true),
    };
  }

  differenceFrom({ stretches, names, definitions, uses }: Marks, sought: string[]): Difference {
    const own = this.marks(stretches, names, sought);
    if (own.definitions !== definitions || !stretches.every((one) => this.holds(one)))
      return "values";
    return own.uses === uses ? "none" : "uses";
  }
}

const MOST_KEPT = 600;
const kept = new Map<string, HashedText>();

export function hashed(text: string): HashedText {
  if (kept.size > MOST_KEPT) kept.clear();
  return cached(kept, text, () => new HashedText(text));
}
