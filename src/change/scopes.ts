import { ABSENT, type Change, type Content, type Reference, textOf } from "../model/change.ts";
import { Failure } from "../model/failure.ts";
import { belongsToProject, isInside, PORTABLE } from "../model/layout.ts";
import { once } from "../model/maps.ts";
import { overlookedFiles } from "../system/git/overlooked.ts";
import { isShallow } from "../system/git/partial.ts";
import {
  allFiles,
  indexedFiles,
  mergeBase,
  mergeHeads,
  pathsBetween,
  readBlobs,
  resolveCommit,
  stagedBlobs,
} from "../system/git/queries.ts";
import type { Repo } from "../system/git/repo.ts";
import { status } from "../system/git/status.ts";
import { contentOfBytes } from "../system/storage/files.ts";
import { commitReference } from "./baseline.ts";
import { GATE_FILES, isYaml } from "./gate-files.ts";
import { readEntry } from "./work-tree.ts";

export function workTreeChange(
  repo: Repo,
  paths: string[],
  references: Reference[],
  untracked?: string[],
): Change {
  const read = (path: string): Content => readEntry(repo, path).content();
  return {
    paths: paths.filter(belongsToProject).sort(),
    read,
    files: once(() => allFiles(repo, untracked)),
    references,
    gateFileEdits: [],
    ownsNewConfig: false,
    leftOpen: [],
  };
}

/** Adds the edits to notyet's own files that the change holds and that no reference already had. */
export function withGateFileEdits(change: Change, ruleDirs: string[]): Change {
  const isRuleFile = (path: string): boolean =>
    isYaml(path) && ruleDirs.some((folder) => isInside(path, folder));
  const paths = change.paths.filter(
    (path) => GATE_FILES.includes(path) || path === PORTABLE || isRuleFile(path),
  );
  const versions = change.references.map((reference) => reference(paths));
  const edits = paths
    .map((path) => ({
      path,
      before: textOf(versions[0]?.get(path)),
      after: textOf(change.read(path)),
    }))
    .filter(
      ({ path, after }) =>
        versions.length > 0 && versions.every((version) => textOf(version.get(path)) !== after),
    );
  return { ...change, gateFileEdits: edits };
}

/** The change that leads to a commit from an earlier one. */
export function committedChange(
  repo: Repo,
  from: string | null,
  to: string,
  references: Reference[],
): Change {
  const change = workTreeChange(repo, pathsBetween(repo, from, to), references);
  const contents = commitReference(repo, to)(change.paths);
  return { ...change, read: (path) => contents.get(path) ?? ABSENT };
}

function headReferences(repo: Repo, head: string | null): Reference[] {
  return [head, ...mergeHeads(repo)].map((commit) => commitReference(repo, commit));
}

export function uncommittedChange(repo: Repo): Change {
  const { head, dirty, unmerged, untracked } = status(repo.root);
  const paths = [...new Set([...dirty, ...overlookedFiles(repo).paths])];
  const change = workTreeChange(repo, paths, headReferences(repo, head), untracked);
  return {
    ...change,
    start: { commit: head, dirty: [] },
    workTree: { head, dirty: paths, unmerged },
  };
}

export function stagedChange(repo: Repo): Change {
  const head = resolveCommit(repo, "HEAD");
  const blobs = stagedBlobs(repo, head);
  const present = [...blobs.values()].filter((blob) => blob !== null);
  const bytes = readBlobs(repo, present);
  const isDirty = once(() => new Set(status(repo.root).dirty));
  const read = (path: string): Content => {
    // A file that is not staged stands in the next commit as it does in the last one.
    if (!blobs.has(path))
      return isDirty().has(path)
        ? (commitReference(repo, head)([path]).get(path) ?? ABSENT)
        : readEntry(repo, path).content();
    const staged = bytes.get(blobs.get(path) ?? "");
    return staged ? contentOfBytes(staged) : ABSENT;
  };
  return {
    ...workTreeChange(repo, [...blobs.keys()], headReferences(repo, head)),
    read,
    listing: () => indexedFiles(repo).blobs,
  };
}

export function mergeBaseWith(repo: Repo, name: string): string {
  const base = mergeBase(repo, `${name}^{commit}`, "HEAD");
  if (base) return base;
  const lack = resolveCommit(repo, name) ? "has no merge base with HEAD" : "names no commit";
  throw isShallow(repo.commonDir)
    ? new Failure("shallow-clone", `--base ${name} ${lack} in this shallow clone`)
    : new Failure("no-base", `--base ${name} ${lack} in this repository`);
}

export function changeSince(repo: Repo, commit: string): Change {
  const { head, dirty: reported, unmerged, untracked } = status(repo.root);
  const dirty = [...new Set([...reported, ...overlookedFiles(repo).paths])];
  const paths = new Set([...pathsBetween(repo, commit, head), ...dirty]);
  return {
    ...workTreeChange(repo, [...paths], [commitReference(repo, commit)], untracked),
    start: { commit, dirty: [] },
    workTree: { head, dirty, unmerged },
    ownsNewConfig: true,
  };
}

export function wholeRepo(repo: Repo): Change {
  return { ...workTreeChange(repo, allFiles(repo), []), covers: () => true };
}
