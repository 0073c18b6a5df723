import type { Span } from "../model/finding.ts";
import { regexWith } from "../model/regex.ts";

const spaces = (text: string): string => text.replace(/[^\n]/g, " ");

const VARIANCE = /(?<=[<,]\s{0,40})(?:in out|in|out)(?= [A-Z_]\w*\s*(?:[,>=]|extends\b))/g;
/**
 * A generic call signature that follows another member of a type with no semicolon between them.
 */
const UNSEPARATED_SIGNATURE = regexWith("g")`
  ((?:[\w\])}"']|[^=]>)[ \t]*\n(?:[ \t]*
  (?:\/\*\*?(?:[^*]|\*(?!\/))*\*\/|\/\/[^\n]*)?\n){0,8}[ \t]*)[ \t](?=<(?:const |[A-Z_]|\n))
`;
/** The grammar takes an escaped backtick for the end of a template type. */
const TEMPLATE_TYPE = /\btype \w+(?:<.{0,200}>)? =\s{1,20}`.*/g;
const TYPE_ONLY_STAR = /(?<=\bexport )type(?= \*)/g;
const TYPE_IMPORT = /(?<=[:<|&=,] ?|typeof )import\((["'])[^"'\n]+\1\)(?=\.[A-Z]|[>[])/g;

/**
 * Rewrites valid type syntax that the TypeScript grammar rejects. Every offset stays where it was.
 */
export function withSimplerTypes(text: string): string {
  return text
    .replace(VARIANCE, spaces)
    .replace(UNSEPARATED_SIGNATURE, "$1;")
    .replace(/(?<=\b(?:let|const|var) )as(?=\s*:)/g, "a_")
    .replace(TEMPLATE_TYPE, (type) => type.replaceAll("\\`", "  "))
    .replace(TYPE_ONLY_STAR, spaces)
    .replace(TYPE_IMPORT, (found) => "T".repeat(found.length));
}

const STATEMENT_START = regexWith("gm")`
  ^(?:export|import|from|const|let|var|function|async|class|interface|type|declare|namespace|enum
  |abstract|def)\b|(?<=\n\n|;\n)[\w$@/]
`;

/** Cuts a text where a top-level statement seems to begin, judged without a parser. */
export function topLevelPieces(text: string): Span[] {
  const starts = [
    ...new Set([0, ...[...text.matchAll(STATEMENT_START)].map((match) => match.index)]),
  ];
  return starts.map((start, at) => ({ start, end: starts[at + 1] ?? text.length }));
}

export function blanked(text: string, spans: Span[]): string {
  let result = "";
  for (const { start, end } of spans)
    result += text.slice(result.length, start) + spaces(text.slice(start, end));
  return result + text.slice(result.length);
}

const DOC_COMMENT = /^[ \t]*\/\*\*\n(?:[ \t]*\*(?!\/).*\n){0,1000}[ \t]*\*\/$/gm;

/**
 * A text without its documentation blocks, whose examples name all kinds of things. One that may be
 * inside a template stays.
 */
export function withoutDocs(text: string): string {
  let done = 0;
  let quotes = 0;
  return text.replace(DOC_COMMENT, (block, at: number) => {
    for (
      let found = text.indexOf("`", done);
      found >= 0 && found < at;
      found = text.indexOf("`", found + 1)
    )
      quotes++;
    done = quotes % 2 === 0 ? at + block.length : at;
    return quotes % 2 === 0 && block.indexOf("*/") === block.length - 2 ? "" : block;
  });
}

/** Since Go 1.26 `new` takes a value too, which the grammar reads only in another function's call. */
export function withPlainNew(text: string, damaged: Span[]): string {
  return text.replace(/\bnew\(/g, (call, at: number) =>
    damaged.some(({ start, end }) => start <= at && at < end) ? "New(" : call,
  );
}

/** The grammars take every `using` for the keyword, which it is only before a variable's name. */
export const withPlainUsing = (text: string): string =>
  text.replace(/(?<![\w$.])using(?![\w$]|[ \t]+[\w$]+\s*(?:[=:]|of\b))/g, "usinG");
