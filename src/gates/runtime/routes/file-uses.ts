import { posix } from "node:path";
import { FactStore } from "../../../graph/facts.ts";
import { fileOf, Graph } from "../../../graph/graph.ts";
import type { Tree } from "../../../graph/tree.ts";
import { textOf } from "../../../model/change.ts";
import { cached } from "../../../model/maps.ts";
import { attributeOf, readMarkup } from "../../../syntax/markup.ts";
import type { Store } from "../../../system/storage/store.ts";
import type { Project } from "./route.ts";
import { isTemplate, type Templates } from "./templates.ts";

/**
 * What a file uses without importing it: a page's scripts and styles, and the components that Nuxt
 * imports by itself.
 */
function unspokenUses(tree: Tree, file: string, cwd: string, components: string[]): string[] {
  if (!/\.(?:html|vue)$/.test(file)) return [];
  const { elements } = readMarkup(textOf(tree.read(file)) ?? "", file.endsWith(".vue"));
  const squeezed = (name: string): string =>
    name.replace(/^.*components\/|\.vue$|^Lazy|[/_-]/g, "").toLowerCase();
  const tags = new Set(elements.map(({ name }) => squeezed(name)));
  const links = elements.flatMap(
    (element) =>
      (/^(?:script|link)$/.test(element.name) &&
        (attributeOf(element, "src") ?? attributeOf(element, "href"))) ||
      [],
  );
  const linked = links.flatMap((link) =>
    (link.startsWith("/")
      ? [cwd, posix.join(cwd, "public"), posix.dirname(file)]
      : [posix.dirname(file)]
    ).map((folder) => posix.join(folder, link.replace(/[?#].*/, ""))),
  );
  return [
    ...linked.filter((path) => tree.has(path)),
    ...components.filter(
      (path) => tags.has(squeezed(path)) || tags.has(squeezed(posix.basename(path))),
    ),
  ];
}

/** Which files use which, as whole files. */
export class FileUses {
  private readonly users = new Map<string, string[]>();
  private readonly reached = new Set<string>();
  private readonly project: Project;
  private readonly templates: Templates;
  private readonly store: Store;

  constructor(project: Project, templates: Templates, store: Store) {
    this.project = project;
    this.templates = templates;
    this.store = store;
  }

  get files(): string[] {
    return [...this.reached];
  }

  /** Reads these files and all that they use. */
  async load(starts: string[]): Promise<void> {
    const { tree, cwd, files, dependsOn } = this.project;
    const facts = new FactStore(this.store);
    const graph = new Graph(tree, facts);
    const components = dependsOn("nuxt")
      ? files.filter((path) => /(?:^|\/)components\/.*\.vue$/.test(path))
      : [];
    for (const path of starts) this.reached.add(path);
    await graph.load([...this.reached]);
    for (const path of this.reached) {
      await graph.load([path]);
      const imported = graph
        .edgesOf(path)
        .flatMap((edge) => (!edge.import.isTypeOnly && fileOf(edge)) || []);
      const included = isTemplate(path) ? this.templates.usedBy(path) : [];
      for (const used of [...imported, ...included, ...unspokenUses(tree, path, cwd, components)]) {
        cached(this.users, used, () => []).push(path);
        this.reached.add(used);
      }
    }
    facts.save(tree);
  }

  /** These files and all that use them, each with the number of steps between. */
  above(starts: string[]): Map<string, number> {
    const distances = new Map(starts.map((path) => [path, 0]));
    for (const [path, distance] of distances) {
      for (const user of this.users.get(path) ?? [])
        if (!distances.has(user)) distances.set(user, distance + 1);
    }
    return distances;
  }
}
