import { posix } from "node:path";
import { holdsCode } from "../../../languages/scripts.ts";
import { type Change, textOf } from "../../../model/change.ts";
import { cached } from "../../../model/maps.ts";
import { isNamed } from "../templates/names.ts";
import {
  type Consulted,
  type DoneSearch,
  filesNear,
  hasTooMany,
  holdsWord,
  soughtBy,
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
import { Redeclarations } from "./redeclarations.ts";
import type { ProjectView } from "./view.ts";
import { Wiring } from "./wiring.ts";

/** The words by which the functions that made a search name it. */
const wordsOf = ({ word }: DoneSearch): string[] => [
  word.replace("#", ""),
  /\w+/.exec(word)?.[0] ?? "",
];

interface Moved {
  /** The files that may differ from the record. */
  paths: string[];
  /** Those of the change among them. */
  changed: string[];
  /** The texts that some of them had when the record was written. */
  recorded?: Map<string, string>;
}

/** Compares what a result rested on with the files as they are, and as the change found them. */
export class Comparison {
  private readonly change: Change;
  private readonly paths: string[];
  private readonly viewFor: (path: string) => Promise<ProjectView>;
  private readonly texts = new Map<string, string>();
  private readonly earlier: Map<string, string>;
  private readonly wiring = new Wiring();
  private readonly redeclarations: Redeclarations;

  constructor(change: Change, moved: Moved, viewFor: Comparison["viewFor"]) {
    const { paths, changed, recorded = [] } = moved;
    this.change = change;
    this.paths = paths;
    this.viewFor = viewFor;
    const contents = change.references[0]?.(changed);
    this.earlier = new Map(changed.map((path) => [path, textOf(contents?.get(path)) ?? ""]));
    const edits = [...this.earlier, ...recorded].filter(([path]) => holdsCode(path));
    for (const [path, text] of edits) this.wiring.add(path, text, this.textOf(path));
    this.redeclarations = new Redeclarations(edits, (path) => this.textOf(path), viewFor);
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

  /** The sought names that code which has not changed may newly call. */
  private rewired(consulted: Consulted): Set<string> {
    const { units, searches } = consulted;
    const sought = new Set(soughtBy(units));
    const values = [...filesNear(consulted)].flatMap((path) => this.wiring.valuesIn(path));
    return new Set([
      ...values.filter((name) => sought.has(name)),
      ...searches.filter((search) => this.wiring.redirects(search)).flatMap(wordsOf),
    ]);
  }

  /** The files with an import that now leads elsewhere. */
  private async rerouted({ imports }: Consulted): Promise<string[]> {
    const movesAny = this.paths.some(isManifest);
    const stems = this.paths.flatMap((path) => [
      posix.parse(path).name,
      posix.basename(posix.dirname(path)),
    ]);
    const importers: string[] = [];
    for (const [from, module, to] of imports) {
      const isGone = !!to && this.paths.includes(to) && this.textOf(to) === "";
      const mayExist = !to && stems.some((stem) => stem.length > 1 && module.includes(stem));
      if (
        (movesAny || isGone || mayExist) &&
        ((await this.viewFor(from)).fileOf(from, module) ?? null) !== to
      )
        importers.push(from);
    }
    return importers;
  }

  async differencesFrom(consulted: Consulted): Promise<Differences> {
    const { files, units, templates } = consulted;
    const rebound = [...this.wiring.rebound].filter((path) => Object.hasOwn(files, path));
    const found: Differences = {
      marks: new Set(),
      words: new Set(),
      wholes: new Set([...rebound, ...(await this.rerouted(consulted))]),
      files: new Set(),
      rewired: new Set(),
    };
    const note = (path: string, marks: number[], words: string[]): void => {
      for (const id of [...marks, ...words.map(idOfUses)]) found.marks.add(id);
      for (const word of words) found.words.add(word);
      if (marks.length + words.length > 0) found.files.add(path);
    };
    for (const path of this.paths.filter(holdsCode)) {
      const marks = Object.hasOwn(files, path) ? files[path] : undefined;
      if (marks)
        note(path, this.changedMarks(path, marks), this.changedUses(path, marks, soughtBy(units)));
      note(path, [], await this.newlyUsed(path, consulted));
    }
    found.rewired = this.rewired(consulted);
    const { forItself, forOthers } = await this.redeclarations.bearingOn(consulted);
    for (const path of forItself) {
      found.wholes.add(path);
      const isHeld = (word: string): boolean => this.textOf(path).includes(word);
      note(path, [], soughtBy(units).filter(isHeld));
    }
    if (forOthers.length > 0) {
      for (const path of [...Object.keys(files), ...forOthers]) found.wholes.add(path);
      found.rewired = new Set(soughtBy(units));
    }
    for (const [renderer, name] of templates)
      for (const path of this.paths.filter((one) => isNamed(one, name)))
        found.wholes.add(path).add(renderer);
    for (const path of found.wholes) {
      const names = (Object.hasOwn(files, path) && files[path]?.names) || [];
      note(
        path,
        names.map(([name]) => idOfName(path, name)),
        [],
      );
      found.files.add(path);
    }
    return found;
  }
}
