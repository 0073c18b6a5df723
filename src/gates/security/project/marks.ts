import { Lines } from "../../../model/lines.ts";
import { cached, groupBy, once } from "../../../model/maps.ts";
import { regexWith } from "../../../model/regex.ts";

/**
 * Some whole lines: the hash of the first, their number, and the hash of all. That last one tells
 * them from the same lines elsewhere, or an edit to one of two twins would go unseen.
 */
export type Stretch = [first: number, count: number, all: number];

/** What an analysis read of one file, in a form that shows which parts of it an edit has touched. */
export interface Marks {
  /** The functions and top-level statements that values passed. Each goes by the hash of all. */
  stretches: Stretch[];
  /** Variables, imports and fields, each with the hash of the lines that give it its values. */
  names: [name: string, hash: number][];
  /** The functions whose callers it looked for, each with the hash of the code that names it. */
  uses: [word: string, hash: number][];
}

const mixed = (hash: number, value: number): number => Math.imul(hash ^ value, 16777619);

export function hashOf(line: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < line.length; at++) hash = mixed(hash, line.charCodeAt(at));
  return hash;
}

/** The hash of each line with its file and the lines that it is indented under, such as a class's. */
export function hashesInPlace(path: string, lines: string[]): number[] {
  const file = {
    indent: -1,
    hash: hashOf(`${path} ${lines.find((line) => DIRECTIVE.test(line))}`),
  };
  const around: (typeof file)[] = [];
  return lines.map((line) => {
    const indent = line.search(/\S/);
    if (indent < 0) return 0;
    while ((around.at(-1) ?? file).indent >= indent) around.pop();
    const hash = mixed((around.at(-1) ?? file).hash, hashOf(line));
    around.push({ indent, hash });
    return hash;
  });
}

const OPENS_CLASS = /^\s*(?:\w+ )*(?:class|interface|enum|record|namespace) \w/;
/** A line that goes on with a statement, although it is indented no deeper. */
const CONTINUES = /^\s*[)\]{}]/;

/** For each line, the hash of the outermost statement round it that is no class. */
function hashesOfBlocks(lines: string[]): number[] {
  let block = { indent: Infinity, hash: NO_LINES };
  const blocks = lines.map((line) => {
    const indent = line.search(/\S/);
    if (indent < 0) return block;
    if (indent < block.indent || (indent === block.indent && !CONTINUES.test(line)))
      block = { indent: OPENS_CLASS.test(line) ? Infinity : indent, hash: NO_LINES };
    block.hash = mixed(block.hash, hashOf(line));
    return block;
  });
  return blocks.map(({ hash }) => hash);
}

const IMPORTS = regexWith("u")`
  ^\s*(?:import|from|export|global|nonlocal)\b|\brequire\(|^\s*[\p{L}\w$]+(?: as [\p{L}\w]+)?,?\s*$
`;
const GIVEN_A_VALUE = regexWith("gu")`
  ([\p{L}\w$]+)(?:\.[\p{L}\w$]+|\[[^\]\n]*\])*
  \s*(?:[+|]?=[^=>]|\.(?:push|add|append|set|update|extend)\()
`;
const DEFINES = /^\s*(?:async |static )*(?:def |class |function )?([\p{L}\w$]+)\s*[(:].*[:{]\s*$/u;
const UNPACKS = /^\s*(?:(?:const|let|var)\s*[[{][^=]*|[\p{L}\w]+(?:, *[\p{L}\w]+)+ *:?)=/u;
const OWNER = /([\p{L}\w$]+)[?!]?\.$/u;
const LONGEST_OWNER = 80;
const AFTER_DECLARED = /^[?!]?\s*(?::|=[^=>])/;
const WORDS = /[\p{L}\w$]+/gu;
const ONE_WORD = /^[\p{L}\w$]+$/u;
/** It changes what every function of its file is. */
const DIRECTIVE = /^["']use \w+["']/;
/** A decorator, or the end of one. */
const BELONGS_TO_NEXT = /^\s*[@)]/;

function namesDefinedBy(line: string): string[] {
  if (IMPORTS.test(line)) return line.match(WORDS) ?? [];
  const several = UNPACKS.exec(line)?.[0];
  if (several) return several.match(WORDS) ?? [];
  const given = line.length < 400 ? [...line.matchAll(GIVEN_A_VALUE)] : [];
  return [...given.flatMap(([target]) => target.match(WORDS) ?? []), DEFINES.exec(line)?.[1] ?? ""];
}

const LIST_OF_NAMES = /^(\s*from \S+ import |\s*(?:import|export)[^{]*\{|\s*const \{)([^}]*)(.*)$/;

/** Other names may join an import's list, and leave this one as it was. */
function essenceFor(name: string, line: string): string {
  const [, head, list = "", tail] = LIST_OF_NAMES.exec(line) ?? [];
  const own = list.split(",").filter((one) => one.includes(name));
  return head ? `${head}${own.map((one) => one.trim())}${tail}` : line;
}

/** The hash of no lines at all. */
export const NO_LINES = 1;

/** One version of a file, line by line. */
export class HashedText {
  private readonly lines: string[];
  private readonly hashes: number[];
  private readonly definitions = new Map<string, number>();
  private readonly declarations = new Map<string, number>();
  private readonly uses = new Map<string, number>();
  private readonly byHash = once(() =>
    groupBy(this.hashes.keys(), (at) => this.hashes[at] as number),
  );
  private readonly blocks = once(() => hashesOfBlocks(this.lines));
  private readonly byWord = new Map<string, number[]>();
  private readonly copies = new Map<string, Map<number, number>>();
  private readonly text: string;
  private readonly starts: Lines;

  constructor(path: string, text: string) {
    this.text = text;
    this.starts = new Lines(text);
    this.lines = text.split(/\r?\n/);
    this.hashes = hashesInPlace(path, this.lines);
  }

  /** Each line only once, since one of packed code may hold a word a thousand times. */
  private linesWith(word: string): number[] {
    const { text } = this;
    return cached(this.byWord, word, () => {
      const lines = new Set<number>();
      const first = ONE_WORD.test(word) ? text.indexOf(word) : -1;
      for (let at = first; at >= 0; at = text.indexOf(word, at + word.length))
        if (!/[\w$]/.test(text.charAt(at - 1) + text.charAt(at + word.length)))
          lines.add(this.starts.lineAt(at) - 1);
      return [...lines];
    });
  }

  /** A function can grow at either end and keep its old lines, so what is joined to them counts. */
  private hashFrom(start: number, count: number): number {
    const indentAt = (at: number): number => this.lines[at]?.search(/\S/) ?? 0;
    const above = BELONGS_TO_NEXT.test(this.lines[start - 1] ?? "") ? start - 1 : start;
    let end = start + count;
    for (let at = end; indentAt(at) < 0 || indentAt(at) > indentAt(start); at++) {
      if (at >= this.lines.length) break;
      if (indentAt(at) >= 0) end = at + 1;
    }
    return this.hashes.slice(above, end).reduce(mixed, NO_LINES);
  }

  /** The runs of so many lines that begin alike, each with the number of times that it is there. */
  private copiesOf(first: number, count: number): Map<number, number> {
    return cached(this.copies, `${first} ${count}`, () => {
      const runs = groupBy(this.byHash().get(first) ?? [], (at) => this.hashFrom(at, count));
      return new Map([...runs].map(([hash, starts]) => [hash, starts.length]));
    });
  }

  /** Lines count from 1, and the last is included. A waiver on the line above belongs to them. */
  stretch(firstLine: number, lastLine: number): Stretch {
    const isWaived = this.lines[firstLine - 2]?.includes("verify-ignore");
    const start = firstLine - (isWaived ? 2 : 1);
    const [first, count] = [this.hashes[start] ?? 0, lastLine - start];
    const hash = this.hashFrom(start, count);
    return [first, count, mixed(hash, this.copiesOf(first, count).get(hash) ?? 1)];
  }

  holds([first, count, all]: Stretch): boolean {
    return [...this.copiesOf(first, count)].some(([hash, times]) => mixed(hash, times) === all);
  }

  definitionsOf(name: string): number {
    return cached(this.definitions, name, () =>
      this.linesWith(name)
        .map((at) => this.lines[at] as string)
        .filter((line) => namesDefinedBy(line).includes(name))
        .map((line) => hashOf(essenceFor(name, line)))
        .reduce(mixed, NO_LINES),
    );
  }

  readonly imports = once(() =>
    this.hashes
      .filter((_, at) => /\b(?:import|require|from)\b/.test(this.lines[at] as string))
      .reduce(mixed, NO_LINES),
  );

  /** The lines that give a variable, a parameter or a field its type or its value. */
  private declarationsOf(name: string): number {
    return cached(this.declarations, name, () =>
      this.linesWith(name)
        .map((at) => this.lines[at] as string)
        .filter((line) =>
          line
            .split(name)
            .slice(1)
            .some((rest) => AFTER_DECLARED.test(rest)),
        )
        .map(hashOf)
        .reduce(mixed, NO_LINES),
    );
  }

  /** What a word means is decided in its function, or where its owner is declared. */
  private meaningAt(at: number, word: string): number {
    const line = this.lines[at] as string;
    if (IMPORTS.test(line)) return hashOf(essenceFor(word, line));
    const before = line.slice(0, line.indexOf(`.${word}`) + 1);
    const owner = OWNER.exec(before.slice(-LONGEST_OWNER))?.[1];
    return mixed(this.blocks()[at] as number, owner ? this.declarationsOf(owner) : 0);
  }

  usesOf(word: string): number {
    return cached(this.uses, word, () =>
      this.linesWith(word)
        .map((at) => this.meaningAt(at, word))
        .reduce(mixed, NO_LINES),
    );
  }

  marks(stretches: Stretch[], names: Iterable<string>, sought: string[]): Marks {
    const words = sought.filter((word) => this.linesWith(word).length > 0);
    return {
      stretches: [...new Map(stretches.map((one) => [one[2], one])).values()],
      names: [...new Set(names)].map((name) => [name, this.definitionsOf(name)]),
      uses: words.map((word) => [word, this.usesOf(word)]),
    };
  }
}

/** The ids by which a function's entry names what it rests on, besides the hashes of stretches. */
export const idOfName = (path: string, name: string): number => hashOf(`${path}\0${name}`);
export const idOfUses = (word: string): number => hashOf(`\0${word}`);

const MOST_KEPT = 600;
const kept = new Map<string, Map<string, HashedText>>();

export function hashed(path: string, text: string): HashedText {
  if (kept.size > MOST_KEPT) kept.clear();
  const versions = cached(kept, path, () => new Map<string, HashedText>());
  return cached(versions, text, () => new HashedText(path, text));
}
