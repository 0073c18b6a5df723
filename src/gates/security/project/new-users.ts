import { languageOf } from "../../../languages/index.ts";
import { cached, once } from "../../../model/maps.ts";
import { type DoneSearch, hasTooMany, keyOfSearch } from "./consulted.ts";
import { hashed } from "./marks.ts";
import type { ProjectView } from "./view.ts";

/** A file with a text that it had before the change, or when the record was written. */
export type Edit = [path: string, before: string];

export interface Edits {
  all: Edit[];
  /** An import may lead elsewhere although its own file is as it was. */
  movesAny: boolean;
  skipsCallers: boolean;
  textOf(path: string): string;
  viewFor(path: string): Promise<ProjectView>;
}

/** Finds the files that have not changed, and whose imports newly lead to what a search is for. */
export class NewUsers {
  private readonly edits: Edits;
  private readonly users = new Map<string, string[]>();

  constructor(edits: Edits) {
    this.edits = edits;
  }

  /** What old files import that they did not before. No old code leads through a new file. */
  private readonly newlyImported = once(async (): Promise<string[]> => {
    const { all, textOf, viewFor } = this.edits;
    const targets: string[] = [];
    for (const [path, before] of all) {
      const [old, now] = [before, textOf(path)].map((text) => hashed(path, text).imports());
      if (!before || old === now) continue;
      const view = await viewFor(path);
      const known = view.importsIn(path, before);
      targets.push(...view.importsOf(path).filter((one) => !known.includes(one)));
    }
    return targets;
  });

  async of(search: DoneSearch): Promise<string[]> {
    const { all, movesAny, viewFor } = this.edits;
    const { home } = search;
    if (search.isAnywhere || hasTooMany(search, search.users)) return [];
    const targets = (await this.newlyImported()).filter(
      (path) => languageOf(path) === languageOf(home),
    );
    if (!movesAny && targets.length === 0) return [];
    const view = await viewFor(home);
    if (!movesAny && !targets.some((path) => view.isOnWayTo(path, home))) return [];
    return cached(this.users, keyOfSearch(search), () => view.findUsers(search)).filter(
      (path) => !search.users.includes(path) && !all.some(([edited]) => edited === path),
    );
  }
}
