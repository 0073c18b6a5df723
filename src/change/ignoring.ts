import { join } from "node:path";
import * as v from "valibot";
import type { Repo } from "../system/git/repo.ts";
import { outerIgnorePatterns, textIfReadable, wasWrittenSince } from "../system/git/settings.ts";

/** The ignore patterns that no commit and no dirty file holds. */
const Patterns = v.object({
  outer: v.string(),
  /** The text of each `.gitignore` that is itself ignored. */
  lists: v.record(v.string(), v.string()),
});
export type Patterns = v.InferOutput<typeof Patterns>;

/** What git ignored at one time, and by which patterns. */
export const Ignoring = v.object({ paths: v.array(v.string()), patterns: Patterns });
export type Ignoring = v.InferOutput<typeof Ignoring>;

const isIgnoreList = (path: string): boolean => /(?:^|\/)\.gitignore$/.test(path);

function unlistedPatterns(repo: Repo, ignored: string[]): Patterns {
  const lists = ignored
    .filter(isIgnoreList)
    .map((path) => [path, textIfReadable(join(repo.root, path))]);
  return { outer: outerIgnorePatterns(repo), lists: Object.fromEntries(lists) };
}

/** It keeps the record small. A path that is left out is judged by the patterns. */
const MOST_PATHS = 1000;

export function ignoringNow(repo: Repo, ignored: string[]): Ignoring {
  return { paths: ignored.slice(0, MOST_PATHS), patterns: unlistedPatterns(repo, ignored) };
}

/** For a baseline that has no record of it. Only the lists in the work tree can be dated. */
export function ignoringAt(repo: Repo, ignored: string[], time: number): Ignoring {
  const older = ignored.filter(
    (path) => isIgnoreList(path) && !wasWrittenSince(join(repo.root, path), time),
  );
  return { paths: [], patterns: unlistedPatterns(repo, older) };
}

/** The ignored paths that may owe it to a pattern from after `before`. Mostly there are none. */
export function mayBeNewlyIgnored(
  repo: Repo,
  before: Ignoring,
  ignored: string[],
  changed: string[],
): string[] {
  const known = new Set(before.paths);
  const fresh = ignored.filter((path) => !known.has(path));
  const isRewritten = (): boolean =>
    changed.some(isIgnoreList) ||
    JSON.stringify(unlistedPatterns(repo, ignored)) !== JSON.stringify(before.patterns);
  return fresh.length > 0 && isRewritten() ? fresh : [];
}
