import type { Span } from "../../model/finding.ts";
import { cached } from "../../model/maps.ts";
import { regex } from "../../model/regex.ts";

const WINDOW = 10;
const FEWEST_CALLS = 5;
const FEWEST_STATEMENTS = 3;
const INSIGNIFICANT = regex`
  ^(?:[\W_]*|(?:\/\/|\/?\*|#|import\b|from\b|export \{|@|else\b|try\b
  |\} (?:else|catch|finally)\b).*)$
`;
const KEYWORD = regex`
  ^(?:if|elif|for|while|return|await|throw|raise|const|let|var|new|in|of|not|and|or|is|true|false
  |null|None|True|False|this|self|with|yield|def|function)$
`;
const STATEMENT =
  /^(?:if|elif|for|while|return|await|throw|raise|const|let|var|with)\b|^[\w.]+ ?=[^=]/;

interface Line extends Span {
  number: number;
  form: string;
}

export interface Block extends Span {
  path: string;
  line: number;
  lastLine: number;
}

/**
 * A file's lines of logic, with the names of variables taken out. What is called, keys and literals
 * stay.
 */
function linesOf(text: string): Line[] {
  const code = text.replace(/"""[\s\S]*?"""|^[ \t]*\/\*[\s\S]*?\*\//gm, (block) =>
    block.replace(/[^\n]/g, " "),
  );
  let start = 0;
  return code.split("\n").flatMap((raw, at) => {
    const span = { start: start + raw.length - raw.trimStart().length, end: start + raw.length };
    start += raw.length + 1;
    if (raw.length > 400 || INSIGNIFICANT.test(raw.trim())) return [];
    const form = raw
      .trim()
      .replace(/"[^"]*"|'[^']*'|\.\w+|\w+(?=[(:])|([a-z_]\w*)|\w+/g, (word, variable) =>
        variable && !KEYWORD.test(word) ? "_" : word.replaceAll("'", '"'),
      );
    return [{ ...span, number: at + 1, form: form.replace(/[;,]$/, "") }];
  });
}

/** Each run of lines that is long and varied enough to be worth sharing, by its form. */
export function windowsOf(path: string, text: string): [string, Block][] {
  const lines = linesOf(text);
  return lines
    .slice(0, Math.max(0, lines.length - WINDOW + 1))
    .flatMap((first, at): [string, Block][] => {
      const run = lines.slice(at, at + WINDOW);
      const forms = [...new Set(run.map(({ form }) => form))];
      const isLogic =
        forms.length >= WINDOW - 2 &&
        forms.filter((form) => form.includes("(")).length >= FEWEST_CALLS &&
        forms.filter((form) => STATEMENT.test(form)).length >= FEWEST_STATEMENTS;
      // A run that crosses into the next method is no block that one function could hold.
      const isBoilerplate = forms.slice(1).some((form) => /^(?:_ )?(?:def|_) \w+[(:]/.test(form));
      const last = run.at(-1) as Line;
      return isLogic && !isBoilerplate
        ? [
            [
              run.map(({ form }) => form).join("\n"),
              {
                path,
                start: first.start,
                end: last.end,
                line: first.number,
                lastLine: last.number,
              },
            ],
          ]
        : [];
    });
}

type Texts = Iterable<[string, string]>;

/**
 * The blocks of which the change made one more copy, each with its twin. Overlapping ones are
 * joined.
 */
export function newCopies(
  before: Texts,
  after: Texts,
  others: Texts,
): { copy: Block; twin: Block }[] {
  const index = (
    texts: Texts,
    isWanted: (form: string) => boolean = () => true,
  ): Map<string, Block[]> => {
    const blocks = new Map<string, Block[]>();
    for (const [path, text] of texts)
      for (const [form, block] of windowsOf(path, text))
        if (isWanted(form)) cached(blocks, form, () => []).push(block);
    return blocks;
  };
  const [oldBlocks, present] = [index(before), index(after)];
  const grown = new Map(
    [...present].filter(([form, blocks]) => blocks.length > (oldBlocks.get(form)?.length ?? 0)),
  );
  const elsewhere =
    grown.size > 0 ? index(others, (form) => grown.has(form)) : new Map<string, Block[]>();
  const pairs = [...grown].flatMap(([form, blocks]) => {
    const hadIt = ({ path }: Block): number =>
      Number(!!oldBlocks.get(form)?.some((old) => old.path === path));
    const [twin, ...copies] = [
      ...(elsewhere.get(form)?.slice(0, 1) ?? []),
      ...blocks.toSorted((a, b) => hadIt(b) - hadIt(a)),
    ];
    const fresh = copies.slice(-(blocks.length - (oldBlocks.get(form)?.length ?? 0)));
    return twin
      ? fresh
          .filter((copy) => copy.path !== twin.path || copy.start >= twin.end)
          .map((copy) => ({ copy: { ...copy }, twin }))
      : [];
  });
  const joined: typeof pairs = [];
  for (const pair of pairs.sort(
    (a, b) => a.copy.path.localeCompare(b.copy.path) || a.copy.start - b.copy.start,
  )) {
    const last = joined.at(-1)?.copy;
    if (last?.path === pair.copy.path && pair.copy.start <= last.end)
      Object.assign(last, { end: pair.copy.end, lastLine: pair.copy.lastLine });
    else joined.push(pair);
  }
  return joined;
}
