import { join } from "node:path";
import { belongsToProject } from "../model/layout.ts";
import { isSparse } from "../system/git/overlooked.ts";
import { indexedFiles } from "../system/git/queries.ts";
import type { Repo } from "../system/git/repo.ts";
import { wasReconfiguredSince, wasWrittenSince } from "../system/git/settings.ts";
import type { Baseline } from "./baseline.ts";
import { blobIdOf } from "./contents.ts";
import { isGone, readEntry } from "./work-tree.ts";

/**
 * The tracked files that a turn edited and that `git status` calls clean: for a mark in the index,
 * a filter, or a setting that makes git trust what it has cached. `seen` is what git does report.
 */
export function unreportedEdits(repo: Repo, baseline: Baseline, seen: string[]): string[] {
  const isFresh = (path: string): boolean =>
    wasWrittenSince(join(repo.root, path), baseline.takenAt);
  const doubtsAll =
    wasReconfiguredSince(repo, baseline.takenAt) ||
    seen.some((path) => path.endsWith(".gitattributes") && isFresh(path));
  const mayBeMarked =
    baseline.overlooksMore || wasWrittenSince(join(repo.gitDir, "index"), baseline.takenAt);
  if (!doubtsAll && !mayBeMarked) return [];

  const { blobs, overlooked } = indexedFiles(repo);
  // A missing file has no time, so it is the turn's only if the baseline would have listed it.
  const knowsMissing = baseline.overlooksMore === false && !isSparse(repo);
  const missing = knowsMissing ? overlooked.filter((path) => isGone(repo, path)) : [];
  const edited = (doubtsAll ? [...blobs.keys()] : overlooked).filter((path) => {
    const bytes = belongsToProject(path) && isFresh(path) && readEntry(repo, path).bytes;
    return bytes && !blobs.get(path)?.startsWith(blobIdOf(bytes));
  });
  return [...missing, ...edited];
}
