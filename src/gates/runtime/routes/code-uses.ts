import { partsOf, type Term } from "../../../languages/contract/outline.ts";
import { moduleLanguageOf } from "../../../languages/index.ts";
import type { Code, Enters } from "./code/code.ts";
import type { Templates } from "./templates.ts";

/** A whole file, or one definition. */
export type Used = string | Term;

/** Which definitions and files a route's code uses. */
export class CodeUses {
  private readonly code: Code;
  private readonly enters: Enters;
  private readonly templates: Templates | undefined;
  private readonly known = new Map<Term, Used[]>();

  constructor(code: Code, enters: Enters, templates?: Templates) {
    this.code = code;
    this.enters = enters;
    this.templates = templates;
  }

  /** These and all that they use, each with the number of steps between. */
  async below(starts: Used[]): Promise<Map<Used, number>> {
    const distances = new Map(starts.map((start) => [start, 0]));
    for (const [user, distance] of distances) {
      if (typeof user === "string") continue;
      const direct = this.known.get(user) ?? (await this.code.answer(() => this.usedBy(user)));
      this.known.set(user, direct);
      // A name is no step of its own, so a named handler is as near as one written in place.
      const step = user.is === "name" || user.is === "member" ? 0 : 1;
      for (const used of direct) if (!distances.has(used)) distances.set(used, distance + step);
    }
    return distances;
  }

  private usedBy(user: Term): Used[] {
    const used = new Set<Used>();
    const terms = [user];
    for (const term of terms) {
      for (const template of this.templates?.namedBy(term) ?? []) used.add(template);
      const found = this.code.resolve(term, this.enters);
      const file = found.is === "module" ? this.code.fileOf(found) : undefined;
      if (file) used.add(file);
      else if (found === term) terms.push(...partsOf(term));
      else if (found.is !== "parameter" && found.is !== "module") used.add(found);
      if (found !== term && term.is === "member") terms.push(...this.instanceOf(term.of));
    }
    return [...used];
  }

  /** A method may use any other of its object. */
  private instanceOf(owner: Term): Term[] {
    const { sharesWholeClasses } = moduleLanguageOf(owner.file).modules;
    const { is } = this.code.resolve(owner, this.enters);
    return sharesWholeClasses && (is === "call" || is === "class") ? [owner] : [];
  }
}
