import { existsSync, lstatSync, readFileSync, readlinkSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { holdsCode } from "../languages/scripts.ts";
import { ABSENT, type Content } from "../model/change.ts";
import { causeOf } from "../model/failure.ts";
import { once } from "../model/maps.ts";
import { digest } from "../system/digest.ts";
import { pathInRepo, type Repo } from "../system/git/repo.ts";
import { status } from "../system/git/status.ts";
import {
  BINARY_SNIFF_LENGTH,
  contentOfBytes,
  isMissing,
  readStart,
} from "../system/storage/files.ts";

const LARGEST_FILE_MB = 16;

/** What stands at a path of the work tree. */
export interface Entry {
  /** Equal ids mean equal content. */
  id: string;
  /** Only a regular file within the size limit has bytes. */
  bytes?: Buffer;
  isExecutable?: boolean;
  content(): Content;
}

function entry(id: string, content: Content): Entry {
  return { id, content: () => content };
}

/** Whether an entry with this id had content of its own. */
export const isOfFile = (id: string): boolean => !/^(?:absent|link:|repo:)/.test(id);

export const isGone = (repo: Repo, path: string): boolean => !existsSync(join(repo.root, path));

function stampOf(stats: Stats): string {
  return `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}:${stats.ino}`;
}

/**
 * A write in the same tick as the last one leaves the times alone, and some file systems tick every
 * two seconds.
 */
const SETTLED_MS = 2000;

/** A cheap stand-in for a file's content, or undefined where it cannot be trusted. */
export function settledStamp(repo: Repo, path: string): string | undefined {
  try {
    const stats = lstatSync(join(repo.root, path));
    return stats.isFile() && stats.ctimeMs < Date.now() - SETTLED_MS ? stampOf(stats) : undefined;
  } catch {
    return undefined;
  }
}

function linkEntry(repo: Repo, absolute: string): Entry {
  const id = `link:${digest(readlinkSync(absolute))}`;
  if (!existsSync(absolute) || !statSync(absolute).isFile()) return entry(id, ABSENT);
  const target = pathInRepo(repo, absolute);
  if (target !== undefined && (holdsCode(target) || !holdsCode(absolute))) return entry(id, ABSENT);
  const place = target === undefined ? "outside the repository" : "that is not named like code";
  return entry(id, { kind: "unreadable", cause: `it is a symbolic link to a file ${place}` });
}

function nestedRepoEntry(repo: Repo, absolute: string): Entry {
  const { head, dirty } = status(absolute);
  const ids = dirty.map((path) => [path, readEntry({ ...repo, root: absolute }, path).id]);
  const cause = "it is a repository of its own; run `notyet check` inside it";
  return entry(`repo:${digest(JSON.stringify([head, ids]))}`, { kind: "unreadable", cause });
}

function oversizedEntry(absolute: string, stats: Stats): Entry {
  const start = contentOfBytes(readStart(absolute, BINARY_SNIFF_LENGTH));
  const remedy = "list it under `ignore` if it needs no check";
  const cause = `it is larger than ${LARGEST_FILE_MB} MB; ${remedy}`;
  return entry(
    `large:${stampOf(stats)}`,
    start.kind === "binary" ? start : { kind: "unreadable", cause },
  );
}

export function readEntry(repo: Repo, path: string): Entry {
  const absolute = join(repo.root, path);
  try {
    const stats = lstatSync(absolute);
    if (stats.isSymbolicLink()) return linkEntry(repo, absolute);
    if (stats.isDirectory() && existsSync(join(absolute, ".git")))
      return nestedRepoEntry(repo, absolute);
    if (!stats.isFile()) return entry("absent", ABSENT);
    if (stats.size > LARGEST_FILE_MB * 2 ** 20) return oversizedEntry(absolute, stats);
    const bytes = readFileSync(absolute);
    const id = once(() => digest(bytes));
    return {
      get id() {
        return id();
      },
      bytes,
      isExecutable: (stats.mode & 0o100) > 0,
      content: () => contentOfBytes(bytes),
    };
  } catch (error) {
    // Git's output was decoded as UTF-8, so a name in another encoding no longer leads to its file.
    if (path.includes("\uFFFD"))
      return entry("unreadable", { kind: "unreadable", cause: "its name is not valid UTF-8" });
    if (isMissing(error)) return entry("absent", ABSENT);
    return entry("unreadable", {
      kind: "unreadable",
      cause: `it cannot be read (${causeOf(error).split(",")[0]})`,
    });
  }
}
