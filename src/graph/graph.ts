import { asCompiled, type Target } from "../languages/contract/imports.ts";
import { languageOf } from "../languages/index.ts";
import { concurrently } from "../model/concurrently.ts";
import { cached } from "../model/maps.ts";
import type { FactStore, Facts, Probe } from "./facts.ts";
import { Resolvers } from "./resolvers.ts";
import type { Tree } from "./tree.ts";

export interface Edge {
  from: string;
  to: Target;
  import: Facts["imports"][number];
}

export const isSource = (path: string): boolean => languageOf(path) !== undefined;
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
  private readonly resolvers: Resolvers;

  constructor(tree: Tree, store: FactStore, probesFor: (path: string) => Probe[] = () => []) {
    this.tree = tree;
    this.store = store;
    this.probesFor = probesFor;
    this.resolvers = new Resolvers(tree);
  }

  async load(paths: string[]): Promise<void> {
    const wanted = paths.filter(
      (path) => !this.facts.has(path) && this.tree.has(path) && isSource(path),
    );
    if (wanted.length === 0) return;
    await this.resolvers.load(wanted.flatMap((path) => languageOf(path) ?? []));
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
    const language = facts && languageOf(from);
    if (!facts || !language) return [];
    return cached(this.edges, from, () => {
      const resolve = this.resolvers.of(language);
      return facts.imports.flatMap((one) => {
        const { specifier, names, loader, isImplied } = one;
        const isFound = ({ is }: Target): boolean =>
          is === "file" || (is === "package" && !specifier.startsWith("."));
        return resolve(from, specifier, names, loader)
          .filter((to) => !isImplied || isFound(to))
          .map((to) => ({ from, to, import: asCompiled(one, from, resolve) }));
      });
    });
  }
}
