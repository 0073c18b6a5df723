import * as v from "valibot";
import { ABSENT, type Content, type Reference } from "../model/change.ts";
import { belongsToProject } from "../model/layout.ts";
import { digest } from "../system/digest.ts";
import { filteredFiles } from "../system/git/filters.ts";
import { overlookedFiles } from "../system/git/overlooked.ts";
import {
  blobsAt,
  type ReflogEntry,
  readBlobs,
  rebasedHead,
  reflog,
  stashes,
} from "../system/git/queries.ts";
import type { Repo } from "../system/git/repo.ts";
import { status } from "../system/git/status.ts";
import { contentOfBytes } from "../system/storage/files.ts";
import type { Store } from "../system/storage/store.ts";
import { extensibleObject } from "../system/storage/unknown-fields.ts";
import { Ignoring, ignoringNow } from "./ignoring.ts";
import { isOfFile, readEntry, settledStamp } from "./work-tree.ts";

const DirtyFile = v.object({
  path: v.string(),
  id: v.string(),
  copied: v.boolean(),
  stamp: v.optional(v.string()),
});
type DirtyFile = v.InferOutput<typeof DirtyFile>;

/** The tree as the agent found it: a commit, plus copies of the files that were dirty. */
export const Baseline = extensibleObject({
  commit: v.nullable(v.string()),
  takenAt: v.number(),
  /** The newest reflog entry at the time. */
  reflogMark: v.nullable(v.string()),
  dirty: v.array(DirtyFile),
  /**
   * The blobs that were staged, and the commits in the stash. A stand-in for a lost baseline knows
   * neither.
   */
  staged: v.optional(v.array(v.string())),
  stashes: v.optional(v.array(v.string())),
  /** The commit whose rebase was under way. */
  rebasing: v.optional(v.string()),
  ignoring: v.optional(Ignoring),
  /** Git overlooked more files than `dirty` lists. */
  overlooksMore: v.optional(v.boolean()),
});
export type Baseline = v.InferOutput<typeof Baseline>;

export function markOf(entry: ReflogEntry): string {
  return `${entry.commit} ${entry.seconds} ${digest(entry.action)}`;
}

function baselineOf(
  commit: string | null,
  entry: ReflogEntry | undefined,
  dirty: DirtyFile[],
): Baseline {
  return { commit, takenAt: Date.now(), reflogMark: entry ? markOf(entry) : null, dirty };
}

export function takeBaseline(
  repo: Repo,
  store: Store,
  previous?: Baseline,
  sealed: string[] = [],
): Baseline {
  const { head, dirty, staged, ignored } = status(repo.root, { listsIgnored: true });
  const overlooked = overlookedFiles(repo);
  const known = new Map(previous?.dirty.map((file) => [file.path, file]));
  const files = [...new Set([...dirty, ...overlooked.paths])]
    .filter(belongsToProject)
    .map((path): DirtyFile => {
      const stamp = settledStamp(repo, path);
      const old = known.get(path);
      if (stamp && old?.stamp === stamp && (!old.copied || store.has(`copies/${old.id}`)))
        return old;
      const { id, bytes, content } = readEntry(repo, path);
      const copied = bytes !== undefined && content().kind === "text";
      if (copied) store.saveCopy(id, bytes, sealed.includes(path));
      return { path, id, copied, stamp };
    });
  const unfinished = {
    staged: staged.map(({ blob }) => blob),
    stashes: stashes(repo),
    rebasing: rebasedHead(repo),
  };
  const unseen = { ignoring: ignoringNow(repo, ignored), overlooksMore: overlooked.hasMore };
  return { ...baselineOf(head, reflog(repo, 1)[0], files), ...unfinished, ...unseen };
}

export function baselineAtHead(repo: Repo): Baseline {
  return baselineOf(status(repo.root).head, reflog(repo, 1)[0], []);
}

/** Where HEAD stood at a past time, or where a worktree that was made since then began. */
export function baselineAtTime(repo: Repo, time: number): Baseline {
  const entries = reflog(repo);
  const entry = entries.find(({ seconds }) => seconds < Math.floor(time / 1000)) ?? entries.at(-1);
  return entry ? { ...baselineOf(entry.commit, entry, []), takenAt: time } : baselineAtHead(repo);
}

/** A file that was there, but whose text is not at hand. */
const OPAQUE: Content = { kind: "binary" };

/** Each gate asks for the same files, and each answer costs two processes. */
function remembering(reference: Reference): Reference {
  const known = new Map<string, Content>();
  return (paths) => {
    const unknown = paths.filter((path) => !known.has(path));
    for (const [path, content] of unknown.length > 0 ? reference(unknown) : [])
      known.set(path, content);
    return new Map(paths.map((path) => [path, known.get(path) ?? ABSENT]));
  };
}

export function commitReference(repo: Repo, commit: string | null): Reference {
  return remembering((paths) => {
    const blobs = commit ? blobsAt(repo, commit, paths) : new Map<string, string>();
    const present = paths.flatMap((path) => blobs.get(path) ?? []);
    const bytes = readBlobs(repo, present);
    const filtered = filteredFiles(
      repo,
      commit ?? "",
      paths.filter((path) => blobs.has(path)),
    );
    return new Map(
      paths.map((path) => {
        const found = filtered.has(path) ? filtered.get(path) : bytes.get(blobs.get(path) ?? "");
        const unread = blobs.has(path) ? OPAQUE : ABSENT;
        return [path, found ? contentOfBytes(found) : unread];
      }),
    );
  });
}

const LOST_COPY: Content = {
  kind: "unreadable",
  cause: "notyet's copy of it from the start of the turn is damaged",
};

export function baselineReference(repo: Repo, store: Store, baseline: Baseline): Reference {
  const dirty = new Map(baseline.dirty.map((file) => [file.path, file]));
  const committed = commitReference(repo, baseline.commit);
  return (paths) => {
    const contents = committed(paths.filter((path) => !dirty.has(path)));
    for (const file of paths.flatMap((path) => dirty.get(path) ?? [])) {
      const copy = file.copied ? store.readCopy(file.id) : undefined;
      const uncopied = isOfFile(file.id) ? OPAQUE : ABSENT;
      const unread = file.copied ? LOST_COPY : uncopied;
      contents.set(file.path, copy ? contentOfBytes(copy) : unread);
    }
    return contents;
  };
}
