import { type Program, programOf } from "../../../flow/index.ts";
import type { Language } from "../../../languages/contract/language.ts";
import { languageOf, syntaxOf } from "../../../languages/index.ts";
import { Lines } from "../../../model/lines.ts";
import { cached } from "../../../model/maps.ts";
import { extensionOf } from "../../../model/paths.ts";
import { engineFor } from "../../../syntax/engine.ts";
import { type OpenTree, openParsed, parseAtOnce } from "../../../syntax/parse.ts";
import type { Grammar, Parse } from "../../../syntax/scanner.ts";
import type { Script } from "../../../syntax/script.ts";
import type { SourceFile } from "../../findings.ts";

/** A tree takes some 60 times its text's size. */
const MOST_OPEN_TEXT = 1.5 * 2 ** 20;

interface Open {
  program: Program;
  text: string;
  tree: OpenTree;
  /** The scans that hold it, and may be waiting for something else. */
  borrowers: number;
}

export interface Borrowed extends Pick<Open, "program" | "tree"> {
  giveBack(): void;
}

function lent(opened: Open): Borrowed {
  opened.borrowers++;
  return { ...opened, giveBack: () => void opened.borrowers-- };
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
  async prepare(language: Language, paths: string[]): Promise<void> {
    for (const grammar of new Set([...language.syntaxes.values()].flatMap((one) => one.grammars)))
      this.parsers.set(grammar, (await engineFor(grammar)).parse);
    const { markup } = language;
    if (markup && paths.some((path) => markup.extensions.has(extensionOf(path))))
      this.markupReaders.set(language, await markup.reader());
  }

  private scriptOf(path: string, text: string): Script | undefined {
    const syntax = syntaxOf(path);
    if (syntax) return { syntax, text, toFile: (offset) => offset };
    return this.markupReaders.get(languageOf(path) as Language)?.(extensionOf(path), text);
  }

  private find(path: string, text: string): Open | undefined {
    const known = this.byPath.get(path)?.find((one) => one.text === text);
    if (known && this.open.delete(known)) this.open.add(known);
    return known;
  }

  private opened(path: string, text: string, script: Script, tree: OpenTree): Open {
    const program = programOf(path, script, tree, this.sanitizers, new Lines(text));
    return { program, text, tree, borrowers: 0 };
  }

  private keep(opened: Open): Open {
    cached(this.byPath, opened.program.path, () => []).push(opened);
    this.open.add(opened);
    this.openText += opened.text.length;
    return opened;
  }

  programOf(path: string, text: string): Program | undefined {
    const known = this.find(path, text);
    const script = known ? undefined : this.scriptOf(path, text);
    if (!script) return known?.program;
    const tree = parseAtOnce(script, (grammar) => this.parsers.get(grammar) as Parse);
    return this.keep(this.opened(path, text, script, tree)).program;
  }

  /**
   * A file for its own scan. Where code that `matters` does not parse, the scan gets a tree of its
   * own, with as much of that code as can be saved.
   */
  async borrow(
    { path, text }: SourceFile,
    script: Script,
    matters: (code: string) => boolean,
  ): Promise<Borrowed> {
    const serves = (tree: OpenTree): boolean => tree.damaged()?.some(matters) === false;
    const known = this.find(path, text);
    known?.program.root.allow(Infinity);
    if (known && serves(known.tree)) return lent(known);
    const tree = await openParsed(script.syntax, script.text, matters);
    const opened = this.opened(path, text, script, tree);
    const isOfUse = !this.find(path, text) && serves(tree);
    return isOfUse ? lent(this.keep(opened)) : { ...opened, giveBack: tree.close };
  }

  /** Frees the files that were not needed for longest. No analysis may be under way. */
  trim(mostText = MOST_OPEN_TEXT): void {
    for (const opened of this.open) {
      if (this.openText <= mostText) return;
      if (opened.borrowers > 0) continue;
      const { path } = opened.program;
      this.byPath.set(path, this.byPath.get(path)?.filter((one) => one !== opened) ?? []);
      this.open.delete(opened);
      this.openText -= opened.text.length;
      opened.tree.close();
    }
  }
}
