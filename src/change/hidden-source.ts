import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { holdsCode } from "../languages/scripts.ts";
import { unreadLanguageOf } from "../languages/unread.ts";
import { type Reference, textOf } from "../model/change.ts";
import type { Unchecked } from "../model/finding.ts";
import { belongsToProject, PORTABLE } from "../model/layout.ts";
import { ignoredByListsIn, initRepo } from "../system/git/queries.ts";
import type { Repo } from "../system/git/repo.ts";
import { removeScratch, scratchFolder } from "../system/storage/scratch.ts";
import type { Patterns } from "./ignoring.ts";
import { readEntry } from "./work-tree.ts";

/** The files and folders that git does not look at now, and what tells whether it did before. */
export interface Unseen {
  /** A folder ends with a slash. */
  places: string[];
  patterns: Patterns;
  baseline: Reference;
  /** The files that are checked all the same. */
  checked: Set<string>;
}

/** Those of these paths that the baseline's patterns let through, as git itself reads them. */
function visibleBefore({ patterns, baseline }: Unseen, paths: string[]): string[] {
  if (paths.length === 0) return [];
  const folders = new Set(paths.map(posix.dirname));
  for (const folder of folders) folders.add(posix.dirname(folder));
  const lists = baseline([...folders].map((folder) => posix.join(folder, ".gitignore")));
  const scratch = scratchFolder("ignore");
  const write = (path: string, text: string | undefined): void => {
    if (!text) return;
    mkdirSync(dirname(join(scratch, path)), { recursive: true });
    writeFileSync(join(scratch, path), text);
  };
  try {
    initRepo(scratch);
    write(".git/info/exclude", patterns.outer);
    for (const [path, content] of lists) write(path, patterns.lists[path] ?? textOf(content));
    for (const folder of paths.filter((path) => path.endsWith("/")))
      mkdirSync(join(scratch, folder), { recursive: true });
    const ignored = new Set(ignoredByListsIn(scratch, paths.map(withoutSlash)));
    return paths.filter((path) => !ignored.has(withoutSlash(path)));
  } finally {
    removeScratch(scratch);
  }
}

const withoutSlash = (path: string): string => path.replace(/\/$/, "");

/** A Python environment ignores itself, and its launchers are nobody's source. */
const isLaunchers = (repo: Repo, folder: string): boolean =>
  /(?:^|\/)(?:bin|Scripts)\/$/.test(folder) && existsSync(join(repo.root, folder, "../pyvenv.cfg"));

function filesIn(repo: Repo, place: string): string[] {
  if (!belongsToProject(place) || place.endsWith("/.git/") || isLaunchers(repo, place)) return [];
  if (!place.endsWith("/")) return [place];
  try {
    return readdirSync(join(repo.root, place), { withFileTypes: true }).flatMap((entry) =>
      filesIn(repo, place + entry.name + (entry.isDirectory() ? "/" : "")),
    );
  } catch {
    return [place];
  }
}

function mayBeSource(repo: Repo, path: string): boolean {
  // A folder stands in the list only if it could not be read.
  if (/(?:\/|\.sql)$/.test(path) || holdsCode(path)) return path !== PORTABLE;
  return unreadLanguageOf(path, () => readEntry(repo, path).content()) !== undefined;
}

/**
 * The source that a turn put out of git's sight, one item a place. It is told and not scanned:
 * ignoring is right for a build's output and a dodge for source, and only the user knows which.
 */
export function hiddenSource(
  repo: Repo,
  unseen: Unseen,
  isExempt: (path: string) => boolean,
): Unchecked[] {
  const isWanted = (path: string): boolean =>
    !unseen.checked.has(path) && !isExempt(path) && mayBeSource(repo, path);
  const sources = visibleBefore(unseen, unseen.places.filter(belongsToProject)).map((place) => ({
    place,
    files: filesIn(repo, place).filter(isWanted).sort(),
  }));
  const all = sources.flatMap(({ files }) => files);
  const hidden = new Set(visibleBefore(unseen, all));
  return sources.flatMap(({ place, files }) => {
    const [file, ...others] = files.filter((path) => hidden.has(path));
    const more = others.length > 0 ? `, with ${others.length} more in ${place}` : "";
    return file ? { file, cause: `this turn hid it from git${more}` } : [];
  });
}
