import { posix } from "node:path";
import { concurrently } from "../model/concurrently.ts";
import { cached } from "../model/maps.ts";
import { languageOf } from "../syntax/languages.ts";
import { isMarkup } from "../syntax/scripts.ts";
import type { FactStore, Facts, Probe } from "./facts.ts";
import { JavascriptResolver } from "./resolve-js.ts";
import { PythonResolver } from "./resolve-py.ts";
import type { Target } from "./target.ts";
import type { Tree } from "./tree.ts";

export interface Edge {
  from: string;
  to: Target;
  import: Facts["imports"][number];
}

export const isSource = (path: string): boolean => languageOf(path) !== undefined || isMarkup(path);
export const fileOf = ({ to }: Edge): string | undefined =>
  to.is === "file" ? to.path : undefined;

/**
 * The imports of a tree's files. A file is read, and an import resolved, only when it is asked for.
 */
export class Graph {
  readonly tree: Tree;
  readonly facts = new Map<string, Facts>();
  private readonly store: FactStore;
  private readonly probesFor: (path: string) => Probe[];
  private readonly edges = new Map<string, Edge[]>();
  private readonly targets = new Map<string, Target>();
  private readonly javascript: JavascriptResolver;
  private readonly python: PythonResolver;

  constructor(tree: Tree, store: FactStore, probesFor: (path: string) => Probe[] = () => []) {
    this.tree = tree;
    this.store = store;
    this.probesFor = probesFor;
    this.javascript = new JavascriptResolver(tree);
    this.python = new PythonResolver(tree);
  }

  async load(paths: string[]): Promise<void> {
    const wanted = paths.filter(
      (path) => !this.facts.has(path) && this.tree.has(path) && isSource(path),
    );
    if (wanted.length === 0) return;
    const all = await concurrently(wanted, (path) =>
      this.store.of(this.tree, path, this.probesFor(path)),
    );
    for (const [at, path] of wanted.entries()) this.facts.set(path, all[at] as Facts);
  }

  /** Loads these files and all that they reach, and gives them. */
  async loadReach(
    paths: string[],
    follows: (edge: Edge) => boolean = () => true,
  ): Promise<Set<string>> {
    await this.load(paths);
    const reached = new Set(paths);
    for (const path of reached) {
      await this.load([path]);
      for (const edge of this.edgesOf(path))
        if (edge.to.is === "file" && follows(edge)) reached.add(edge.to.path);
    }
    return reached;
  }

  /** Empty for a file that is not loaded. */
  edgesOf(from: string): Edge[] {
    const facts = this.facts.get(from);
    return !facts
      ? []
      : cached(this.edges, from, () =>
          facts.imports.flatMap((one) =>
            this.resolve(from, one).map((to) => ({ from, to, import: one })),
          ),
        );
  }

  private resolve(from: string, { specifier, names }: Edge["import"]): Target[] {
    if (languageOf(from)?.family === "py") return this.python.resolve(from, specifier, names);
    const key = `${specifier.startsWith(".") ? posix.dirname(from) : from}\0${specifier}`;
    return [cached(this.targets, key, () => this.javascript.resolve(from, specifier))];
  }
}
