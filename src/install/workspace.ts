import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { readEntry } from "../change/work-tree.ts";
import { scriptsOf, type Tasks } from "../config/tasks.ts";
import { isTestFile } from "../languages/index.ts";
import { textOf } from "../model/change.ts";
import { belongsToProject } from "../model/layout.ts";
import { once } from "../model/maps.ts";
import { allFiles } from "../system/git/queries.ts";
import type { Repo } from "../system/git/repo.ts";
import { isExecutable } from "../system/processes/executable.ts";
import { namesIn } from "../system/storage/files.ts";
import { isOnPath } from "./on-path.ts";
import { quotedPath } from "./shell-words.ts";

export const GRADLE_SETTINGS = ["settings.gradle", "settings.gradle.kts"];
export const GRADLE_FILES = [...GRADLE_SETTINGS, "build.gradle", "build.gradle.kts"];
const MANIFESTS = new Set([
  "package.json",
  "deno.json",
  "deno.jsonc",
  "pyproject.toml",
  "setup.cfg",
  "pytest.ini",
  "requirements.txt",
  "manage.py",
  "Cargo.toml",
  "go.mod",
  "pom.xml",
  ...GRADLE_FILES,
]);
const isManifest = (path: string): boolean => MANIFESTS.has(path.slice(path.lastIndexOf("/") + 1));
const INNER_PYTHON_MANIFEST = /^(?!tests?\/).+\/(?:pyproject\.toml|requirements\.txt|manage\.py)$/;
const NO_PROJECT = /(?:^|\/)(?:examples?|templates?|vendor|third_party|\.[^/]+)\//;
const LOCKFILES = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
};
const PYTHON_LOCKFILES = {
  "uv.lock": "uv",
  "poetry.lock": "poetry",
  "pdm.lock": "pdm",
  "Pipfile.lock": "pipenv",
};
const RUNNERS: Record<string, string> = {
  npm: "npx --no --",
  pnpm: "pnpm exec",
  yarn: "yarn",
  bun: "bun run",
};

export interface Manifest {
  workspaces?: unknown;
  name?: string;
  packageManager?: string;
  main?: string;
  bin?: string | Record<string, string>;
  scripts?: Record<string, string>;
  tasks?: Record<string, unknown>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

/** A folder of the repository that has a manifest of its own, or the root. */
export class Workspace {
  readonly folder: string;
  /** Its files, from the folder. */
  readonly files: string[];
  private readonly repo: Repo;

  constructor(repo: Repo, folder: string, all: string[]) {
    this.repo = repo;
    this.folder = folder;
    this.files =
      folder === "."
        ? all
        : all
            .filter((path) => path.startsWith(`${folder}/`))
            .map((path) => path.slice(folder.length + 1));
  }

  has(name: string): boolean {
    return this.files.includes(name);
  }

  read(name: string): string | undefined {
    return textOf(readEntry(this.repo, posix.join(this.folder, name)).content());
  }

  manifest(...names: string[]): Manifest {
    return parseJsonc(names.map((name) => this.read(name)).find(Boolean) ?? "") ?? {};
  }

  readonly scripts = once((): Tasks => scriptsOf(this, this.manifest("package.json").scripts));

  /** Its Python files, without those of a Python project further down. */
  readonly pythonFiles = once((): string[] => {
    const others = this.files
      .filter((path) => INNER_PYTHON_MANIFEST.test(path))
      .map((path) => `${posix.dirname(path)}/`);
    return this.files.filter(
      (path) => path.endsWith(".py") && !others.some((folder) => path.startsWith(folder)),
    );
  });

  uses(dependency: string): boolean {
    const { dependencies, devDependencies } = this.manifest("package.json");
    return Object.hasOwn({ ...dependencies, ...devDependencies }, dependency);
  }

  /** Whether something is there, even if git ignores it or it is a link. */
  exists(name: string): boolean {
    return existsSync(join(this.repo.root, this.folder, name));
  }

  canRun(name: string): boolean {
    return isExecutable(join(this.repo.root, this.folder, name));
  }

  /** The ways from this folder to itself and to each one above it in the repository. */
  get upwards(): string[] {
    const depth = this.folder === "." ? 0 : this.folder.split("/").length;
    return Array.from({ length: depth + 1 }, (_, up) => "../".repeat(up));
  }

  /** Whether this folder or one above it has a file. */
  inherits(name: string): boolean {
    return this.upwards.some((up) => this.exists(up + name));
  }

  get packageManager(): string {
    const declared = /^(?:npm|pnpm|yarn|bun)/.exec(
      String(this.manifest("package.json").packageManager),
    )?.[0];
    return (
      declared ?? Object.entries(LOCKFILES).find(([name]) => this.inherits(name))?.[1] ?? "npm"
    );
  }

  /** The words before a package's program that run the installed one, and never download it. */
  get runner(): string {
    return RUNNERS[this.packageManager] as string;
  }

  /**
   * The interpreter of the nearest virtualenv or conda environment, whatever its folder is called.
   */
  private get ownPython(): string | undefined {
    const folders = this.upwards.flatMap((up) => {
      const names = namesIn(join(this.repo.root, this.folder, up));
      return [...new Set([".venv", "venv", ...names])].map((name) => up + name);
    });
    return folders
      .filter(
        (folder) =>
          this.exists(`${folder}/pyvenv.cfg`) ||
          this.exists(`${folder}/conda-meta`) ||
          /venv$/.test(folder),
      )
      .flatMap((folder) => [`${folder}/bin/python`, `${folder}/Scripts/python.exe`])
      .find((path) => this.exists(path));
  }

  /** The words before a Python tool's name that run it in the project's environment. */
  get python(): string {
    const manager = Object.entries(PYTHON_LOCKFILES).find(([name]) => this.inherits(name))?.[1];
    const own = this.ownPython;
    if (manager && (!own || isOnPath(manager))) return `${manager} run python`;
    return own ? quotedPath(own) : "python3";
  }
}

export function workspacesOf(repo: Repo): Workspace[] {
  const all = allFiles(repo).filter(belongsToProject);
  const folders = all
    .filter((path) => isManifest(path) && !NO_PROJECT.test(path) && !isTestFile(path))
    .map((path) => posix.dirname(path));
  return [...new Set([".", ...folders.sort()])]
    .filter((folder) => folder.split("/").length <= 3)
    .map((folder) => new Workspace(repo, folder, all));
}
