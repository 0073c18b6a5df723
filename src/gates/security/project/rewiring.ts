import { languageOf } from "../../../languages/index.ts";
import { cached } from "../../../model/maps.ts";
import { type Bearing, bearingByTypes, bearingByValues, lookedUpIn } from "./bearings.ts";
import { type Consulted, filesNear, keyOfSearch, soughtBy, wordsOf } from "./consulted.ts";
import { type EditedHeads, editedHeads } from "./edited-heads.ts";
import type { Differences } from "./focus.ts";
import { type Edit, type Edits, NewUsers } from "./new-users.ts";
import { Wiring } from "./wiring.ts";

/** Finds where edits may have led old callers to old functions, by ways that they do not stand on. */
export class Rewiring {
  private readonly edits: Edits;
  private readonly wiring = new Wiring();
  private readonly newUsers: NewUsers;
  private readonly heads = new Map<Edit, EditedHeads>();

  constructor(edits: Edits) {
    this.edits = edits;
    this.newUsers = new NewUsers(edits);
    for (const [path, before] of edits.all) this.wiring.add(path, before, edits.textOf(path));
  }

  /** `found`: how the code that the result rests on is known to differ. */
  async bearingsOn(consulted: Consulted, found: Differences): Promise<Bearing[]> {
    const bearings = [this.ofNewLines(consulted), await this.ofNewUsers(consulted)];
    if (consulted.suppliers.some((id) => found.marks.has(id)))
      bearings.push({ wholes: [], rewired: soughtBy(consulted.units) });
    for (const edit of this.edits.all) {
      const bearing = await this.ofHeads(edit, consulted, found.files.has(edit[0]));
      if (bearing) bearings.push(bearing);
    }
    return bearings;
  }

  private ofNewLines(consulted: Consulted): Bearing {
    const { files, units, searches } = consulted;
    const sought = new Set(soughtBy(units));
    const values = [...filesNear(consulted)].flatMap((path) => this.wiring.valuesIn(path));
    return {
      wholes: [...this.wiring.rebound].filter((path) => Object.hasOwn(files, path)),
      rewired: [
        ...values.filter((name) => sought.has(name)),
        ...searches.filter((search) => this.wiring.redirects(search)).flatMap(wordsOf),
      ],
    };
  }

  /** They are added to the users of their search. */
  private async ofNewUsers({ searches }: Consulted): Promise<Bearing> {
    const rewired: string[] = [];
    for (const search of searches) {
      const users = await this.newUsers.of(search);
      search.users.push(...users);
      if (users.length > 0) rewired.push(...wordsOf(search));
    }
    return { wholes: [], rewired };
  }

  private async ofHeads(
    edit: Edit,
    consulted: Consulted,
    wasRead: boolean,
  ): Promise<Bearing | undefined> {
    const [path, before] = edit;
    const after = this.edits.textOf(path);
    const isTyped = languageOf(path)?.sinkSigns.infersTypes;
    const isConcerned = isTyped
      ? filesNear(consulted).has(path) || lookedUpIn(path, consulted).length > 0
      : Object.hasOwn(consulted.files, path) &&
        consulted.searches.length > 0 &&
        !!before &&
        !!after;
    if (!isConcerned) return undefined;
    const view = await this.edits.viewFor(path);
    const heads = cached(this.heads, edit, () => {
      const [old, now] = [before, after].map((text) =>
        text ? view.files.programOf(path, text) : undefined,
      );
      for (const program of [old, now]) program?.root.allow(Infinity);
      return editedHeads(old, now);
    });
    return isTyped
      ? bearingByTypes(path, heads, consulted)
      : bearingByValues(path, heads, consulted, { view, wasRead });
  }
}

/**
 * Results share what they learn of mentions, and only the first to ask has read the files for that.
 * So a search that is rewired for one is so for all.
 */
export function shareRewired(results: [Consulted, Differences][]): void {
  const keys = new Set(
    results.flatMap(([{ searches }, { rewired }]) =>
      searches.filter(({ word }) => rewired.has(word)).map(keyOfSearch),
    ),
  );
  for (const [{ searches }, { rewired }] of keys.size > 0 ? results : [])
    for (const word of searches.filter((one) => keys.has(keyOfSearch(one))).flatMap(wordsOf))
      rewired.add(word);
}
