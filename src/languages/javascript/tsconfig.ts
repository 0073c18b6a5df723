import { join, posix, relative } from "node:path";
import { createPathsMatcher } from "get-tsconfig";
import { parse as parseJsonc } from "jsonc-parser";
import { globMatcher } from "../../config/globs.ts";
import { cached } from "../../model/maps.ts";
import type { ProjectFiles } from "../contract/imports.ts";
import { foldersUp } from "../folders-up.ts";

interface Written {
  extends?: string | string[];
  include?: string[];
  references?: { path: string }[];
  compilerOptions?: { baseUrl?: string; paths?: Record<string, string[]> };
}

interface Aliases {
  includes(path: string): boolean;
  /** The paths, from the repository's root, that a specifier may stand for. */
  candidates(specifier: string): string[];
  /** Whether a `paths` entry claims it, so that it is no package. */
  claims(specifier: string): boolean;
}

const DEEPEST = 10;

/**
 * The configs of a tree. They are read through the tree, and not from the disk, so that the
 * baseline is resolved by its own.
 */
export class TsConfigs {
  private readonly tree: ProjectFiles;
  private readonly findPackageFile: (from: string, specifier: string) => string | undefined;
  private readonly known = new Map<string, Aliases[]>();

  constructor(tree: ProjectFiles, findPackageFile: TsConfigs["findPackageFile"]) {
    this.tree = tree;
    this.findPackageFile = findPackageFile;
  }

  /** The nearest config, or the one among its references that includes the file. */
  aliasesFor(path: string): Aliases | undefined {
    const folder = posix.dirname(path);
    const all = cached(this.known, folder, () => {
      const nearest = foldersUp(folder)
        .flatMap((up) => ["tsconfig.json", "jsconfig.json"].map((name) => posix.join(up, name)))
        .find((one) => this.tree.has(one));
      if (!nearest) return [];
      const referenced = (this.written(nearest).references ?? []).map((one) =>
        this.beside(nearest, one.path, "/tsconfig.json"),
      );
      return cached(this.known, nearest, () =>
        [...referenced, nearest].flatMap((one) => this.aliasesOf(one) ?? []),
      );
    });
    return all.find(({ includes }) => includes(path)) ?? all.at(-1);
  }

  private written(path: string): Written {
    return parseJsonc(this.tree.text(path) ?? "") ?? {};
  }

  private beside(config: string, name: string, ending: string): string {
    return posix.join(posix.dirname(config), name.endsWith(".json") ? name : name + ending);
  }

  /** A config and those that it extends, the most binding first. */
  private chain(path: string, depth = 0): string[] {
    const parents = [depth < DEEPEST ? (this.written(path).extends ?? []) : []].flat().toReversed();
    const found = parents.flatMap((name) =>
      name.startsWith(".")
        ? this.beside(path, name, ".json")
        : (this.findPackageFile(path, name) ?? []),
    );
    return [path, ...found.flatMap((parent) => this.chain(parent, depth + 1))];
  }

  private aliasesOf(path: string): Aliases | undefined {
    const chain = this.chain(path).map((file) => ({ file, ...this.written(file).compilerOptions }));
    const [withBase, withPaths] = [
      chain.find(({ baseUrl }) => baseUrl !== undefined),
      chain.find(({ paths }) => paths),
    ];
    const owner = withBase ?? withPaths;
    if (!owner) return undefined;
    const own = posix.relative(posix.dirname(owner.file), posix.dirname(path)) || ".";
    const entries = Object.entries(withPaths?.paths ?? {}).map(([key, targets]) => [
      key,
      targets.map((target) =>
        target.replace("${configDir}", `./${own}`).replace(/^(?![./])/, "./"),
      ),
    ]);
    const compilerOptions = { baseUrl: owner.baseUrl, paths: Object.fromEntries(entries) };
    const match = createPathsMatcher({
      path: join(this.tree.root, owner.file),
      config: { compilerOptions },
    });
    const keys = Object.keys(withPaths?.paths ?? {}).filter((key) => key !== "*");
    return {
      includes: globMatcher(
        (this.written(path).include ?? ["**"]).map((glob) =>
          posix.join(posix.dirname(path), glob).replace(/^\.$/, "**"),
        ),
      ),
      candidates: (specifier) =>
        (match?.(specifier) ?? []).map((found) =>
          relative(this.tree.root, found).replaceAll("\\", "/"),
        ),
      claims: (specifier) =>
        keys.some((key) =>
          key.endsWith("*") ? specifier.startsWith(key.slice(0, -1)) : specifier === key,
        ),
    };
  }
}
