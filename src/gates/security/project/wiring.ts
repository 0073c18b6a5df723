import { posix } from "node:path";
import { languageOf } from "../../../languages/index.ts";
import { regexWith } from "../../../model/regex.ts";
import type { FileSearch } from "./consulted.ts";

/*
 * An edit can lead old callers to an old function and stand on none of the ways between them: it
 * points an import elsewhere, adds to an index file, or hands an object in. This reads such edits
 * from the text. A false match only costs the time to follow all callers.
 */

const WORD = /[\p{L}_$][\p{L}\d_$]*/gu;
const BARE_WORD = /(?<![\p{L}\d_$]|[^.]\.)[\p{L}_$][\p{L}\d_$]*/gu;
const IMPORT = regexWith("gm")`
  ^[ \t]*(?:import|export)\s(?<list>[^;"'=()]{0,4000}?)\bfrom\s*["'](?<module>.*?)["']
  |^[ \t]*from[ \t]+(?<pythonModule>\S+)[ \t]+import\b(?<pythonList>\s*\([^)]*\)|.*)
  |^[ \t]*import[ \t]+(?<dotted>[\w.*, ]+);?\r?$
  |^(?<target>[^=\n]*=[^=\n]*?)\brequire\(\s*["'](?<required>.*?)["']
  |^(?:import |\t)(?<alias>\w+ )?"(?<folder>[\w./-]+)"\r?$
`;
const NO_CODE = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\/\/.*|(?<!\.)#.*|^\s*\/?\*.*/g;
const MADE = /(?<![\p{L}\d_$])[\p{L}_$][\p{L}\d_$]*(?=\(|\{|<[^<>]*>\()/gu;
/** A name, or a chain of them, that is not called or given a value, and is no key, tag or type. */
const USED_AS_VALUE = regexWith("gu")`
  (?<![\p{L}\d_$<.])(?!(?<=(?::|->) ?)\p{Lu})
  [\p{L}_$][\p{L}\d_$]*(?:\.(?!bind\b)[\p{L}\d_$]+)*
  (?![\p{L}\d_$]|\s*(?:[(:[]|\.(?!bind\b)|=[^=]))
`;
const DECLARED = regexWith("gmu")`
  (?<=\b(?:def|function|func|class|const|let|var) )[\p{L}\d_$]+
  |^(?:async )?[\p{L}\d_$]+(?=\(.*\{;?$)
`;
const EXPORTS_WHOLE = /\bmodule\.exports\s*=|\bexport default\b/;
const INDEX = /^(?:index|__init__)$/;
const NO_NAME = /^(?:type|as|const|let|var|static|module|exports)$/;

interface Imported {
  name: string;
  module: string;
  /** Other files may take it from this one. */
  isHandedOn: boolean;
}

function importedBy(path: string, { 0: statement, groups = {} }: RegExpExecArray): Imported[] {
  const { list, pythonList, target, dotted, alias = "", folder = "" } = groups;
  const module = groups.module ?? groups.pythonModule ?? groups.required ?? dotted ?? folder;
  const names = list ?? pythonList ?? target ?? dotted ?? `${alias} ${posix.basename(folder)}`;
  const isHandedOn = /^\s*(?:module\.)?export/.test(statement) || path.endsWith("__init__.py");
  const takesAll = /\*(?!\s*as\b)|\bdefault\b|\bexports\b/.test(names);
  return [...(names.match(WORD) ?? []), ...(takesAll ? ["*"] : [])]
    .filter((name) => !NO_NAME.test(name))
    .map((name) => ({ name, module, isHandedOn }));
}

/** A file's imports, and the lines of all else. */
function partsOf(path: string, text: string): { imports: Imported[]; lines: string[] } {
  const statements = [...text.matchAll(IMPORT)];
  const starts = [0, ...statements.map(({ 0: statement, index }) => index + statement.length)];
  const rest = starts.map((start, at) => text.slice(start, statements[at]?.index)).join("");
  return {
    imports: statements.flatMap((statement) => importedBy(path, statement)),
    lines: rest.split("\n").map((line) => line.trim()),
  };
}

const lastWordOf = (module: string): string =>
  /[\p{L}\d_$-]*$/u.exec(module.replace(/(?:\/index)?\.[cm]?[jt]sx?$|\.\*$/, ""))?.[0] ?? "";

const folderOf = (path: string): string => posix.basename(posix.dirname(path));

function stemOf(path: string): string {
  const { name } = posix.parse(path);
  return INDEX.test(name) ? folderOf(path) : name;
}

const declaredIn = (code: string): string[] =>
  (code.match(DECLARED) ?? []).map((one) => one.match(WORD)?.at(-1) ?? "");

/** What new lines use as a value, of the things that old lines, imports or the package declare. */
function oldValuesIn(path: string, added: string, kept: string, imports: Imported[]): string[] {
  const isOfPackage = (chain: string): boolean =>
    !!languageOf(path)?.modules.isFolder && !kept.includes(chain) && !chain.includes(".");
  const imported = new Set(imports.map(({ name }) => name));
  const old = new Set(declaredIn(kept));
  for (const name of declaredIn(added)) old.delete(name);
  return [...new Set(added.match(USED_AS_VALUE))].flatMap((chain) => {
    const names = chain.split(".");
    const last = names.at(-1) as string;
    return old.has(last) || imported.has(names[0] as string) || isOfPackage(chain) ? [last] : [];
  });
}

/** What some edits have wired anew. */
export class Wiring {
  /** The files whose old code uses a name that is newly imported, or from another module. */
  readonly rebound = new Set<string>();
  /** The names and the modules that old code, or other files, now get from elsewhere. */
  private readonly names = new Set<string>();
  private readonly modules = new Set<string>();
  /** What the new lines call, which includes the classes that they make an instance of. */
  private readonly made = new Set<string>();
  private readonly values = new Map<string, string[]>();

  add(path: string, before: string, after: string): void {
    if (before === after) return;
    const old = partsOf(path, before);
    const { imports, lines } = partsOf(path, after);
    const oldLines = new Set(old.lines);
    const kept = lines.filter((line) => oldLines.has(line)).join("\n");
    const added = lines
      .filter((line) => !oldLines.has(line))
      .map((line) => line.replace(NO_CODE, ""))
      .join(";\n");
    this.addImports(path, old.imports, imports, kept);
    if (before && EXPORTS_WHOLE.test(added)) this.modules.add(stemOf(path));
    // With another import, what the old lines make may go to other code.
    const makers = this.rebound.has(path) ? added + kept : added;
    for (const name of makers.match(MADE) ?? []) this.made.add(name);
    this.values.set(path, [...this.valuesIn(path), ...oldValuesIn(path, added, kept, imports)]);
  }

  private addImports(path: string, before: Imported[], after: Imported[], keptCode: string): void {
    const known = new Set(before.map(({ name, module }) => `${name} ${module}`));
    const fresh = after.filter(({ name, module }) => !known.has(`${name} ${module}`));
    const code = fresh.length > 0 ? keptCode.replace(NO_CODE, "") : "";
    const keptWords = new Set(code.match(BARE_WORD));
    for (const { name, module, isHandedOn } of fresh) {
      const wasImported = before.some((old) => old.name === name);
      const servesOldCode = name === "*" || wasImported || keptWords.has(name);
      if (keptWords.has(name)) this.rebound.add(path);
      if (servesOldCode) this.modules.add(lastWordOf(module));
      if (servesOldCode || isHandedOn) this.names.add(name);
    }
  }

  /** The names that a file's new lines may store, export or pass on. */
  valuesIn(path: string): string[] {
    return this.values.get(path) ?? [];
  }

  /** Whether files that have not changed may now use what a search is for. */
  redirects({ home, word, types }: FileSearch): boolean {
    const [stem, folder] = [stemOf(home), folderOf(home)];
    return (
      [word, stem, ...types].some((one) => this.names.has(one)) ||
      [stem, folder].some((one) => this.modules.has(one)) ||
      types.some((type) => this.made.has(type))
    );
  }
}
