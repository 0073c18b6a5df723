import { posix } from "node:path";
import { holdsCode } from "../../../languages/scripts.ts";
import { type Change, textOf } from "../../../model/change.ts";
import { cached, once } from "../../../model/maps.ts";
import { isNamed } from "../templates/names.ts";
import { type Consulted, holdsWord } from "./consulted.ts";
import { isManifest } from "./dependents.ts";
import type { Differences } from "./focus.ts";
import { type Difference, hashed } from "./marks.ts";
import type { ProjectView } from "./view.ts";

/** Compares what a result rested on with the files as they are, and as the change found them. */
export class Comparison {
  private readonly change: Change;
  private readonly paths: string[];
  private readonly viewFor: (path: string) => Promise<ProjectView>;
  private readonly texts = new Map<string, string>();
  private readonly earlier: () => Map<string, string>;

  /** `paths` may differ from the record, and `changed` are those of the change among them. */
  constructor(change: Change, paths: string[], changed: string[], viewFor: Comparison["viewFor"]) {
    this.change = change;
    this.paths = paths;
    this.viewFor = viewFor;
    this.earlier = once(() => {
      const contents = change.references[0]?.(changed);
      return new Map(changed.map((path) => [path, textOf(contents?.get(path)) ?? ""]));
    });
  }

  private textOf(path: string): string {
    return cached(this.texts, path, () => textOf(this.change.read(path)) ?? "");
  }

  private differenceOf(path: string, { files, sought }: Consulted): Difference {
    const marks = Object.hasOwn(files, path) ? files[path] : undefined;
    if (!marks) return "none";
    const now = hashed(this.textOf(path)).differenceFrom(marks, sought);
    const before = now === "values" ? undefined : this.earlier().get(path);
    const then = before === undefined ? "none" : hashed(before).differenceFrom(marks, sought);
    return then === "none" ? now : then;
  }

  /** A file that newly names a function is added to the users of the search for it. */
  private async isNewUser(path: string, { files, searches }: Consulted): Promise<boolean> {
    let isNew = false;
    for (const search of searches) {
      if (search.users.includes(path)) isNew ||= !Object.hasOwn(files, path);
      else if (
        holdsWord(this.textOf(path), search) &&
        (await this.viewFor(search.home)).usersOf(search).includes(path)
      ) {
        search.users.push(path);
        isNew = true;
      }
    }
    return isNew;
  }

  /** The files with an import that now leads elsewhere. */
  async rerouted({ imports }: Consulted): Promise<string[]> {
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
    const differences: Differences = new Map();
    for (const path of this.paths.filter(holdsCode)) {
      const difference = this.differenceOf(path, consulted);
      const isNewUser = await this.isNewUser(path, consulted);
      differences.set(path, difference === "none" && isNewUser ? "uses" : difference);
    }
    for (const path of await this.rerouted(consulted)) differences.set(path, "values");
    for (const [renderer, name] of consulted.templates)
      for (const path of this.paths.filter((one) => isNamed(one, name)))
        differences.set(path, "values").set(renderer, "values");
    return differences;
  }
}
