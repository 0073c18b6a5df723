import { builtinModules } from "node:module";
import { posix } from "node:path";
import { parse as parseImportMap, resolve as resolveInMap } from "@import-maps/resolve";
import { parse as parseJsonc } from "jsonc-parser";
import { exports as exportsOf, imports as importsOf } from "resolve.exports";
import { parse as parseYaml } from "yaml";
import { moduleFinder } from "../../config/globs.ts";
import { cached, once } from "../../model/maps.ts";
import { regex } from "../../model/regex.ts";
import { type ProjectFiles, type Target, UNRESOLVED } from "../contract/imports.ts";
import { foldersUp } from "../folders-up.ts";
import { TsConfigs } from "./tsconfig.ts";

/** Bun counts some packages as its own. */
const BUILT_IN = new Set(builtinModules.filter((name) => !/^(?:ws|undici|bun)\b/.test(name)));
const ENDINGS = [
  ".ts",
  ".tsx",
  ".js",
  ".jsx",
  ".mjs",
  ".cjs",
  ".mts",
  ".cts",
  ".d.ts",
  ".json",
  ".vue",
  ".svelte",
];
const PACKAGE_NAME = /^(?:@[\w][\w.-]*\/)?[\w][\w.-]*(?=\/|$)/;
/** Names that a runtime or a framework provides. */
const PROVIDED = regex`
  ^[a-z][\w-]*:|^(?:bun|vscode|k6|server-only|client-only|@theme|@site|@docusaurus)(?:\/|$)
  |^\$(?:app|env|service-worker)\b|^#(?:app|imports|components)\b|(?:^|\/)(?:\$types|\+types\/.*)$
`;
const CONDITIONS = { conditions: ["source", "development"] };
const DEPENDENCY_LISTS = [
  "dependencies",
  "devDependencies",
  "peerDependencies",
  "optionalDependencies",
];
const ORIGIN = "file:///";

type Manifest = Record<string, unknown> & { name: string };

export const withNodePrefix = (name: string): string =>
  BUILT_IN.has(name) ? `node:${name}` : name;

export class JavascriptResolver {
  private readonly tree: ProjectFiles;
  private readonly tsconfigs: TsConfigs;
  private readonly manifests = new Map<string, Manifest | undefined>();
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
      return (
        this.inWorkspace(specifier) ??
        installed.find((path) => path.endsWith(".json") && tree.hasIgnored(path))
      );
    });
  }

  resolve(from: string, written: string): Target {
    const specifier = written.replace(/\?.*$/, "");
    const folder = posix.dirname(from);
    const asFile = (path: string | undefined): Target | undefined =>
      path === undefined ? undefined : { is: "file", path };
    const provided: Target | undefined = PROVIDED.test(specifier)
      ? { is: "package", name: specifier.replace(/^(?:npm|jsr):(@?[^@]+)(?:@[^/]*)?/, "$1") }
      : undefined;
    if (/^\.\.?(?:\/|$)/.test(specifier))
      return asFile(this.fileAt(posix.join(folder, specifier))) ?? provided ?? UNRESOLVED;
    if (BUILT_IN.has(specifier)) return { is: "package", name: withNodePrefix(specifier) };

    const mapped = this.importMapFor(folder)?.(specifier);
    if (mapped)
      return mapped.startsWith(ORIGIN)
        ? (asFile(this.fileAt(decodeURI(mapped.slice(ORIGIN.length)))) ?? UNRESOLVED)
        : { is: "package", name: specifier };
    const aliases = this.tsconfigs.aliasesFor(from);
    const owner = foldersUp(folder).find((up) => this.manifest(up));
    const candidates = [
      ...(aliases?.candidates(specifier) ?? []),
      ...this.ownCandidates(owner ?? ".", specifier),
    ];
    const found =
      asFile(
        candidates.map((path) => this.fileAt(path)).find(Boolean) ?? this.inWorkspace(specifier),
      ) ?? provided;
    const name = PACKAGE_NAME.exec(specifier)?.[0];
    if (found || !name) return found ?? UNRESOLVED;
    if (this.isDeclared(folder, name)) return { is: "package", name: specifier };
    if (
      aliases?.claims(specifier) ||
      this.workspaces().has(name) ||
      this.isBundlerAlias(owner ?? ".", name)
    )
      return UNRESOLVED;
    return { is: "package", name: specifier, undeclared: owner === undefined ? undefined : name };
  }

  private fileAt(given: string, depth = 0): string | undefined {
    const path = given.replace(/\/$/, "");
    const compiled = /\.([cm]?)js(x?)$/.exec(path);
    const stem = path.slice(0, compiled?.index);
    const exact = compiled
      ? [path, `${stem}.${compiled[1]}ts${compiled[2]}`, `${stem}.tsx`, `${stem}.d.ts`]
      : [path];
    const candidates = [...exact, ...ENDINGS.map((ending) => path + ending)];
    const direct = candidates.find((one) => this.tree.has(one));
    if (direct) return direct;
    const main = depth === 0 ? this.manifest(path)?.main : undefined;
    const indexes = ENDINGS.map((ending) => posix.join(path, `index${ending}`));
    const inFolder =
      (typeof main === "string" && this.fileAt(posix.join(path, main), 1)) ||
      indexes.find((one) => this.tree.has(one));
    return (
      inFolder ??
      (path.includes("node_modules/")
        ? undefined
        : [...candidates, ...indexes].find((one) => this.tree.hasIgnored(one)))
    );
  }

  private manifest(folder: string): Manifest | undefined {
    return cached(this.manifests, folder, () => {
      const path = posix.join(folder, "package.json");
      return this.tree.has(path)
        ? { name: "", ...parseJsonc(this.tree.text(path) ?? "") }
        : undefined;
    });
  }

  /**
   * The package's own `imports`, and the aliases that SvelteKit and Nuxt define in files which they
   * generate.
   */
  private ownCandidates(folder: string, specifier: string): string[] {
    const manifest = this.manifest(folder);
    const targets =
      manifest && specifier.startsWith("#")
        ? orNothing(() => importsOf(manifest, specifier, CONDITIONS))
        : [];
    const rest = /^(?:[~@]{1,2}|\$lib)(\/.*|)$/.exec(specifier)?.[1];
    const aliased = specifier.startsWith("$") ? ["src/lib"] : ["src", "app", "."];
    const roots = rest === undefined ? [] : aliased;
    return [
      ...targets.flatMap(withSources),
      ...roots.map((root) => root + rest),
      ...(specifier.startsWith("/") ? [specifier] : []),
    ].map((path) => posix.join(folder, path));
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
    const members = manifests
      .filter((path) => path === "package.json" || finders.some((moduleOf) => moduleOf(path)))
      .map(posix.dirname);
    return new Map(members.map((folder) => [this.manifest(folder)?.name, folder]));
  });

  private inWorkspace(specifier: string): string | undefined {
    const name = PACKAGE_NAME.exec(specifier)?.[0] ?? "\0";
    const folder = this.workspaces().get(name);
    const manifest = folder === undefined ? undefined : this.manifest(folder);
    if (folder === undefined || !manifest || (folder === "." && !manifest.exports))
      return undefined;
    const subpath = `.${specifier.slice(name.length)}`;
    const legacy =
      subpath === "."
        ? [manifest.source, manifest.module, manifest.main, "index", "src/index"]
        : [subpath, `src/${subpath}`];
    const exported = [CONDITIONS, { require: true }, { conditions: ["types"] }].flatMap((options) =>
      orNothing(() => exportsOf(manifest, subpath, options)),
    );
    const targets = manifest.exports
      ? exported
      : legacy.filter((target) => typeof target === "string");
    return targets
      .flatMap(withSources)
      .map((target) => this.fileAt(posix.join(folder, target), 1))
      .find(Boolean);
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

/** A package's entry usually names its build output, which the sources stand for. */
function withSources(target: string): string[] {
  const source = target
    .replace(/^(?:\.\/)?(?:dist|build|lib|out)\/(?:(?:esm|cjs|es|src)\/)?/, "src/")
    .replace(/\.(?:d\.[cm]?ts|[cm]?js)$/, "");
  return source.startsWith("src/") ? [source, target] : [target];
}

/** The libraries throw for a subpath that is not exported. */
function orNothing(find: () => unknown): string[] {
  try {
    return [find() ?? []].flat().map(String);
  } catch {
    return [];
  }
}
