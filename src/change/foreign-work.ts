import { ABSENT, type Reference, textOf } from "../model/change.ts";
import { withoutEdit } from "../system/git/merge-text.ts";
import { commitsBeyond } from "../system/git/origins.ts";
import { pathsBetween } from "../system/git/queries.ts";
import type { Repo } from "../system/git/repo.ts";
import { commitReference } from "./baseline.ts";
import type { OwnCommit } from "./own-commits.ts";

export interface ForeignWork {
  commit: string;
  /** The commit's files without the turn's own edits. */
  reference: Reference;
  /** The files that have such edits. */
  ownPaths: Set<string>;
}

/** Someone may have built on what the agent pushed, which does not make that work theirs. */
export function foreignWork(
  repo: Repo,
  commit: string,
  base: string | null,
  own: OwnCommit[],
): ForeignWork {
  const isOwn = new Set(own.map((one) => one.commit));
  const edits = (own.length > 0 ? commitsBeyond(repo, [commit], base) : [])
    .filter((one) => isOwn.has(one.commit) && one.parents.length < 2)
    .map(({ commit: to, parents: [from = null] }) => ({
      from,
      to,
      touched: new Set(pathsBetween(repo, from, to)),
    }));
  const reference: Reference = (paths) => {
    const contents = commitReference(repo, commit)(paths);
    for (const { from, to, touched } of edits) {
      const edited = paths.filter((path) => touched.has(path));
      const [old, own] = [commitReference(repo, from)(edited), commitReference(repo, to)(edited)];
      for (const path of edited) {
        const [text, before, after] = [contents, old, own].map((tree) => textOf(tree.get(path)));
        contents.set(
          path,
          text === undefined || after === undefined || text === after
            ? (old.get(path) ?? ABSENT)
            : { kind: "text", text: withoutEdit(repo, text, before ?? "", after) },
        );
      }
    }
    return contents;
  };
  return { commit, reference, ownPaths: new Set(edits.flatMap(({ touched }) => [...touched])) };
}
