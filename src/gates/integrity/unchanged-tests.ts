import type { Span } from "../../model/finding.ts";
import { groupBy } from "../../model/maps.ts";
import { withoutLayout } from "../../syntax/normal-form.ts";
import { takesShortcuts } from "../../system/self.ts";
import type { Edit } from "./edits.ts";
import { type Block, blocksOf } from "./test-blocks.ts";

const TABLE = /parametrize|subTest|\brange |\bfor\b|forEach/;
/** Below this, reading every test costs next to nothing. */
const FEW = 8;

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
  const old = blocksOf(edit.path, edit.before, edit.text);
  const now = blocksOf(edit.path, edit.text, edit.before);
  if (!takesShortcuts() || old.tests.length < FEW || old.frame !== now.frame) return edit;
  const twins = twinsOf(old.tests, now.tests);
  const continued = new Set(twins.values());
  const gone = old.tests.filter((test) => !continued.has(test));
  const written = now.tests.filter((test) => !twins.has(test));
  const changed = [...gone, ...written];
  const forms = new Set(changed.map(({ code }) => withoutLayout(code)));
  const named = new Set(changed.flatMap(({ code }) => code.match(/\w+/g) ?? []));
  const goneValues = gone.map(({ code }) => code.match(/\b\d+\b|(?<=["'])\w+(?=["'])/g) ?? []);
  const lostRows = gone
    .flatMap(({ code }) => code.split("\n").map((line) => line.trim()))
    .filter((line) => line.endsWith(",") && !written.some(({ code }) => code.includes(line)));
  const holdsWhatIsGone = (code: string): boolean =>
    goneValues.some((values) => values.every((one) => code.includes(one))) ||
    lostRows.some((row) => code.includes(row));
  // A changed test may call it, or may have been removed as its duplicate or as a row of its table.
  const isNeeded = ({ title, code }: Block): boolean =>
    named.has(title) ||
    forms.has(withoutLayout(code)) ||
    (TABLE.test(code) && holdsWhatIsGone(code));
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
