import { join, posix, relative } from "node:path";
import { createPathsMatcher } from "get-tsconfig";
import { parse as parseJsonc } from "jsonc-parser";
import { cached, once } from "../../model/maps.ts";
import type { ProjectFiles } from "../contract/imports.ts";
import { foldersUp } from "../folders-up.ts";
import { listedBy } from "./tsconfig-files.ts";

type Written = Record<string, unknown>;

/** A value, and the folder of the config that sets it. */
interface Setting {
  value: unknown;
  folder: string;
}

/** What a config, with those that it extends, says of imports. Paths start at the repository. */
export interface TsConfig {
  lists(path: string): boolean;
  hasAliases: boolean;
  /** The paths that a specifier may stand for. */
  candidates(specifier: string): string[];
  /** Whether a `paths` entry claims it, so that it is no package. */
  claims(specifier: string): boolean;
  rootDirs: string[];
  suffixes: string[];
  conditions: string[];
  /** In lower case, and "" where unset. */
  module: string;
  resolution: string;
  /** Where output goes, and the folder of the sources that it is made from. */
  outDirs: string[];
  rootDir: string | undefined;
  /** `import { type A }` is compiled to `import {}`, which loads the module. */
  keepsEmptyImports: boolean;
}

const DEEPEST = 10;
const CONFIG_DIR = "${configDir}";

const textsIn = (value: unknown): string[] =>
  [value].flat().filter((one) => typeof one === "string");

/**
 * The configs of a tree. They are read through the tree, and not from the disk, so that the
 * baseline is resolved by its own.
 */
export class TsConfigs {
  private readonly tree: ProjectFiles;
  private readonly findPackageFile: (from: string, specifier: string) => string | undefined;
  private readonly texts = new Map<string, Written>();
  private readonly configs = new Map<string, TsConfig>();
  private readonly byFolder = new Map<string, TsConfig[]>();
  private readonly byFile = new Map<string, TsConfig | undefined>();

  constructor(tree: ProjectFiles, findPackageFile: TsConfigs["findPackageFile"]) {
    this.tree = tree;
    this.findPackageFile = findPackageFile;
  }

  /** The first config that lists the file, from its folder up. Failing that, the nearest. */
  configFor(path: string): TsConfig | undefined {
    return cached(this.byFile, path, () => {
      const levels = foldersUp(posix.dirname(path)).map((folder) => this.configsIn(folder));
      const all = levels.flat();
      if (all.length < 2) return all[0];
      const nearest = levels.find((configs) => configs.length > 0) ?? [];
      return (
        all.find(({ lists }) => lists(path)) ??
        nearest.findLast(({ hasAliases }) => hasAliases) ??
        nearest.at(-1)
      );
    });
  }

  /** A folder's own config, after those that it refers to. */
  configsIn(folder: string): TsConfig[] {
    return cached(this.byFolder, folder, () => {
      const seen = new Set<string>();
      const withReferences = (path: string): string[] => {
        if (seen.has(path) || !this.tree.has(path)) return [];
        seen.add(path);
        const referenced = [this.written(path).references]
          .flat()
          .flatMap((reference) => textsIn(Object(reference).path))
          .map((name) => this.beside(path, name, "/tsconfig.json"));
        return [...referenced.flatMap(withReferences), path];
      };
      const own = ["tsconfig.json", "jsconfig.json"]
        .map((name) => posix.join(folder, name))
        .find((path) => this.tree.has(path));
      return (own ? withReferences(own) : []).map((path) =>
        cached(this.configs, path, () => this.configOf(path)),
      );
    });
  }

  private written(path: string): Written {
    return cached(this.texts, path, () => Object(parseJsonc(this.tree.text(path) ?? "")));
  }

  private beside(config: string, name: string, ending: string): string {
    const path = name.replaceAll("\\", "/");
    return posix.join(posix.dirname(config), path.endsWith(".json") ? path : path + ending);
  }

  /** A config and those that it extends, the most binding first. */
  private chain(path: string, depth = 0): string[] {
    const parents = depth < DEEPEST ? textsIn(this.written(path).extends).toReversed() : [];
    const found = parents.flatMap((name) =>
      name.startsWith(".")
        ? this.beside(path, name, ".json")
        : (this.findPackageFile(path, name) ?? []),
    );
    return [path, ...found.flatMap((parent) => this.chain(parent, depth + 1))];
  }

  private configOf(path: string): TsConfig {
    const own = posix.dirname(path);
    const chain = this.chain(path).map((file) => {
      const { files, include, exclude, compilerOptions } = this.written(file);
      const values: Written = { files, include, exclude, ...Object(compilerOptions) };
      return { folder: posix.dirname(file), values };
    });
    // A null takes an inherited value back.
    const setting = (key: string): Setting | undefined => {
      const holder = chain.find(({ values }) => values[key] !== undefined);
      const value = holder?.values[key];
      return holder && value !== null ? { value, folder: holder.folder } : undefined;
    };
    const placed = (name: string, folder: string): string =>
      posix
        .join(name.startsWith(CONFIG_DIR) ? own : folder, name.replace(CONFIG_DIR, "."))
        .replace(/\/$/, "");
    const pathsOf = (key: string): string[] | undefined => {
      const found = setting(key);
      return found && textsIn(found.value).map((name) => placed(name, found.folder));
    };
    const word = (key: string): string => textsIn(setting(key)?.value).join().toLowerCase();

    const [baseUrl] = pathsOf("baseUrl") ?? [];
    const paths = setting("paths");
    const base = baseUrl ?? paths?.folder ?? own;
    // tsc passes over a pattern with two stars, and the matcher throws.
    const isSound = (pattern: string): boolean => pattern.split("*").length < 3;
    const entries = Object.entries(Object(paths?.value)).filter(([key]) => isSound(key));
    const matcher = once(() => {
      const fromBase = (target: string): string =>
        `./${target.replace(CONFIG_DIR, () => posix.relative(`/${base}`, `/${own}`) || ".")}`;
      const targets = entries.map(([key, all]) => [
        key,
        textsIn(all).filter(isSound).map(fromBase),
      ]);
      return createPathsMatcher({
        path: join(this.tree.root, base, "tsconfig.json"),
        config: {
          compilerOptions: { baseUrl: baseUrl && ".", paths: Object.fromEntries(targets) },
        },
      });
    });
    const isListed = once(() =>
      listedBy(own, {
        files: pathsOf("files"),
        include: pathsOf("include"),
        exclude: pathsOf("exclude"),
      }),
    );
    return {
      lists: (file) => isListed()(file),
      hasAliases: baseUrl !== undefined || entries.length > 0,
      candidates: (specifier) =>
        (matcher()?.(specifier) ?? []).map((found) =>
          relative(this.tree.root, found).replaceAll("\\", "/"),
        ),
      claims: (specifier) =>
        entries.some(([key]) => {
          const [start = "", end] = key.split("*");
          return end === undefined
            ? specifier === key
            : key !== "*" && specifier.startsWith(start) && specifier.endsWith(end);
        }),
      rootDirs: pathsOf("rootDirs") ?? [],
      suffixes: textsIn(setting("moduleSuffixes")?.value),
      conditions: textsIn(setting("customConditions")?.value),
      module: word("module"),
      resolution: word("moduleResolution"),
      outDirs: ["outDir", "declarationDir"].flatMap((key) => pathsOf(key) ?? []),
      rootDir: pathsOf("rootDir")?.[0],
      keepsEmptyImports:
        ["verbatimModuleSyntax", "preserveValueImports"].some(
          (key) => setting(key)?.value === true,
        ) || /^(?:preserve|error)$/.test(word("importsNotUsedAsValues")),
    };
  }
}
