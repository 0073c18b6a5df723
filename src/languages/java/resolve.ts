import { posix } from "node:path";
import { cached, groupBy, once } from "../../model/maps.ts";
import { type ProjectFiles, type Target, UNRESOLVED } from "../contract/imports.ts";
import { declarationsIn, undeclaredArtifact } from "./dependencies.ts";
import { generatedSources } from "./generated.ts";

const PACKAGE = /^\s*package\s+([\w.]+)\s*;/m;
const STAR_IMPORT = /^\s*import\s+([a-z][a-z\d_.]*)\.\*\s*;/gm;

const TEST_SOURCE = /(?:^|\/)src\/(?:test|it|\w+Test|testFixtures)\//;

const sharedStart = (a: string, b: string): number =>
  [...a].findIndex((letter, at) => letter !== b[at]);

const canSee = (from: string, path: string): boolean =>
  TEST_SOURCE.test(from) || !TEST_SOURCE.test(path);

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
  private readonly otherLanguages = once(() =>
    this.tree.paths().filter((path) => /\.(?:kt|groovy|scala)$/.test(path)),
  );
  private readonly generated = once(() => generatedSources(this.tree));
  private readonly declarations = once(() => declarationsIn(this.tree));

  /** `a.b.C` and `a.b#C` lead to the file of a class, and `a.b.*` to all those of a package. */
  resolve(from: string, specifier: string, names: string[] = []): Target[] {
    const [, module = "", name = ""] = /^(.*?)[.#]([A-Z][\w$]*|\*)/.exec(specifier) ?? [];
    const files = name === "*" ? this.filesOf(from, module) : this.filesNamed(from, module, name);
    if (files.length === 0) return [this.outside(from, specifier, module, name)];
    if (name !== "*") return files.map((path) => this.targetAt(path));
    // The uses of its classes then stand for it, and say which files are meant.
    if (files.some((path) => names.includes(posix.basename(path, ".java")))) return [];
    return files.map((path) => ({ ...this.targetAt(path), folder: posix.dirname(path) }));
  }

  private targetAt(path: string): Target & { is: "file" } {
    const name = posix.join(...this.packageOf(path).split("."), posix.basename(path, ".java"));
    return { is: "file", path, name };
  }

  private outside(from: string, specifier: string, module: string, name: string): Target {
    const target: Target = {
      is: "package",
      name: specifier.replace(/\.\*$/, "").replace(/[.#]/g, "/"),
    };
    if (specifier.includes("#")) return target;
    if (this.filesOf(from, module).length === 0)
      return { ...target, undeclared: undeclaredArtifact(specifier, this.declarations) };
    const folder = `/${module.replaceAll(".", "/")}`;
    const isMadeElsewhere =
      this.otherLanguages().some((path) => `/${posix.dirname(path)}`.endsWith(folder)) ||
      this.generated().some((path) => path.endsWith(`${folder}/${name}.java`));
    return isMadeElsewhere ? target : UNRESOLVED;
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

  private filesOf(from: string, module: string): string[] {
    const candidates = this.byFolder().get(module.replace(/.*\./, "")) ?? [];
    return candidates.filter((path) => canSee(from, path) && this.packageOf(path) === module);
  }

  /** Several modules of a build may have the class, and the nearest is meant. */
  private filesNamed(from: string, module: string, name: string): string[] {
    const candidates = this.byClass().get(name) ?? [];
    const packages = module === "." && candidates.length > 0 ? this.packagesSeenBy(from) : [module];
    return packages
      .flatMap((one) =>
        candidates
          .filter((path) => canSee(from, path) && this.packageOf(path) === one)
          .sort((a, b) => sharedStart(b, from) - sharedStart(a, from)),
      )
      .slice(0, 1);
  }
}
