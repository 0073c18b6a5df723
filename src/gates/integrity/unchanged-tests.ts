import type { Span } from "../../model/finding.ts";
import { groupBy } from "../../model/maps.ts";
import { extensionOf } from "../../model/paths.ts";
import { withoutLayout } from "../../syntax/normal-form.ts";
import { takesShortcuts } from "../../system/self.ts";
import type { Edit } from "./edits.ts";

interface Block extends Span {
  title: string;
  /** Its text without its title. */
  code: string;
  /** How many lines of other code stand before it, which tells its suite. */
  place: number;
}

/** The start of a test, up to its title. */
const HEADS: Record<string, RegExp> = {
  py: /^(?:\s*@.*\n)*\s*(?:async )?def (test\w*)\(/,
  go: /^func (?:\(.*?\) )?(Test(?![a-z])\w*)\(/,
  java: /^(?:\s*@.*\n)*?\s*@Test\b.*?\s(?:\s*@.*\n)*\s*(?:public )?void (\w+)\(/,
  js: /^\s*(?:test|it)\(\s*("[^"\\\n]*"|'[^'\\\n]*'),/,
};
const IMPORT = /^(?:import .*["';]|import [\w., ]+|from [\w.]+ import [\w, ]+|\t"[\w./-]+")\s*$/;
const FUNCTION = /^(?:(?:async )?(?:def|function)|func) (\w+)\(/;
const TABLE = /parametrize|subTest|\brange |\bfor\b|forEach/;
/** Below this, reading every test costs next to nothing. */
const FEW = 30;

const indentOf = (line: string): number => line.search(/\S/);
const countOf = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;
const isWhole = (text: string): boolean =>
  countOf(text, /[([{]/g) === countOf(text, /[)\]}]/g) &&
  [/`/g, /"""/g, /'''/g].every((quote) => countOf(text, quote) % 2 === 0);

/** The line after the statement that starts on this one, as its indentation tells. */
function endOf(lines: string[], first: number): number {
  const indent = indentOf(lines[first] ?? "");
  const continues = (line: string, above: string): boolean =>
    indentOf(line) < 0 ||
    indentOf(line) > indent ||
    (indentOf(line) === indent && (/^\s*[)}]/.test(line) || /^\s*@[^{]*$/.test(above)));
  let end = first + 1;
  while (end < lines.length && continues(lines[end] ?? "", lines[end - 1] ?? "")) end++;
  return end;
}

/** A file's tests, and its other lines but for imports and the functions that `other` never names. */
function split(text: string, other: string, head: RegExp): { tests: Block[]; frame: string } {
  const lines = text.split(/(?<=\n)/);
  const tests: Block[] = [];
  const frame: string[] = [];
  for (let [at, start] = [0, 0]; at < lines.length; ) {
    const line = lines[at] ?? "";
    const mayStart = /^\s*(?:@|(?:async )?(?:def|function) |func |test\(|it\()/.test(line);
    const end = mayStart ? endOf(lines, at) : at + 1;
    const whole = lines.slice(at, end).join("");
    const [opening, title] = (mayStart && isWhole(whole) && head.exec(whole)) || [];
    const name = FUNCTION.exec(line)?.[1];
    const isUnused =
      !title &&
      !!name &&
      !/^(?:TestMain|init)$/.test(name) &&
      isWhole(whole) &&
      !other.includes(name);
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

function blanked(text: string, spans: Span[]): string {
  const pieces = spans.map(
    ({ start, end }, at) =>
      text.slice(spans[at - 1]?.end ?? 0, start) + text.slice(start, end).replace(/./g, " "),
  );
  return pieces.join("") + text.slice(spans.at(-1)?.end ?? 0);
}

/** The same test before and after, under any title that no other test of its file has gained. */
function twinsOf(before: Block[], after: Block[]): Map<Block, Block> {
  const keyOf = ({ place, code }: Block): string => `${place} ${code}`;
  const waiting = groupBy(before, keyOf);
  const [oldTitles, titles] = [before, after].map((tests) => groupBy(tests, ({ title }) => title));
  const twins = new Map<Block, Block>();
  for (const now of after) {
    const isShadowed =
      (titles?.get(now.title)?.length ?? 0) > (oldTitles?.get(now.title)?.length ?? 1);
    const old = isShadowed ? undefined : waiting.get(keyOf(now))?.shift();
    if (old) twins.set(now, old);
  }
  return twins;
}

/**
 * Both versions with spaces in the place of the tests that are the same in both, so that these are
 * not even parsed. Where the code round the tests has changed, any of them may have, and all stay.
 */
export function withoutUnchangedTests(edit: Edit): Pick<Edit, "before" | "text"> {
  const head = HEADS[extensionOf(edit.path)] ?? (HEADS.js as RegExp);
  const [old, now] = [split(edit.before, edit.text, head), split(edit.text, edit.before, head)];
  if (!takesShortcuts() || old.tests.length < FEW || old.frame !== now.frame) return edit;
  const twins = twinsOf(old.tests, now.tests);
  const continued = new Set(twins.values());
  const gone = old.tests.filter((test) => !continued.has(test));
  const changed = [...gone, ...now.tests.filter((test) => !twins.has(test))];
  const forms = new Set(changed.map(({ code }) => withoutLayout(code)));
  const named = new Set(changed.flatMap(({ code }) => code.match(/\w+/g) ?? []));
  const goneValues = gone.map(({ code }) => code.match(/\b\d+\b|(?<=["'])\w+(?=["'])/g) ?? []);
  // A changed test may call it, or may have been removed as its duplicate or as a row of its table.
  const isNeeded = ({ title, code }: Block): boolean =>
    named.has(title) ||
    forms.has(withoutLayout(code)) ||
    (TABLE.test(code) && goneValues.some((values) => values.every((one) => code.includes(one))));
  // The first of each row stays, to show what became of the row: a string may now hold it.
  const idle = now.tests.filter((test, at) => {
    const above = now.tests[at - 1];
    return (
      twins.has(test) &&
      !!above &&
      twins.has(above) &&
      above.place === test.place &&
      !isNeeded(test)
    );
  });
  const oldIdle = idle.flatMap((test) => twins.get(test) ?? []).sort((a, b) => a.start - b.start);
  return { before: blanked(edit.before, oldIdle), text: blanked(edit.text, idle) };
}
