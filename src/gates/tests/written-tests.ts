import { programOf } from "../../flow/index.ts";
import type { Tree } from "../../graph/tree.ts";
import { isTestFile, languageFor, syntaxOf } from "../../languages/index.ts";
import { textOf } from "../../model/change.ts";
import type { Span } from "../../model/finding.ts";
import { Lines } from "../../model/lines.ts";
import { cached } from "../../model/maps.ts";
import { normalForm } from "../../syntax/normal-form.ts";
import { withParsed } from "../../syntax/parse.ts";
import type { SourceFile } from "../findings.ts";

/** A test as its file has it. One of these may be many tests to the runner. */
export interface WrittenTest {
  file: string;
  span: Span;
  whole: Span;
  title: string;
  isTable: boolean;
  /** Its code and its table, without its title and layout. */
  form: string;
  /** It is skipped, or the like, in so many words. */
  isMarked: boolean;
}

export function sourceIn(tree: Tree, path: string): SourceFile {
  const text = (tree.has(path) && textOf(tree.read(path))) || "";
  return { path, text, lines: new Lines(text) };
}

async function testsOf({ path, text }: SourceFile): Promise<WrittenTest[]> {
  const syntax = syntaxOf(path);
  if (!syntax || !text) return [];
  const framework = await languageFor(syntax).tests();
  return withParsed(
    syntax,
    text,
    () => false,
    (parsed) => {
      const program = programOf(path, { syntax, text, toFile: (offset) => offset }, parsed, []);
      return framework.testsIn(program).map(({ title, marks, node, head, body, isTable }) => ({
        file: path,
        span: head.span,
        whole: node.span,
        title,
        isTable,
        form: normalForm(isTable || !body ? node : body),
        isMarked: marks.length > 0,
      }));
    },
  );
}

export async function writtenTests(tree: Tree, paths: string[]): Promise<WrittenTest[]> {
  const tests: WrittenTest[] = [];
  for (const path of paths.filter(isTestFile)) tests.push(...(await testsOf(sourceIn(tree, path))));
  return tests;
}

/** A table's rows fill the holes in a title, or follow it in brackets. */
function namesOf(title: string): RegExp {
  const pattern = title
    .replace(/^`|`$/g, "")
    .split(/%[a-z#$]|\$\{[^}]*\}|\$[\w.]+/)
    .map((part) => part.replace(/\W/g, "\\$&"))
    .join(".*");
  return new RegExp(`(?:^| > )${pattern}(?:\\[.*\\])?$`, "s");
}

const patterns = new Map<string, RegExp>();

export const isTitled = (name: string, { title }: WrittenTest): boolean =>
  cached(patterns, title, () => namesOf(title)).test(name);
