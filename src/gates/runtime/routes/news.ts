import type { Term } from "../../../languages/contract/outline.ts";
import { cached } from "../../../model/maps.ts";
import type { Code } from "./code/code.ts";
import { readSource } from "./code/source.ts";

/** What a change wrote in one file. */
export interface News {
  has(term: Term): boolean;
  /** For a class in which only methods changed, their names. */
  methodsOf(term: Term): string[];
}

/** Without the text from before, all of the file is new. */
export async function newsIn(code: Code, file: string, before: string | undefined): Promise<News> {
  const old = await readSource(file, before ?? "");
  const forms = new Set(old.outline.terms.map(old.formOf));
  const verdicts = new Map<Term, boolean>();
  const has = (term: Term): boolean =>
    term.file === file &&
    cached(verdicts, term, () => !forms.has(code.sourceOf(file).formOf(term)));
  const methodsOf = (term: Term): string[] => {
    const fields = term.is === "class" ? [...term.fields].filter(([, value]) => has(value)) : [];
    return fields.every(([, value]) => value.is === "function") ? fields.map(([name]) => name) : [];
  };
  return { has, methodsOf };
}
