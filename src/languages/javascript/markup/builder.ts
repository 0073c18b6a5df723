import type { Span } from "../../../model/finding.ts";
import { countUpTo } from "../../../model/lines.ts";
import type { Script, Syntax } from "../../../syntax/script.ts";

/**
 * Joins pieces of a file, and code that stands for its template, into one script that maps back to
 * the file.
 */
export class ScriptBuilder {
  private readonly file: string;
  private readonly pieces: { at: number; from: number; isCopy: boolean }[] = [];
  private text = "";

  constructor(file: string) {
    this.file = file;
  }

  /** `code` stands for the span where it is given, and must be as long. */
  copy({ start, end }: Span, code = this.file.slice(start, end)): this {
    this.pieces.push({ at: this.text.length, from: start, isCopy: true });
    this.text += code;
    return this;
  }

  /** Adds code that the file does not hold. A finding in it points to `anchor`. */
  add(code: string, anchor: number): this {
    this.pieces.push({ at: this.text.length, from: anchor, isCopy: false });
    this.text += code;
    return this;
  }

  /** A value that the template hands to one of the `$template` sinks in rules/. */
  sink(name: string, anchor: number, value: Span): this {
    return this.add(`$template.${name}(`, anchor).copy(value).add("\n);\n", value.end);
  }

  /** Code that runs on an event, at a time unknown. */
  handler(code: Span): this {
    return this.add("$template.on(async () => {", code.start).copy(code).add("\n});\n", code.end);
  }

  /** A variable that a form control writes to. */
  input(target: Span): this {
    return this.add("$template.on(() => {", target.start)
      .copy(target)
      .add(" = userInput;});\n", target.end);
  }

  loop(item: string, list: Span): this {
    return this.add(`for (const ${item} of (`, list.start).copy(list).add("\n)) {\n", list.end);
  }

  close(anchor: number): this {
    return this.add("}\n", anchor);
  }

  finish(syntax: Syntax): Script {
    const toFile = (offset: number): number => {
      const piece = this.pieces[countUpTo(this.pieces, ({ at }) => at <= offset) - 1];
      return piece ? Math.max(0, piece.from + (piece.isCopy ? offset - piece.at : 0)) : 0;
    };
    return { syntax, text: this.text, toFile };
  }
}
