import { type Program, programOf } from "../../../flow/index.ts";
import type { Language } from "../../../languages/contract/language.ts";
import { languageOf, syntaxOf } from "../../../languages/index.ts";
import { Lines } from "../../../model/lines.ts";
import { extensionOf } from "../../../model/paths.ts";
import { engineFor } from "../../../syntax/engine.ts";
import { parseAtOnce } from "../../../syntax/parse.ts";
import type { Grammar, Parse } from "../../../syntax/scanner.ts";
import type { Script } from "../../../syntax/script.ts";

/** A tree takes some 60 times its text's size. */
const MOST_OPEN_TEXT = 1.5 * 2 ** 20;

interface Open {
  program: Program;
  text: string;
  close(): void;
}

/**
 * The files that flows lead into, each parsed once for its content. Their functions' summaries
 * live with them, and so serve every sink and every version of the project.
 */
export class ParsedFiles {
  private readonly sanitizers: string[];
  private readonly parsers = new Map<Grammar, Parse>();
  private readonly markupReaders = new Map<Language, (extension: string, text: string) => Script>();
  /** The one that was used last comes last. */
  private readonly open = new Set<Open>();
  private readonly byPath = new Map<string, Open[]>();
  private openText = 0;

  constructor(sanitizers: string[]) {
    this.sanitizers = sanitizers;
  }

  /** An analysis cannot wait, so all that it may need of a language is loaded before it. */
  async prepare(language: Language): Promise<void> {
    for (const grammar of new Set([...language.syntaxes.values()].flatMap((one) => one.grammars)))
      this.parsers.set(grammar, (await engineFor(grammar)).parse);
    if (language.markup) this.markupReaders.set(language, await language.markup.reader());
  }

  private scriptOf(path: string, text: string): Script | undefined {
    const syntax = syntaxOf(path);
    if (syntax) return { syntax, text, toFile: (offset) => offset };
    return this.markupReaders.get(languageOf(path) as Language)?.(extensionOf(path), text);
  }

  programOf(path: string, text: string): Program | undefined {
    const versions = this.byPath.get(path) ?? [];
    const known = versions.find((one) => one.text === text);
    if (known) {
      this.open.delete(known);
      this.open.add(known);
      return known.program;
    }
    const script = this.scriptOf(path, text);
    if (!script) return undefined;
    const parsed = parseAtOnce(script, (grammar) => this.parsers.get(grammar) as Parse);
    const program = programOf(path, script, parsed, this.sanitizers, new Lines(text));
    const opened = { program, text, close: parsed.close };
    this.byPath.set(path, [...versions, opened]);
    this.open.add(opened);
    this.openText += text.length;
    return program;
  }

  /** Frees the files that were not needed for longest. No analysis may be under way. */
  trim(): void {
    for (const opened of this.open) {
      if (this.openText <= MOST_OPEN_TEXT) return;
      const { path } = opened.program;
      this.byPath.set(path, this.byPath.get(path)?.filter((one) => one !== opened) ?? []);
      this.open.delete(opened);
      this.openText -= opened.text.length;
      opened.close();
    }
  }
}
