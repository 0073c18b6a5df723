import type { Policy } from "../config/policy.ts";
import { FIXABLE } from "../gates/review/selection.ts";
import { scriptOf } from "../languages/scripts.ts";
import type { Change } from "../model/change.ts";
import { textOf } from "../model/change.ts";
import type { TextEdit } from "../model/finding.ts";
import { groupBy } from "../model/maps.ts";
import { withParsed } from "../syntax/parse.ts";
import type { Repo } from "../system/git/repo.ts";
import { tidied } from "./leftover-space.ts";
import { completed } from "./removals.ts";
import { runStaticGates } from "./static-gates.ts";

export interface Fix {
  path: string;
  before: string;
  after: string;
  /** Each applies to the result of the one before. */
  edits: TextEdit[];
  /** Why it must not be written. */
  refusal?: string;
}

const MOST_ROUNDS = 12;
const LINE_END = /\r\n?|\n/;
const ENDLESS = "a rule's fix matches its own result again and again";

/** Of edits that overlap, the first; the next round sees whether the others still apply. */
function compatible(all: TextEdit[]): TextEdit[] {
  const edits: TextEdit[] = [];
  for (const edit of all.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (edit.start >= (edits[0]?.end ?? 0)) edits.unshift(edit);
  }
  return edits;
}

const applied = (text: string, edit: TextEdit): string =>
  text.slice(0, edit.start) + edit.text + text.slice(edit.end);

/** Makes edits that are given last in the file first, each with the space that it would leave. */
function withEdits(fix: Fix, edits: TextEdit[]): Fix {
  let { after } = fix;
  const made = edits.map((edit, at) => {
    const whole = tidied(edit, after, edits[at + 1]?.end ?? 0);
    after = applied(after, whole);
    return whole;
  });
  return { ...fix, after, edits: [...fix.edits, ...made] };
}

async function parses(path: string, text: string): Promise<boolean> {
  const script = await scriptOf(path, text);
  return (
    !!script &&
    withParsed(
      script.syntax,
      script.text,
      () => true,
      ({ unparsed }) => unparsed.length === 0,
    )
  );
}

const syntaxRefusal = async (path: string, text: string): Promise<string | undefined> =>
  (await parses(path, text)) ? undefined : "it would not parse afterwards";

/** Works out the safe edits to new findings, in memory, until one more run would change nothing. */
export async function planFixes(change: Change, policy: Policy, repo?: Repo): Promise<Fix[]> {
  const fixes = new Map<string, Fix>();
  const read: Change["read"] = (path) =>
    fixes.has(path) ? { kind: "text", text: fixes.get(path)?.after ?? "" } : change.read(path);
  const gates = policy.customRules.length > 0 ? (["security"] as const) : [];
  for (let round = 0; round <= MOST_ROUNDS; round++) {
    const { findings } = await runStaticGates({ ...change, read, branches: [] }, policy, {
      repo,
      gates,
      review: FIXABLE,
    });
    const byFile = groupBy(
      findings.filter(
        ({ edit, file }) =>
          edit &&
          edit.text !== textOf(read(file))?.slice(edit.start, edit.end) &&
          !fixes.get(file)?.refusal,
      ),
      ({ file }) => file,
    );
    let isDone = true;
    for (const [path, own] of byFile) {
      const before = textOf(change.read(path)) ?? "";
      const fix = fixes.get(path) ?? { path, before, after: before, edits: [] };
      const asked = own.flatMap(({ edit }) => edit ?? []);
      const edits = compatible(await completed(path, fix.after, asked));
      if (edits.length === 0) continue;
      isDone = false;
      const next = withEdits(fix, edits);
      const isEndless = round === MOST_ROUNDS || next.after.length > before.length * 10 + 1000;
      const refusal = isEndless ? ENDLESS : await syntaxRefusal(path, next.after);
      fixes.set(path, refusal ? { ...fix, refusal } : next);
    }
    if (isDone) break;
  }
  return [...fixes.values()];
}

/**
 * Makes a fix's edits in the file as it was saved, whose BOM and line ends the analysis never saw.
 */
export function inSavedForm(saved: string, { edits }: Fix): string {
  return edits.reduce((text, edit) => {
    const extras = [...text.matchAll(/^\uFEFF|\r(?=\n)/g)].map(
      ({ index, 0: found }, at) => index - at - Number(found === "\uFEFF"),
    );
    const savedAt = (offset: number): number =>
      offset + extras.filter((extra) => extra < offset).length;
    const [start, end] = [savedAt(edit.start), savedAt(edit.end)];
    const eol = (LINE_END.exec(text.slice(start)) ?? LINE_END.exec(text))?.[0] ?? "\n";
    return applied(text, { start, end, text: edit.text.replaceAll("\n", eol) });
  }, saved);
}
