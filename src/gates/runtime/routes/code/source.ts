import { Outline, type Term } from "../../../../languages/contract/outline.ts";
import { languageFor } from "../../../../languages/index.ts";
import { scriptOf } from "../../../../languages/scripts.ts";
import { TooComplex } from "../../../../model/failure.ts";
import { Lines } from "../../../../model/lines.ts";
import { withoutLayout } from "../../../../syntax/normal-form.ts";
import { withParsed } from "../../../../syntax/parse.ts";
import { blanked } from "../../../../syntax/repair.ts";

/** A file's outline, and the way back from its terms to its text. */
export interface Source {
  outline: Outline;
  lineOf(term: Term): number;
  /** A term's code without comments and layout. */
  formOf(term: Term): string;
}

/** Code of this size is generated. */
const LARGEST = 500_000;

export function emptySource(file: string): Source {
  return { outline: new Outline(file), lineOf: () => 1, formOf: () => "" };
}

export async function readSource(file: string, text: string): Promise<Source> {
  const script = text.length > LARGEST ? undefined : await scriptOf(file, text);
  const read = script && (await languageFor(script.syntax).outline?.());
  if (!script || !read) return emptySource(file);
  const outline = new Outline(file);
  const lines = new Lines(text);
  try {
    const code = await withParsed(
      script.syntax,
      script.text,
      () => false,
      ({ root }) => {
        read(root, outline);
        return blanked(script.text, root.comments());
      },
    );
    return {
      outline,
      lineOf: ({ start }) => lines.lineAt(script.toFile(start)),
      formOf: ({ start, end }) => withoutLayout(code.slice(start, end)),
    };
  } catch (error) {
    // Such a file still counts as a whole, through the import graph.
    if (error instanceof TooComplex || error instanceof RangeError) return emptySource(file);
    throw error;
  }
}
