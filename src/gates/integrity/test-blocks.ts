import type { Span } from "../../model/finding.ts";
import { extensionOf } from "../../model/paths.ts";
import { regex } from "../../model/regex.ts";

/* Finds a file's tests by its text alone, which is many times quicker than parsing it. */

export interface Block extends Span {
  title: string;
  /** Its text without its title. */
  code: string;
  /** How many lines of other code stand before it, which tells its suite. */
  place: number;
}

/** The start of a test, up to its title. */
const HEADS: Record<string, RegExp> = {
  py: /^(?:\s*@(?:(?!\s*(?:async )?(?:def|class) ).*\n)+)?\s*(?:async )?def (test\w*)\(/,
  go: /^func (?:\(.*?\) )?(Test(?![a-z])\w*)\(/,
  java: /^(?:\s*@.*\n)*?\s*@Test\b.*?\s(?:\s*@.*\n)*\s*(?:public )?void (\w+)\(/,
  js: /^\s*(?:test|it)\(\s*("[^"\\\n]*"|'[^'\\\n]*'),/,
};
const MAY_START = /^\s*(?:@|(?:async )?(?:def|function) |func |test\(|it\()/;
const IMPORT = /^(?:import .*["';]|import [\w., ]+|from [\w.]+ import [\w, ]+|\t"[\w./-]+")\s*$/;
const FUNCTION = regex`
  ^(?:@pytest(?:_asyncio)?\.fixture(?!.*(?:autouse|name=)).*\n)?
  (?:(?:async )?(?:def|function)|func) (\w+)\(
`;
const SHORT_STRING = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const LONG_STRING = String.raw`"""[\s\S]*?"""|'''[\s\S]*?'''`;
const NO_CODE_IN_PYTHON = new RegExp(`${LONG_STRING}|${SHORT_STRING}|#.*`, "g");
const NO_CODE = new RegExp(
  [LONG_STRING, SHORT_STRING, "`[^`]*`", String.raw`\/\/.*|\/\*[\s\S]*?\*\/`].join("|"),
  "g",
);
/** It stands for each character of a string or a comment. */
const MASK = "\0";

const countOf = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;
const isWhole = (code: string): boolean => countOf(code, /[([{]/g) === countOf(code, /[)\]}]/g);

/** The line after the statement that starts on this one, as its indentation tells. */
function endOf(masked: string[], first: number): number {
  const indent = masked[first]?.search(/\S/) ?? 0;
  let isDecorator = false;
  for (let at = first; at < masked.length; at++) {
    const line = masked[at] ?? "";
    const own = line.startsWith(MASK) ? -1 : line.search(/\S/);
    if (own < 0 || own > indent || (own === indent && /^\s*[)\]}]/.test(line))) continue;
    if (at > first && (own < indent || !isDecorator)) return at;
    isDecorator = /^\s*@/.test(line) && !/\) *\{/.test(line);
  }
  return masked.length;
}

/**
 * A file's tests, and its other lines but for imports and the functions that its `other` version
 * never names.
 */
export function blocksOf(
  path: string,
  text: string,
  other: string,
): { tests: Block[]; frame: string } {
  const extension = extensionOf(path);
  const head = HEADS[extension] ?? (HEADS.js as RegExp);
  const lines = text.split(/(?<=\n)/);
  const masked = text
    .replace(extension === "py" ? NO_CODE_IN_PYTHON : NO_CODE, (one) => one.replace(/[^\n]/g, MASK))
    .split(/(?<=\n)/);
  const tests: Block[] = [];
  const frame: string[] = [];
  for (let [at, start] = [0, 0]; at < lines.length; ) {
    const line = lines[at] ?? "";
    const mayStart = MAY_START.test(masked[at] ?? "");
    const end = mayStart ? endOf(masked, at) : at + 1;
    const whole =
      mayStart && isWhole(masked.slice(at, end).join("")) ? lines.slice(at, end).join("") : "";
    const [opening, title] = head.exec(whole) ?? [];
    const name = FUNCTION.exec(whole)?.[1];
    const isUnused = !title && !!name && !/^(?:TestMain|init)$/.test(name) && !other.includes(name);
    const length = title || isUnused ? whole.length : line.length;
    if (opening && title && title !== "TestMain") {
      const code = (opening.slice(0, -title.length - 1) + whole.slice(opening.length)).trimEnd();
      tests.push({ start, end: start + length, title, code, place: frame.length });
    } else if (!isUnused && line.trim() && !IMPORT.test(line)) frame.push(title ? whole : line);
    at = title || isUnused ? end : at + 1;
    start += length;
  }
  return { tests, frame: frame.join("") };
}
