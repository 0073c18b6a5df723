import { builtinModules } from "node:module";
import { posix } from "node:path";
import { parse as parseImportMap, resolve as resolveInMap } from "@import-maps/resolve";
import { parse as parseJsonc } from "jsonc-parser";
import { exports as exportsOf, imports as importsOf } from "resolve.exports";
import { parse as parseYaml } from "yaml";
import { globMatcher, moduleFinder } from "../../config/globs.ts";
import { cached, once } from "../../model/maps.ts";
import { regex } from "../../model/regex.ts";
import { type Import, type ProjectFiles, type Target, UNRESOLVED } from "../contract/imports.ts";
import { foldersUp } from "../folders-up.ts";
import { fileNames, indexNames, inRootDirs, type Naming } from "./file-names.ts";
import { type TsConfig, TsConfigs } from "./tsconfig.ts";

/** Bun counts some packages as its own. */
const BUILT_IN = new Set(builtinModules.filter((name) => !/^(?:ws|undici|bun)\b/.test(name)));
const PACKAGE_NAME = /^(?:@[\w][\w.-]*\/)?[\w][\w.-]*(?=\/|$)/;
/** Names that a runtime or a framework provides. */
const PROVIDED = regex`
  ^[a-z][\w-]*:|^(?:bun|vscode|k6|server-only|client-only|@theme|@site|@docusaurus)(?:\/|$)
  |^\$(?:app|env|service-worker)\b|^#(?:app|imports|components)\b|(?:^|\/)(?:\$types|\+types\/.*)$
`;
/** Tried where the importer's own conditions lead to no source, as before a build. */
const OTHER_CONDITIONS = [
  ["development", "node", "import"],
  ["node", "require"],
  ["browser", "module", "import", "require"],
  ["types", "import", "require"],
];
const DEPENDENCY_LISTS = [
  "dependencies",
  "devDependencies",
  "peerDependencies",
  "optionalDependencies",
];
const ORIGIN = "file:///";

type Manifest = Record<string, unknown> & { name: string };

/** What decides, beside the specifier, where an import leads. */
interface Importer extends Naming {
  folder: string;
  conditions(): string[];
}

export const withNodePrefix = (name: string): string =>
  BUILT_IN.has(name) ? `node:${name}` : name;

export class JavascriptResolver {
  private readonly tree: ProjectFiles;
  private readonly tsconfigs: TsConfigs;
  private readonly manifests = new Map<string, Manifest | undefined>();
  private readonly foundFiles = new Map<string, string | undefined>();
  private readonly importMaps = new Map<
    string,
    ((specifier: string) => string | undefined) | undefined
  >();

  constructor(tree: ProjectFiles) {
    this.tree = tree;
    this.tsconfigs = new TsConfigs(tree, (from, specifier) => {
      const installed = foldersUp(posix.dirname(from)).flatMap((up) =>
        ["", ".json", "/tsconfig.json"].map((ending) =>
          posix.join(up, "node_modules", specifier + ending),
        ),
      );
      const importer = {
        folder: posix.dirname(from),
        isTyped: false,
        suffixes: [],
        conditions: () => ["node", "require"],
      };
      return (
        [specifier, `${specifier}/tsconfig.json`]
          .map((name) => this.inOwnPackage(name, importer))
          .find((path) => path?.endsWith(".json")) ??
        installed.find((path) => path.endsWith(".json") && tree.hasIgnored(path))
      );
    });
  }

  keepsEmptyImports(from: string): boolean {
    return !!this.tsconfigs.configFor(from)?.keepsEmptyImports;
  }

  resolve(from: string, written: string, loader?: Import["loader"]): Target {
    const specifier = written.replace(/\?.*$/, "");
    const folder = posix.dirname(from);
    const config = this.tsconfigs.configFor(from);
    const importer: Importer = {
      folder,
      isTyped: !/\.[cm]?jsx?$/.test(from),
      suffixes: config?.suffixes ?? [],
      conditions: () => [
        "source",
        ...(config?.conditions ?? []),
        ...(config?.resolution === "bundler" ? [] : ["node"]),
        this.isRequired(from, written, loader, config) ? "require" : "import",
      ],
    };
    const asFile = (path: string | undefined): Target | undefined =>
      path === undefined ? undefined : { is: "file", path };
    const provided: Target | undefined = PROVIDED.test(specifier)
      ? { is: "package", name: specifier.replace(/^(?:npm|jsr):(@?[^@]+)(?:@[^/]*)?/, "$1") }
      : undefined;
    if (/^\.\.?(?:\/|$)/.test(specifier)) {
      const path = posix.join(folder, specifier.replace(/(?<=^|\/)\.\.?$/, "$&/"));
      const paths = inRootDirs(path, config?.rootDirs ?? []);
      return asFile(this.firstFile(paths, importer)) ?? provided ?? UNRESOLVED;
    }
    if (BUILT_IN.has(specifier)) {
      const aliased = config?.claims(specifier) ? config.candidates(specifier) : [];
      return (
        asFile(this.firstFile(aliased, importer)) ?? {
          is: "package",
          name: withNodePrefix(specifier),
        }
      );
    }

    const mapped = this.importMapFor(folder)?.(specifier);
    if (mapped)
      return mapped.startsWith(ORIGIN)
        ? (asFile(this.firstFile([decodeURI(mapped.slice(ORIGIN.length))], importer)) ?? UNRESOLVED)
        : { is: "package", name: specifier };
    const owner = this.ownerOf(folder);
    const aliased = this.firstFile(config?.candidates(specifier) ?? [], importer);
    if (aliased) return { is: "file", path: aliased };
    const imported = specifier.startsWith("#")
      ? this.targetsOf(importsOf, owner ?? ".", specifier, importer)
      : [];
    if (imported[0] && PACKAGE_NAME.test(imported[0]))
      return this.resolve(from, imported[0], loader);
    const candidates = [
      ...imported.flatMap((target) => this.withSources(owner ?? ".", target)),
      ...conventionalPaths(specifier).map((path) => posix.join(owner ?? ".", path)),
    ];
    const found =
      asFile(this.firstFile(candidates, importer) ?? this.inOwnPackage(specifier, importer)) ??
      provided;
    const name = PACKAGE_NAME.exec(specifier)?.[0];
    if (found || !name) return found ?? UNRESOLVED;
    if (this.isDeclared(folder, name)) return { is: "package", name: specifier };
    if (
      config?.claims(specifier) ||
      this.workspaces().has(name) ||
      this.isBundlerAlias(owner ?? ".", name)
    )
      return UNRESOLVED;
    return { is: "package", name: specifier, undeclared: owner === undefined ? undefined : name };
  }

  private isRequired(
    from: string,
    specifier: string,
    loader: Import["loader"],
    config: TsConfig | undefined,
  ): boolean {
    if (loader === "require" || loader === "import") return loader === "require";
    const isCalled = (quote: string): boolean =>
      !!this.tree.text(from)?.includes(`require(${quote}${specifier}${quote}`);
    if (!loader && ['"', "'"].some(isCalled)) return true;
    if (!/\.tsx?$/.test(from)) return /\.c[jt]s$/.test(from);
    return config?.module.startsWith("node")
      ? this.manifest(this.ownerOf(posix.dirname(from)) ?? ".")?.type !== "module"
      : config?.module === "commonjs";
  }

  /** Under a `baseUrl`, each import of a package would ask the disk for some twenty names. */
  private firstFile(paths: string[], naming: Naming): string | undefined {
    const key = JSON.stringify([paths, naming.isTyped, naming.suffixes]);
    return cached(this.foundFiles, key, () => this.searchFor(paths, naming));
  }

  /** A source comes before anything that git ignores, which may be built from it. */
  private searchFor(paths: string[], naming: Naming): string | undefined {
    const among = (some: string[], exists: (path: string) => boolean): string | undefined => {
      for (const path of some) {
        const found = this.fileAt(path, naming, exists);
        if (found) return found;
      }
      return undefined;
    };
    return (
      among(paths, (path) => this.tree.has(path)) ??
      among(
        paths.filter((path) => !path.includes("node_modules/")),
        (path) => this.tree.hasIgnored(path),
      )
    );
  }

  private fileAt(
    path: string,
    naming: Naming,
    exists: (path: string) => boolean,
  ): string | undefined {
    const direct = path.endsWith("/") ? undefined : fileNames(path, naming).find(exists);
    if (direct) return direct;
    const folder = path.replace(/\/$/, "");
    const { main, types, typings }: Partial<Manifest> = this.manifest(folder) ?? {};
    const entries = [main, types, typings]
      .filter((entry) => typeof entry === "string")
      .map((entry) => posix.join(folder, entry))
      .flatMap((entry) => [...fileNames(entry, naming), ...indexNames(entry, naming)]);
    return [...entries, ...indexNames(folder, naming)].find(exists);
  }

  private ownerOf(folder: string): string | undefined {
    return foldersUp(folder).find((up) => this.manifest(up));
  }

  private manifest(folder: string): Manifest | undefined {
    return cached(this.manifests, folder, () => {
      const path = posix.join(folder, "package.json");
      return this.tree.has(path)
        ? { name: "", ...parseJsonc(this.tree.text(path) ?? "") }
        : undefined;
    });
  }

  /** What a package's `exports` or `imports` give, first under the importer's own conditions. */
  private targetsOf(
    lookUp: typeof exportsOf | typeof importsOf,
    folder: string,
    entry: string,
    importer: Importer,
  ): string[] {
    const manifest = this.manifest(folder);
    const targets = [importer.conditions(), ...OTHER_CONDITIONS].flatMap((conditions) =>
      orNothing(() => manifest && lookUp(manifest, entry, { conditions, unsafe: true })),
    );
    return [...new Set(targets)];
  }

  /** A package's entry usually names its build output, which the sources stand for. */
  private withSources(folder: string, target: string): string[] {
    const path = posix.join(folder, target);
    const configured = this.tsconfigs.configsIn(folder).flatMap(({ outDirs, rootDir }) => {
      const outDir = outDirs.find((one) => path.startsWith(`${one}/`));
      return outDir && rootDir ? [posix.join(rootDir, path.slice(outDir.length))] : [];
    });
    const usual = target.replace(
      /^(?:\.\/)?(?:dist|build|lib|out)\/(?:(?:esm|cjs|es|src)\/)?/,
      "src/",
    );
    const sources = [...configured, ...(usual === target ? [] : [posix.join(folder, usual)])];
    return [...sources.map((one) => one.replace(/\.(?:d\.[cm]?ts|[cm]?js)$/, "")), path];
  }

  private readonly workspaces = once(() => {
    const manifests = this.tree.paths().filter((path) => /(?:^|\/)package\.json$/.test(path));
    const globs = manifests.map(posix.dirname).flatMap((folder) => {
      const declared = this.manifest(folder)?.workspaces as
        | string[]
        | { packages?: string[] }
        | undefined;
      const pnpm = orNothing(
        () => parseYaml(this.tree.text(posix.join(folder, "pnpm-workspace.yaml")) ?? "")?.packages,
      );
      return [...(Array.isArray(declared) ? declared : (declared?.packages ?? [])), ...pnpm].map(
        (glob) => glob.replace(/^(!?)(.*)/, (_, not, rest) => not + posix.join(folder, rest)),
      );
    });
    const finders = globs
      .filter((glob) => !glob.startsWith("!"))
      .map((glob) => moduleFinder([glob]));
    const isLeftOut = globMatcher(
      globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)),
    );
    const members = manifests
      .filter((path) => path === "package.json" || finders.some((moduleOf) => moduleOf(path)))
      .filter((path) => !isLeftOut(path))
      .map(posix.dirname);
    return new Map(members.map((folder) => [this.manifest(folder)?.name, folder]));
  });

  /** The folder of a package that is part of the repository. */
  private packageFolder(name: string, from: string): string | undefined {
    const owner = this.ownerOf(from);
    const own = owner === undefined ? undefined : this.manifest(owner);
    if (own?.name === name && own.exports) return owner;
    const [linked] = foldersUp(from).flatMap((up) =>
      DEPENDENCY_LISTS.flatMap((list) => {
        const version = String(Object(this.manifest(up)?.[list])[name]);
        const path = /^(?:file|link|portal):(.+?)\/?$/.exec(version)?.[1];
        return path && this.manifest(posix.join(up, path)) ? [posix.join(up, path)] : [];
      }),
    );
    return linked ?? this.workspaces().get(name);
  }

  private inOwnPackage(specifier: string, importer: Importer): string | undefined {
    const name = PACKAGE_NAME.exec(specifier)?.[0];
    const folder = name && this.packageFolder(name, importer.folder);
    const manifest = folder ? this.manifest(folder) : undefined;
    if (!name || !folder || !manifest || (folder === "." && !manifest.exports)) return undefined;
    const subpath = `.${specifier.slice(name.length)}`;
    const { source, module, main, types, typings } = manifest;
    const legacy =
      subpath === "."
        ? [source, module, main, "index", "src/index", types, typings]
        : [subpath, `src/${subpath}`];
    const targets = manifest.exports
      ? this.targetsOf(exportsOf, folder, subpath, importer)
      : legacy.filter((target) => typeof target === "string");
    return this.firstFile(
      targets.flatMap((target) => this.withSources(folder, target)),
      importer,
    );
  }

  private importMapFor(folder: string): ((specifier: string) => string | undefined) | undefined {
    return cached(this.importMaps, folder, () => {
      const above =
        folder === "." || folder.startsWith("..")
          ? undefined
          : this.importMapFor(posix.dirname(folder));
      const config = ["deno.json", "deno.jsonc"]
        .map((name) => posix.join(folder, name))
        .find((path) => this.tree.has(path));
      if (!config) return above;
      const own = parseJsonc(this.tree.text(config) ?? "") ?? {};
      const file = own.importMap ? posix.join(folder, own.importMap) : config;
      const entries = Object.entries<string>(
        (own.importMap ? parseJsonc(this.tree.text(file) ?? "") : own)?.imports ?? {},
      );
      // Deno lets a package's entry cover its subpaths too.
      const subpaths = entries
        .filter(([, target]) => /^(?:npm|jsr):/.test(target))
        .map(([key]) => [`${key}/`, "https://package.invalid/"]);
      const base = new URL(encodeURI(file), ORIGIN);
      const map = parseImportMap({ imports: Object.fromEntries([...subpaths, ...entries]) }, base);
      return (specifier) => {
        const { matched, resolvedImport } = resolveInMap(specifier, map, base);
        return matched ? resolvedImport?.href : above?.(specifier);
      };
    });
  }

  private isDeclared(folder: string, name: string): boolean {
    const types = `@types/${name.replace(/^@(.*)\//, "$1__")}`;
    const lists = foldersUp(folder).flatMap((up) =>
      DEPENDENCY_LISTS.map((list) => Object(this.manifest(up)?.[list])),
    );
    return !this.workspaces().has(name) || this.workspaces().get(name) === "."
      ? lists.some((list) => Object.hasOwn(list, name) || Object.hasOwn(list, types))
      : false;
  }

  private isBundlerAlias(folder: string, name: string): boolean {
    const configs = this.tree
      .paths()
      .filter((path) => /\.config\.\w+$/.test(path) && posix.dirname(path) === folder);
    const key = new RegExp(
      `alias[^]*?["'\\s{]${name.split("/")[0]?.replaceAll(".", "\\.")}["']?\\s*[:,]`,
    );
    return configs.some((path) => key.test(this.tree.text(path) ?? ""));
  }
}

/** The aliases that SvelteKit and Nuxt define in files which they generate, and Vite's root. */
function conventionalPaths(specifier: string): string[] {
  if (specifier.startsWith("/")) return [specifier];
  const rest = /^(?:[~@]{1,2}|\$lib)(\/.*|)$/.exec(specifier)?.[1];
  const roots = specifier.startsWith("$") ? ["src/lib"] : ["src", "app", "."];
  return rest === undefined ? [] : roots.map((root) => root + rest);
}

/** The libraries throw for a subpath that is not exported. */
function orNothing(find: () => unknown): string[] {
  try {
    return [find() ?? []].flat().map(String);
  } catch {
    return [];
  }
}
