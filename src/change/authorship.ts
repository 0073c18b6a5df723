import * as v from "valibot";
import { digest } from "../system/digest.ts";
import type { Repo } from "../system/git/repo.ts";
import type { Store } from "../system/storage/store.ts";
import type { Baseline } from "./baseline.ts";
import { isGone } from "./work-tree.ts";

/** The file as its present author first found it: at a time, as a dirty copy or as in a commit. */
const Inherited = v.object({
  at: v.number(),
  commit: v.nullable(v.string()),
  dirtyId: v.optional(v.string()),
  /**
   * The dirty files that the author found and that have gone since. This one may be one of them
   * under a new name.
   */
  vanished: v.optional(v.array(v.object({ path: v.string(), id: v.string() }))),
});
const Authorship = v.object({
  conversation: v.string(),
  id: v.string(),
  at: v.number(),
  inherited: Inherited,
});
export type Authorship = v.InferOutput<typeof Authorship>;

export const AUTHORSHIP_FOLDER = "writes";

/** One record a path, so that hooks running side by side never rewrite each other's. */
const recordName = (path: string): string => `${AUTHORSHIP_FOLDER}/${digest(path)}.json`;

const vanishedFrom = (repo: Repo, { dirty }: Baseline): { path: string; id: string }[] =>
  dirty
    .filter(({ path, copied }) => copied && isGone(repo, path))
    .map(({ path, id }) => ({ path, id }));

export function recordWrite(
  repo: Repo,
  store: Store,
  conversation: string,
  baseline: Baseline,
  path: string,
  id: string,
): void {
  const last = store.readIfSound(recordName(path), Authorship);
  const dirtyId = baseline.dirty.find((file) => file.path === path)?.id;
  const goesOn =
    last?.conversation === conversation && (last.at >= baseline.takenAt || last.id === dirtyId);
  const inherited = goesOn
    ? last.inherited
    : {
        at: baseline.takenAt,
        commit: baseline.commit,
        dirtyId,
        vanished: vanishedFrom(repo, baseline),
      };
  store.write(recordName(path), {
    conversation,
    id,
    at: Date.now(),
    inherited,
  } satisfies Authorship);
}

/** The record of the edit tool's write of this very content after the given time. */
export function authorshipOf(
  store: Store,
  path: string,
  id: string,
  since: number,
): Authorship | undefined {
  const record = store.readIfSound(recordName(path), Authorship);
  return record?.id === id && record.at >= since ? record : undefined;
}
