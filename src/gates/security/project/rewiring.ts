import type { Program } from "../../../flow/index.ts";
import { languageOf } from "../../../languages/index.ts";
import { TooComplex } from "../../../model/failure.ts";
import { type Bearing, bearingByTypes, bearingByValues, lookedUpIn } from "./bearings.ts";
import { type Consulted, filesNear, keyOfSearch, soughtBy, wordsOf } from "./consulted.ts";
import { type EditedHeads, editedHeads } from "./edited-heads.ts";
import type { Differences } from "./focus.ts";
import { type Edit, type Edits, NewUsers } from "./new-users.ts";
import { isWorthReading, type ProjectView } from "./view.ts";
import { Wiring } from "./wiring.ts";

export type Compared = [Consulted, Differences];

function add(found: Differences, { wholes, rewired }: Bearing): void {
  for (const path of wholes) found.wholes.add(path);
  for (const word of rewired) found.rewired.add(word);
}

const onAll = ({ units }: Consulted): Bearing => ({ wholes: [], rewired: soughtBy(units) });

function parsed(view: ProjectView, path: string, text: string): Program | undefined {
  if (!isWorthReading(text)) throw new TooComplex();
  const program = text ? view.files.programOf(path, text) : undefined;
  program?.root.allow(Infinity);
  return program;
}

/** Finds where edits may have led old callers to old functions, by ways that they do not stand on. */
export class Rewiring {
  private readonly edits: Edits;
  private readonly wiring = new Wiring();
  private readonly newUsers: NewUsers;

  constructor(edits: Edits) {
    this.edits = edits;
    this.newUsers = new NewUsers(edits);
    for (const [path, before] of edits.all) this.wiring.add(path, before, edits.textOf(path));
  }

  /** Adds to each result's differences, of which those of its own marks are known. */
  async addTo(results: Compared[]): Promise<void> {
    for (const [consulted, found] of results) {
      add(found, this.ofNewLines(consulted));
      if (consulted.suppliers.some((id) => found.marks.has(id))) add(found, onAll(consulted));
      if (!this.edits.skipsCallers) add(found, await this.ofNewUsers(consulted));
    }
    for (const edit of this.edits.all) await this.addHeads(edit, results);
    shareRewired(results);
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

  private async addHeads([path, before]: Edit, results: Compared[]): Promise<void> {
    const after = this.edits.textOf(path);
    const isTyped = languageOf(path)?.sinkSigns.infersTypes;
    const concerned = results.filter(([one]) =>
      isTyped
        ? filesNear(one).has(path) || lookedUpIn(path, one).length > 0
        : before && after && one.searches.length > 0 && Object.hasOwn(one.files, path),
    );
    if (concerned.length === 0) return;
    const view = await this.edits.viewFor(path);
    const bearingOf = ([consulted, { files }]: Compared, heads: EditedHeads): Bearing =>
      isTyped
        ? bearingByTypes(path, heads, consulted)
        : bearingByValues(path, heads, consulted, { view, wasRead: files.has(path) });
    try {
      const [old, now] = [before, after].map((text) => parsed(view, path, text));
      const heads = editedHeads(old, now);
      for (const one of concerned) add(one[1], bearingOf(one, heads));
    } catch (error) {
      if (!(error instanceof TooComplex || error instanceof RangeError)) throw error;
      for (const [consulted, found] of concerned) add(found, onAll(consulted));
    }
    view.files.trim();
  }
}

/**
 * Results share what they learn of mentions, and only the first to ask has read the files for that.
 * So a search that is rewired for one is so for all.
 */
function shareRewired(results: Compared[]): void {
  const keys = new Set(
    results.flatMap(([{ searches }, { rewired }]) =>
      searches.filter(({ word }) => rewired.has(word)).map(keyOfSearch),
    ),
  );
  for (const [{ searches }, { rewired }] of keys.size > 0 ? results : [])
    for (const word of searches.filter((one) => keys.has(keyOfSearch(one))).flatMap(wordsOf))
      rewired.add(word);
}
