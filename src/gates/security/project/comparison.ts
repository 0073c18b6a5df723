import { posix } from "node:path";
import { holdsCode } from "../../../languages/scripts.ts";
import { type Change, textOf } from "../../../model/change.ts";
import { cached } from "../../../model/maps.ts";
import { isNamed } from "../templates/names.ts";
import {
  type Consulted,
  type DoneSearch,
  hasTooMany,
  holdsWord,
  soughtBy,
  wordsOf,
} from "./consulted.ts";
import { isManifest } from "./dependents.ts";
import type { Differences } from "./focus.ts";
import {
  type HashedText,
  hashed,
  hashOf,
  idOfName,
  idOfUses,
  type Marks,
  NO_LINES,
} from "./marks.ts";
import { type Compared, Rewiring } from "./rewiring.ts";
import type { ProjectView } from "./view.ts";

interface Moved {
  /** The files that may differ from the record. */
  paths: string[];
  /** Those of the change among them. */
  changed: string[];
  /** The texts that some of them had when the record was written. */
  recorded?: Map<string, string>;
  /** The scan will not look for callers in other files. */
  skipsCallers?: boolean;
}

function note(found: Differences, path: string, marks: number[], words: string[]): void {
  for (const id of [...marks, ...words.map(idOfUses)]) found.marks.add(id);
  for (const word of words) found.words.add(word);
  if (marks.length + words.length > 0) found.files.add(path);
}

/** Compares what a result rested on with the files as they are, and as the change found them. */
export class Comparison {
  private readonly change: Change;
  private readonly paths: string[];
  private readonly viewFor: (path: string) => Promise<ProjectView>;
  private readonly texts = new Map<string, string>();
  private readonly earlier: Map<string, string>;
  private readonly newFiles: string[];
  private readonly rewiring: Rewiring;

  constructor(change: Change, moved: Moved, viewFor: Comparison["viewFor"]) {
    const { paths, changed, recorded = [], skipsCallers = false } = moved;
    this.change = change;
    this.paths = paths;
    this.viewFor = viewFor;
    const contents = change.references[0]?.(changed);
    this.earlier = new Map(changed.map((path) => [path, textOf(contents?.get(path)) ?? ""]));
    const edits = [...this.earlier, ...recorded].filter(
      ([path, text]) => holdsCode(path) && text !== this.textOf(path),
    );
    this.newFiles = edits.flatMap(([path, before]) => (before ? [] : [path]));
    this.rewiring = new Rewiring({
      all: edits,
      skipsCallers,
      movesAny: paths.some(isManifest) || edits.some(([path]) => this.textOf(path) === ""),
      textOf: (path) => this.textOf(path),
      viewFor,
    });
  }

  private textOf(path: string): string {
    return cached(this.texts, path, () => textOf(this.change.read(path)) ?? "");
  }

  private versionsOf(path: string): HashedText[] {
    const texts = [this.textOf(path), this.earlier.get(path)];
    return texts.flatMap((text) => (text === undefined ? [] : [hashed(path, text)]));
  }

  private changedMarks(path: string, { stretches, names }: Marks): number[] {
    return this.versionsOf(path).flatMap((text) => [
      ...stretches.filter((one) => !text.holds(one)).map(([, , all]) => all),
      ...names
        .filter(([name, hash]) => text.definitionsOf(name) !== hash)
        .map(([name]) => idOfName(path, name)),
    ]);
  }

  private changedUses(path: string, marks: Marks, sought: string[]): string[] {
    const uses = new Map(marks.uses);
    return this.versionsOf(path).flatMap((text) =>
      sought.filter((word) => text.usesOf(word) !== (uses.get(word) ?? NO_LINES)),
    );
  }

  private usesAlike(path: string, word: string): boolean {
    const [now, before] = this.versionsOf(path);
    return /^\w+$/.test(word) && now?.usesOf(word) === before?.usesOf(word);
  }

  /** Following a file's imports reads many others, so the answer is kept while it may hold. */
  private async hasBecomeUser(path: string, search: DoneSearch): Promise<boolean> {
    const text = this.textOf(path);
    if (!holdsWord(text, search)) return false;
    const types = search.types.map((type) => text.toLowerCase().includes(type.toLowerCase()));
    const own = hashed(path, text);
    const sign = /^\w+$/.test(search.word)
      ? hashOf(`${own.usesOf(search.word)} ${own.imports()} ${types}`)
      : hashOf(text);
    if (search.strangers?.[path] === sign) return false;
    if ((await this.viewFor(search.home)).mayUse(path, search)) return true;
    search.strangers = { ...search.strangers, [path]: sign };
    return false;
  }

  /** What a file newly names. It is added to the users of the search for that. */
  private async newlyUsed(path: string, { files, searches }: Consulted): Promise<string[]> {
    const words: string[] = [];
    for (const search of searches) {
      if (hasTooMany(search, search.users)) continue;
      const isListed = search.users.includes(path);
      if (isListed && (Object.hasOwn(files, path) || this.usesAlike(path, search.word))) continue;
      const isUser = isListed || (await this.hasBecomeUser(path, search));
      if (isUser && !isListed) search.users.push(path);
      if (isUser) words.push(...wordsOf(search));
    }
    return words;
  }

  /** The files with an import that now leads elsewhere. */
  private async rerouted({ imports }: Consulted): Promise<string[]> {
    const movesAny = this.paths.some(isManifest);
    const stemsOf = (paths: string[]): string[] =>
      paths
        .flatMap((path) => [posix.parse(path).name, posix.basename(posix.dirname(path))])
        .filter((stem) => stem.length > 1);
    const [stems, newStems] = [stemsOf(this.paths), stemsOf(this.newFiles)];
    const importers: string[] = [];
    for (const [from, module, to] of imports) {
      const isGone = !!to && this.paths.includes(to) && this.textOf(to) === "";
      // A new file may also come to stand in front of an old one.
      const mayExist = to
        ? newStems.some((stem) => module.endsWith(stem))
        : stems.some((stem) => module.includes(stem));
      if (
        (movesAny || isGone || mayExist) &&
        ((await this.viewFor(from)).fileOf(from, module) ?? null) !== to
      )
        importers.push(from);
    }
    return importers;
  }

  /** For each result, in their order. */
  async differencesFrom(results: Consulted[]): Promise<Differences[]> {
    const all: Compared[] = [];
    for (const one of results) all.push([one, await this.differencesOf(one)]);
    await this.rewiring.addTo(all);
    for (const one of all) this.noteWholes(one);
    return all.map(([, differences]) => differences);
  }

  private async differencesOf(consulted: Consulted): Promise<Differences> {
    const { files, units, templates } = consulted;
    const sought = soughtBy(units);
    const found: Differences = {
      marks: new Set(),
      words: new Set(),
      wholes: new Set(await this.rerouted(consulted)),
      files: new Set(),
      rewired: new Set(),
    };
    for (const path of this.paths.filter(holdsCode)) {
      const marks = Object.hasOwn(files, path) ? files[path] : undefined;
      if (marks)
        note(found, path, this.changedMarks(path, marks), this.changedUses(path, marks, sought));
      note(found, path, [], await this.newlyUsed(path, consulted));
    }
    for (const [renderer, name] of templates)
      for (const path of this.paths.filter((one) => isNamed(one, name)))
        found.wholes.add(path).add(renderer);
    return found;
  }

  /** In a file of which nothing is as it was, every name and every mention counts as changed. */
  private noteWholes([{ files, units }, found]: Compared): void {
    for (const path of found.wholes) {
      const names = (Object.hasOwn(files, path) && files[path]?.names) || [];
      const marks = names.map(([name]) => idOfName(path, name));
      const text = this.paths.includes(path) ? this.textOf(path) : "";
      const words = text ? soughtBy(units).filter((word) => text.includes(word)) : [];
      note(found, path, marks, words);
      found.files.add(path);
    }
  }
}
