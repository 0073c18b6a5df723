import { posix } from "node:path";
import { cached } from "../model/maps.ts";
import { regex } from "../model/regex.ts";
import type { Workspace } from "./workspace.ts";

/** By language, the files above a package that its tools read. */
const SHARED: Record<string, RegExp> = {
  js: regex`
    ^(?:package(?:-lock)?\.json|npm-shrinkwrap\.json|pnpm-(?:lock|workspace)\.yaml|yarn\.lock|bun\.lockb?
    |bunfig\.toml|deno\.(?:jsonc?|lock)|(?:[tj]sconfig.*|biome|turbo|nx|lerna)\.jsonc?
    |\.(?:npm|yarn|nvm|babel|swc|eslint|prettier|mocha|browserslist)(?:rc|ignore)(?:\.\w+)?
    |.+\.(?:config|workspace|preset|setup|shared)(?:\.\w+)?\.[cm]?[jt]s(?:on)?)$`,
  python:
    /^(?:pyproject\.toml|(?:uv|poetry|pdm)\.lock|\.?ruff\.toml|(?:mypy|pytest|tox)\.ini|setup\.cfg|conftest\.py)$/,
  go: /^(?:go\.work(?:\.sum)?|\.golangci\.\w+)$/,
  rust: /^(?:Cargo\.(?:toml|lock)|rust-toolchain(?:\.toml)?)$/,
};
/** The files in which a package leads to others by a relative path. */
const POINTERS = regex`
  ^(?:package\.json|deno\.jsonc?|[tj]sconfig.*\.json|.+\.config\.[cm]?[jt]s|\.eslintrc.*|biome\.jsonc?
  |pyproject\.toml|requirements.*\.txt|Cargo\.toml|go\.mod)$`;
const RELATIVE_PATH = /(?<![\w./-])(?:\.\.?\/)+[\w@.][\w@./-]*/g;
const DEPENDENCY_KEYS = [
  "dependencies",
  "devDependencies",
  "peerDependencies",
  "optionalDependencies",
];
const ALIAS = /^(?:workspace|npm):(@?[^@]+)@/;
const NAME_IN: Record<string, RegExp> = {
  "pyproject.toml": /^name\s*=\s*["']([^"']+)/m,
  "Cargo.toml": /^name\s*=\s*["']([^"']+)/m,
  "go.mod": /^module\s+(\S+)/m,
};

const normalised = (name: string): string => name.toLowerCase().replaceAll("_", "-");
const foldersAbove = (folder: string): string[] =>
  folder === "." ? [] : [posix.dirname(folder), ...foldersAbove(posix.dirname(folder))];

/** What the packages of a repository depend on outside their own folders. */
export class PackageInputs {
  private readonly root: Workspace;
  private readonly namesByFolder = new Map<string, string[]>();
  private readonly packagesByManifest = new Map<string, Map<string, string[]>>();
  private readonly direct = new Map<string, string[]>();

  constructor(root: Workspace) {
    this.root = root;
    for (const path of root.files) {
      for (const folder of foldersAbove(path)) cached(this.namesByFolder, folder, () => []);
      this.namesByFolder.get(posix.dirname(path))?.push(posix.basename(path));
    }
  }

  private nameIn(path: string): unknown {
    const pattern = NAME_IN[posix.basename(path)];
    return pattern ? pattern.exec(this.root.read(path) ?? "")?.[1] : this.root.manifest(path).name;
  }

  /** The folders of the packages with this kind of manifest, by their names. */
  private packages(manifest: string): Map<string, string[]> {
    return cached(this.packagesByManifest, manifest, () => {
      const byName = new Map<string, string[]>();
      for (const [folder, names] of this.namesByFolder) {
        const name = names.includes(manifest) && this.nameIn(posix.join(folder, manifest));
        if (typeof name === "string") cached(byName, normalised(name), () => []).push(folder);
      }
      return byName;
    });
  }

  private namesUsedIn(path: string): string[] {
    if (posix.basename(path) !== "package.json")
      return (
        this.root
          .read(path)
          ?.match(/[\w][\w./-]*/g)
          ?.flatMap((word) => [word, word.replace(/\.workspace$/, "")]) ?? []
      );
    const manifest: Record<string, unknown> = { ...this.root.manifest(path) };
    return DEPENDENCY_KEYS.flatMap((key) => Object.entries(manifest[key] ?? {})).map(
      ([name, range]) => ALIAS.exec(String(range))?.[1] ?? name,
    );
  }

  /** The file or folder that a path means. It may lack its extension, or lead into a build's output. */
  private targetOf(path: string): string | undefined {
    const names = this.namesByFolder.get(posix.dirname(path)) ?? [];
    const base = posix.basename(path);
    if (this.namesByFolder.has(path) || names.includes(base)) return path;
    const file = names.find((name) => posix.parse(name).name === base);
    if (file) return posix.join(posix.dirname(path), file);
    return foldersAbove(path).find((folder) =>
      this.namesByFolder.get(folder)?.includes("package.json"),
    );
  }

  /** The files and folders that a file, or the manifests and configs of a folder, lead to. */
  private usedBy(path: string): string[] {
    return cached(this.direct, path, () => {
      const names = this.namesByFolder.get(path);
      if (names)
        return names
          .filter((name) => POINTERS.test(name))
          .flatMap((name) => this.usedBy(posix.join(path, name)));
      const name = posix.basename(path);
      if (!POINTERS.test(name)) return [];
      const byPath = (this.root.read(path)?.match(RELATIVE_PATH) ?? [])
        .map((relative) => posix.join(posix.dirname(path), relative).replace(/\/$/, ""))
        .flatMap((target) => (target.startsWith("..") ? [] : (this.targetOf(target) ?? [])));
      const isManifest = name === "package.json" || name in NAME_IN;
      const byName = (isManifest ? this.namesUsedIn(path) : []).flatMap(
        (used) => this.packages(name).get(normalised(used)) ?? [],
      );
      return [...byPath, ...byName];
    });
  }

  /** Globs for the package, all that it reaches, and the shared files above it. */
  globsOf(folder: string, language: string): string[] {
    if (folder === ".") return ["**"];
    const above = foldersAbove(folder);
    const reached = new Set([folder]);
    for (const path of reached)
      for (const used of this.usedBy(path)) if (!above.includes(used)) reached.add(used);
    const shared = above.flatMap((parent) =>
      (this.namesByFolder.get(parent) ?? [])
        .filter((name) => SHARED[language]?.test(name))
        .map((name) => posix.join(parent, name)),
    );
    const others = [...new Set([...reached, ...shared])].filter(
      (path) => path !== folder && !foldersAbove(path).some((parent) => reached.has(parent)),
    );
    return [folder, ...others.sort()].map((path) => {
      const literal = path.replace(/[()[\]{}*?!]/g, "\\$&");
      return this.namesByFolder.has(path) ? `${literal}/**` : literal;
    });
  }
}
