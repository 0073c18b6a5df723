import { posix } from "node:path";
import { cached, groupBy, once } from "../../model/maps.ts";
import type { ProjectFiles, Target } from "../contract/imports.ts";

const PACKAGE = /^\s*package\s+([\w.]+)\s*;/m;
const STAR_IMPORT = /^\s*import\s+([a-z][a-z\d_.]*)\.\*\s*;/gm;

const sharedStart = (a: string, b: string): number =>
  [...a].findIndex((letter, at) => letter !== b[at]);

export class JavaResolver {
  private readonly tree: ProjectFiles;
  private readonly visible = new Map<string, string[]>();

  constructor(tree: ProjectFiles) {
    this.tree = tree;
  }

  private readonly sources = once(() => this.tree.paths().filter((path) => path.endsWith(".java")));
  private readonly byClass = once(() =>
    groupBy(this.sources(), (path) => posix.basename(path, ".java")),
  );
  private readonly byFolder = once(() =>
    groupBy(this.sources(), (path) => posix.basename(posix.dirname(path))),
  );

  /** `a.b.C` and `a.b#C` lead to the file of a class, and `a.b.*` to all those of a package. */
  resolve(from: string, specifier: string): Target[] {
    const [, module = "", name = ""] = /^(.*?)[.#]([A-Z][\w$]*|\*)/.exec(specifier) ?? [];
    const files = name === "*" ? this.filesOf(module) : this.filesNamed(from, module, name);
    if (files.length > 0) return files.map((path) => ({ is: "file", path }));
    return [{ is: "package", name: specifier.replace(/\.\*$/, "").replace(/[.#]/g, "/") }];
  }

  private packageOf(path: string): string {
    return this.packagesSeenBy(path)[0] as string;
  }

  /** The file's own package, and then those that it imports whole. */
  private packagesSeenBy(path: string): string[] {
    return cached(this.visible, path, () => {
      const text = this.tree.text(path) ?? "";
      return [
        PACKAGE.exec(text)?.[1] ?? "",
        ...[...text.matchAll(STAR_IMPORT)].map(([, name]) => name as string),
      ];
    });
  }

  private filesOf(module: string): string[] {
    const candidates = this.byFolder().get(module.replace(/.*\./, "")) ?? [];
    return candidates.filter((path) => this.packageOf(path) === module);
  }

  /** Several modules of a build may have the class, and the nearest is meant. */
  private filesNamed(from: string, module: string, name: string): string[] {
    const candidates = this.byClass().get(name) ?? [];
    const packages = module === "." && candidates.length > 0 ? this.packagesSeenBy(from) : [module];
    return packages
      .flatMap((one) =>
        candidates
          .filter((path) => this.packageOf(path) === one)
          .sort((a, b) => sharedStart(b, from) - sharedStart(a, from)),
      )
      .slice(0, 1);
  }
}
