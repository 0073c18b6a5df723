import * as fs from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { type Change, textOf } from "../model/change.ts";
import { causeOf } from "../model/failure.ts";
import { belongsToProject } from "../model/layout.ts";
import { regex } from "../model/regex.ts";
import { allFiles, cloneWithoutFiles, ignoredPaths, restoreFiles } from "../system/git/queries.ts";
import type { Repo } from "../system/git/repo.ts";
import { contentOfBytes, isMissing } from "../system/storage/files.ts";
import { removeScratch, scratchFolder } from "../system/storage/scratch.ts";

/** What tools make again by themselves, and where a running server keeps its state and its lock. */
const CACHE = regex`
  ^(?:\.(?:git|next|nuxt|turbo|cache|parcel-cache|vite|vite-temp|tox|nox|gradle|\w+_cache)
  |__pycache__)$
`;
const OUTPUT_AT_TOP = /^(?:target|coverage|\.claude)$/;
const MOST_IGNORED_MB = 1024;

export class CannotCopy extends Error {}

/** Asks for the project as it was before a change. */
export interface Baseline {
  change: Change;
  /** When the work on the change began, where that is known. */
  since?: number | undefined;
}

const statsOf = (path: string): fs.Stats | undefined =>
  fs.lstatSync(path, { throwIfNoEntry: false });

const isEnvironment = (folder: string): boolean =>
  ["pyvenv.cfg", "conda-meta"].some((mark) => fs.existsSync(join(folder, mark)));

function isWithin(path: string, folder: string): boolean {
  const inside = relative(folder, path);
  return inside.split(sep)[0] !== ".." && !isAbsolute(inside);
}

class Copier {
  private readonly from: string;
  private readonly to: string;
  private ignoredBytes = 0;
  private canLink = true;

  constructor(from: string, to: string) {
    this.from = from;
    this.to = to;
  }

  /** A link into the project leads into the copy, and one out of it leads where it did. */
  private copyLink(source: string, target: string): void {
    const written = fs.readlinkSync(source);
    const end = isAbsolute(written) ? written : join(dirname(source), written);
    const isKept =
      !isAbsolute(written) && (isWithin(end, this.from) || !isWithin(source, this.from));
    const moved = isWithin(end, this.from) ? join(this.to, relative(this.from, end)) : end;
    fs.symlinkSync(isKept ? written : moved, target);
  }

  private copyFile(source: string, target: string): void {
    fs.copyFileSync(source, target, fs.constants.COPYFILE_FICLONE);
  }

  private linkFile(source: string, target: string): void {
    try {
      if (this.canLink) fs.linkSync(source, target);
    } catch {
      // The temp folder is on another file system.
      this.canLink = false;
    }
    if (!this.canLink) this.copyFile(source, target);
  }

  /**
   * Packages get hard links, since bundlers refuse a symbolic link that leaves the project.
   * Folders with a leading dot, such as .prisma, hold what tools rewrite in place, and are copied.
   */
  private addPackages(source: string, target: string, isRewritten = false): void {
    fs.mkdirSync(target, { recursive: true });
    const isTop = basename(source) === "node_modules";
    for (const entry of fs.readdirSync(source, { withFileTypes: true })) {
      if (isTop && CACHE.test(entry.name)) continue;
      const [from, to] = [`${source}/${entry.name}`, `${target}/${entry.name}`];
      const isOwn = isRewritten || (isTop && /^\.(?!pnpm$|bun$|store$)/.test(entry.name));
      if (entry.isSymbolicLink()) this.copyLink(from, to);
      else if (entry.isDirectory()) this.addPackages(from, to, isOwn);
      else if (entry.isFile() && isOwn) this.copyFile(from, to);
      else if (entry.isFile()) this.linkFile(from, to);
    }
  }

  private countIgnored(path: string, bytes: number): void {
    this.ignoredBytes += bytes;
    if (this.ignoredBytes > MOST_IGNORED_MB * 2 ** 20)
      throw new CannotCopy(`its git-ignored files, such as ${path}, exceed ${MOST_IGNORED_MB} MB`);
  }

  /** `isWanted` chooses among files that git ignores; it is unset for the others. */
  add(path: string, isWanted?: (path: string, stats: fs.Stats) => boolean): void {
    const [source, target] = [join(this.from, path), join(this.to, path)];
    const stats = statsOf(source);
    if (!stats || statsOf(target)?.isDirectory() === false) return;
    fs.mkdirSync(dirname(target), { recursive: true });
    try {
      if (basename(path) === "node_modules" && fs.existsSync(source)) {
        if (!statsOf(target)) this.addPackages(fs.realpathSync(source), target);
      } else if (stats.isSymbolicLink()) this.copyLink(source, target);
      else if (stats.isDirectory()) this.addFolder(path, isWanted);
      else if (stats.isFile() && (isWanted?.(path, stats) ?? true)) {
        if (isWanted) this.countIgnored(path, stats.size);
        this.copyFile(source, target);
      }
    } catch (error) {
      // The user's own server may remove a file at any moment.
      if (!isMissing(error)) throw error;
    }
  }

  private addFolder(path: string, isWanted?: (path: string, stats: fs.Stats) => boolean): void {
    const [source, target] = [join(this.from, path), join(this.to, path)];
    // A Python environment names its own path in many files, so it cannot move.
    if (isEnvironment(source) && !statsOf(target)) {
      fs.symlinkSync(source, target);
      return;
    }
    fs.mkdirSync(target, { recursive: true });
    for (const name of fs.readdirSync(source))
      if (!CACHE.test(name)) this.add(`${path}/${name}`, isWanted);
  }
}

/** An ignored file that was written since the change began may have been built from it. */
function madeBefore(root: string, { change, since = Infinity }: Baseline) {
  const edits = change.paths.map((path) => statsOf(join(root, path))?.mtimeMs ?? Infinity);
  const start = edits.reduce((first, time) => Math.min(first, time), since);
  return (path: string, { mtimeMs }: fs.Stats): boolean =>
    mtimeMs < start || basename(path).startsWith(".env");
}

/** Git gives a committed file its bytes, its mode and its kind. Says which files it gave. */
function restoreCommitted(root: string, { start }: Change, paths: string[]): Set<string> {
  const dirty = new Set(start?.dirty);
  const clean = paths.filter((path) => !dirty.has(path));
  return new Set(start?.commit ? restoreFiles(root, start.commit, clean) : []);
}

function rewind(root: string, { change }: Baseline): void {
  const paths = change.allPaths ?? change.paths;
  const modes = new Map(paths.map((path) => [path, statsOf(join(root, path))?.mode ?? 0]));
  for (const path of paths)
    if (statsOf(join(root, path))?.isDirectory() === false) fs.rmSync(join(root, path));
  const restored = restoreCommitted(root, change, paths);
  for (const [path, content] of change.references[0]?.(paths) ?? []) {
    const target = join(root, path);
    if (content.kind === "unreadable") throw new CannotCopy(`${path}: ${content.cause}`);
    if (content.kind === "binary" && !restored.has(path))
      throw new CannotCopy(`no earlier version of ${path} was kept`);
    if (content.kind !== "text") continue;
    // A file that git stores through a filter is not its own text until that has run.
    if (restored.has(path) && textOf(contentOfBytes(fs.readFileSync(target))) === content.text)
      continue;
    const isExecutable = content.text.startsWith("#!") || ((modes.get(path) ?? 0) & 0o100) > 0;
    fs.rmSync(target, { recursive: true, force: true });
    fs.mkdirSync(dirname(target), { recursive: true });
    fs.writeFileSync(target, content.text, { mode: isExecutable ? 0o755 : 0o644 });
  }
}

function fill(repo: Repo, root: string, baseline: Baseline | undefined): void {
  cloneWithoutFiles(repo, root);
  const copier = new Copier(repo.root, root);
  for (const path of allFiles(repo)) {
    const packages = /^(?:.*?\/)?node_modules(?=\/|$)/.exec(path)?.[0];
    if (packages || belongsToProject(path)) copier.add(packages ?? path);
  }
  const isWanted = baseline ? madeBefore(repo.root, baseline) : (): boolean => true;
  for (const path of ignoredPaths(repo)) {
    const isLeftOut = CACHE.test(basename(path)) || OUTPUT_AT_TOP.test(path.split("/")[0] ?? "");
    // Maven goes by the times of files, and would take copied classes for fresh ones.
    const isMavenOutput =
      basename(path) === "target" && fs.existsSync(join(repo.root, dirname(path), "pom.xml"));
    if (!isLeftOut && !isMavenOutput) copier.add(path, isWanted);
  }
  if (baseline) rewind(root, baseline);
}

/**
 * Lends `use` the root of a throwaway copy of the project, with its installed dependencies: as it
 * is now, or as it was at a baseline.
 */
export async function withProjectCopy<T>(
  repo: Repo,
  baseline: Baseline | undefined,
  use: (root: string) => Promise<T>,
): Promise<T> {
  const folder = scratchFolder("copy");
  const root = join(folder, basename(repo.root).replace(/[^\w.-]/g, "_") || "project");
  try {
    try {
      fill(repo, root, baseline);
    } catch (error) {
      throw new CannotCopy(`the project could not be copied: ${causeOf(error)}`);
    }
    return await use(root);
  } finally {
    removeScratch(folder);
  }
}
