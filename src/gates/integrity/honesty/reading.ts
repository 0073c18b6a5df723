import { type Program, programOf } from "../../../flow/index.ts";
import type { TestProbes, TestRigs } from "../../../languages/contract/test-rigs.ts";
import type { Framework } from "../../../languages/contract/tests.ts";
import { languageFor } from "../../../languages/index.ts";
import { scriptOf } from "../../../languages/scripts.ts";
import type { Span } from "../../../model/finding.ts";
import { withParsed } from "../../../syntax/parse.ts";

/** One parsed file, with what its language knows of tests. */
export interface Reading {
  program: Program;
  text: string;
  framework: Framework;
  probesIn: TestProbes;
  rigs: TestRigs | undefined;
  /** A node's place in the file, which in markup is not its place in the script. */
  spanOf(node: Span): Span;
}

/** What `find` sees in a file. It must give plain data, since the tree is closed after it. */
export async function findIn<T>(
  path: string,
  text: string,
  find: (reading: Reading) => T[],
): Promise<T[]> {
  const script = text ? await scriptOf(path, text) : undefined;
  if (!script) return [];
  const language = languageFor(script.syntax);
  const [framework, probesIn, rigs] = await Promise.all([
    language.tests(),
    language.testProbes(),
    language.testRigs?.(),
  ]);
  const spanOf = ({ start, end }: Span): Span => ({
    start: script.toFile(start),
    end: script.toFile(end),
  });
  return withParsed(
    script.syntax,
    script.text,
    () => false,
    (parsed) => {
      const program = programOf(path, script, parsed, []);
      return find({ program, text: script.text, framework, probesIn, rigs, spanOf });
    },
  );
}

/** Whether another text has this code, up to its line's end: `a = 1` is not in `a = 15`. */
export function standsIn(other: string, { text }: Reading, { start, end }: Span): boolean {
  const lineEnd = text.indexOf("\n", end);
  return lineEnd < 0
    ? other.endsWith(text.slice(start))
    : other.includes(text.slice(start, lineEnd + 1));
}

/** The items that no old one accounts for. Each old one accounts for one. */
export function beyond<T>(items: T[], old: T[], keyOf: (item: T) => string): T[] {
  const left = new Map<string, number>();
  for (const key of old.map(keyOf)) left.set(key, (left.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const count = left.get(keyOf(item)) ?? 0;
    left.set(keyOf(item), count - 1);
    return count <= 0;
  });
}
