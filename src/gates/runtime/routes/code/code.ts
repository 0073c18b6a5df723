import { Resolvers } from "../../../../graph/resolvers.ts";
import type { Tree } from "../../../../graph/tree.ts";
import type { ModuleSystem } from "../../../../languages/contract/language.ts";
import {
  type Call,
  lookUp,
  type Term,
  type TermOf,
  wordOf,
} from "../../../../languages/contract/outline.ts";
import { LANGUAGES, moduleLanguageOf } from "../../../../languages/index.ts";
import { concurrently } from "../../../../model/concurrently.ts";
import { cached } from "../../../../model/maps.ts";
import { emptySource, readSource, type Source } from "./source.ts";

type Module = TermOf<"module">;
/** Whether a file may be parsed. One that may not stands for all that it defines. */
export type Enters = (file: string) => boolean;

const ALWAYS: Enters = () => true;
const modulesAt = (file: string): ModuleSystem => moduleLanguageOf(file).modules;

function isPackageFile(file: string): boolean {
  const { packageFile } = modulesAt(file);
  return packageFile !== undefined && file.endsWith(packageFile);
}

/**
 * What the project's names stand for, across files. A file is parsed when it is first asked for.
 */
export class Code {
  private readonly tree: Tree;
  private readonly resolvers: Resolvers;
  private readonly sources = new Map<string, Source>();
  private readonly missing = new Set<string>();
  private readonly targets = new Map<string, string | undefined>();
  private readonly underWay = new Set<Term>();

  constructor(tree: Tree) {
    this.tree = tree;
    this.resolvers = new Resolvers(tree);
  }

  /** Parsing is asynchronous, so a question is asked again until it meets no unparsed file. */
  async answer<T>(question: () => T): Promise<T> {
    await this.resolvers.load(LANGUAGES.filter((language) => language.outline));
    for (;;) {
      const result = question();
      if (this.missing.size === 0) return result;
      await concurrently([...this.missing], async (file) => {
        this.sources.set(file, await readSource(file, this.tree.text(file) ?? ""));
        this.missing.delete(file);
      });
    }
  }

  sourceOf(file: string): Source {
    const source = this.sources.get(file);
    if (!source) this.missing.add(file);
    return source ?? emptySource(file);
  }

  callsIn(files: string[]): Call[] {
    return files.flatMap((file) => this.sourceOf(file).outline.calls);
  }

  /** Undefined for a package. */
  fileOf({ file, specifier }: Pick<Module, "file" | "specifier">): string | undefined {
    return cached(this.targets, `${file}\0${specifier}`, () => {
      const [target] = this.resolvers.of(moduleLanguageOf(file))(file, specifier, []);
      return target?.is === "file" ? target.path : undefined;
    });
  }

  /** The definition behind a name, or the furthest that it can be followed. */
  resolve(term: Term, enters = ALWAYS): Term {
    const found = this.follow(term, enters);
    if (found.is !== "module" || !modulesAt(found.file).hasDefaultExport) return found;
    return this.guarded(found, () => this.exported(found, "default", enters)) ?? found;
  }

  /** As `resolve`, and on into what the project's own functions return. */
  valueOf(term: Term): Term {
    const found = this.resolve(term);
    const callee = found.is === "call" ? this.resolve(found.callee) : undefined;
    const result = callee?.is === "function" ? callee.returns.at(-1) : undefined;
    return (result && this.guarded(found, () => this.valueOf(result))) ?? found;
  }

  /** The name of what is called, whatever it was imported as. */
  calleeOf({ callee }: Call): string {
    if (callee.is !== "name") return wordOf(callee);
    const bound = lookUp(callee.scope, callee.name);
    return bound?.is === "member" && bound.name !== "default" ? bound.name : callee.name;
  }

  textOf(term: Term | undefined): string | undefined {
    const found = term && this.resolve(term);
    if (found?.is === "text") return found.text;
    if (found?.is !== "sum") return undefined;
    const parts = this.guarded(found, () => found.parts.map((part) => this.textOf(part)));
    return parts?.includes(undefined) ? undefined : parts?.join("");
  }

  /** The items of a list, through spreads, sums and both sides of a condition. */
  itemsOf(term: Term | undefined): Term[] {
    const found = term && this.valueOf(term);
    if (!found || !("parts" in found)) return found ? [found] : [];
    return this.guarded(found, () => found.parts.flatMap((part) => this.itemsOf(part))) ?? [];
  }

  textsOf(term: Term | undefined): string[] {
    return this.itemsOf(term).flatMap((item) => this.textOf(item) ?? []);
  }

  /** An object's or a class's field, inherited ones too, or that of the class of an instance. */
  fieldOf(term: Term | undefined, name: string, enters = ALWAYS): Term | undefined {
    const found = term && this.resolve(term, enters);
    if (!found) return undefined;
    const among = (others: Term[]): Term | undefined =>
      this.guarded(found, () => others.map((one) => this.fieldOf(one, name, enters)).find(Boolean));
    if (found.is === "object") return found.fields.get(name) ?? among(found.spread);
    if (found.is === "class") return found.fields.get(name) ?? among(found.bases);
    if (found.is !== "call") return undefined;
    return among(wordOf(found.callee) === "freeze" ? found.args : [found.callee]);
  }

  /** Definitions may go round in a circle. */
  private guarded<T>(term: Term, work: () => T): T | undefined {
    if (this.underWay.has(term)) return undefined;
    this.underWay.add(term);
    try {
      return work();
    } finally {
      this.underWay.delete(term);
    }
  }

  private follow(term: Term, enters: Enters): Term {
    if (term.is === "member") return this.guarded(term, () => this.member(term, enters)) ?? term;
    if (term.is !== "name") return term;
    const bound = lookUp(term.scope, term.name);
    const find = (): Term | undefined =>
      bound ? this.follow(bound, enters) : this.starred(term.file, term.name, enters);
    return this.guarded(term, find) ?? term;
  }

  private member({ of, name }: TermOf<"member">, enters: Enters): Term | undefined {
    const owner = this.follow(of, enters);
    const exported = owner.is === "module" ? this.exported(owner, name, enters) : undefined;
    if (exported) return exported;
    const field = this.fieldOf(owner, name, enters);
    return field && this.follow(field, enters);
  }

  private exported(module: Module, name: string, enters: Enters): Term | undefined {
    const file = this.fileOf(module);
    // A package's own file may be all that stands between a name and its module.
    if (file && !enters(file) && !isPackageFile(file)) return module;
    const own = file ? this.sourceOf(file).outline.exports.get(name) : undefined;
    if (own && !this.underWay.has(own)) return this.follow(own, enters);
    return this.submodule(module, name) ?? (file ? this.starred(file, name, enters) : undefined);
  }

  private submodule(module: Module, name: string): Term | undefined {
    const specifier = modulesAt(module.file).submodule?.(module.specifier, name);
    if (specifier === undefined) return undefined;
    const inner = { ...module, specifier };
    return this.fileOf(inner) ? inner : undefined;
  }

  private starred(file: string, name: string, enters: Enters): Term | undefined {
    const { stars } = this.sourceOf(file).outline;
    const found = stars.map((star) =>
      this.guarded(star, () =>
        star.is === "module" ? this.exported(star, name, enters) : undefined,
      ),
    );
    return found.find((term) => term && !stars.includes(term));
  }
}
