import { TooComplex } from "../../../../model/failure.ts";
import { Lines } from "../../../../model/lines.ts";
import { withoutLayout } from "../../../../syntax/normal-form.ts";
import { withParsed } from "../../../../syntax/parse.ts";
import { blanked } from "../../../../syntax/repair.ts";
import { scriptOf } from "../../../../syntax/scripts.ts";
import { readJavascript } from "./read-js.ts";
import { readPython } from "./read-py.ts";
import { Outline, type Term } from "./term.ts";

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
  if (!script) return emptySource(file);
  const outline = new Outline(file);
  const lines = new Lines(text);
  const read = script.language.family === "py" ? readPython : readJavascript;
  try {
    const code = await withParsed(
      script.language,
      script.text,
      () => false,
      ({ root }) => {
        read(root, outline);
        return blanked(script.text, root.findAll({ kind: "comment" }));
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
