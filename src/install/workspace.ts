import { posix } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { readEntry } from "../change/work-tree.ts";
import { textOf } from "../model/change.ts";
import { belongsToProject } from "../model/layout.ts";
import { isTestFile } from "../syntax/languages.ts";
import { allFiles } from "../system/git.ts";
import type { Repo } from "../system/repo.ts";

const MANIFEST =
  /(?:^|\/)(?:package\.json|deno\.jsonc?|pyproject\.toml|setup\.cfg|pytest\.ini|requirements\.txt|manage\.py|Cargo\.toml|go\.mod)$/;
const NO_PROJECT = /(?:^|\/)(?:examples?|templates?|vendor|third_party|\.[^/]+)\//;
const LOCKFILES = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
};

export interface Manifest {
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
      folder === "." ? all : all.filter((path) => path.startsWith(`${folder}/`)).map((path) => path.slice(folder.length + 1));
  }

  read(name: string): string | undefined {
    return textOf(readEntry(this.repo, posix.join(this.folder, name)).content());
  }

  manifest(...names: string[]): Manifest {
    return parseJsonc(names.map((name) => this.read(name)).find(Boolean) ?? "") ?? {};
  }

  /** Whether this folder or one above it has a file. */
  inherits(name: string): string | undefined {
    const depth = this.folder === "." ? 0 : this.folder.split("/").length;
    return Array.from({ length: depth + 1 }, (_, up) => this.read("../".repeat(up) + name)).find((text) => text !== undefined);
  }

  get packageManager(): string {
    const declared = /^(?:npm|pnpm|yarn|bun)/.exec(String(this.manifest("package.json").packageManager))?.[0];
    return declared ?? Object.entries(LOCKFILES).find(([name]) => this.inherits(name) !== undefined)?.[1] ?? "npm";
  }

  /** The words before a Python tool's name that run it in the project's environment. */
  get python(): string {
    if (this.inherits("uv.lock") !== undefined) return "uv run python";
    if (this.inherits("poetry.lock") !== undefined) return "poetry run python";
    return this.read(".venv/pyvenv.cfg") === undefined ? "python3" : ".venv/bin/python";
  }
}

export function workspacesOf(repo: Repo): Workspace[] {
  const all = allFiles(repo).filter(belongsToProject);
  const folders = all
    .filter((path) => MANIFEST.test(path) && !NO_PROJECT.test(path) && !isTestFile(path))
    .map((path) => posix.dirname(path));
  return [...new Set([".", ...folders.sort()])]
    .filter((folder) => folder.split("/").length <= 3)
    .map((folder) => new Workspace(repo, folder, all));
}
