import type { Change } from "../model/change.ts";
import { unmergedBranches } from "../system/git/queries.ts";
import type { Repo } from "../system/git/repo.ts";
import { commitReference } from "./baseline.ts";
import { firstForeign } from "./history.ts";
import { committedChange } from "./scopes.ts";
import type { TurnFiles } from "./turn.ts";

/**
 * What the turn committed on branches that it then left, and that the work tree therefore does not
 * show.
 */
export function branchesLeft(
  repo: Repo,
  { head, history, references }: TurnFiles,
): NonNullable<Change["branches"]> {
  if (!head || history.own.length === 0) return [];
  const own = [...unmergedBranches(repo, head)].filter(([tip]) =>
    history.own.some(({ commit }) => commit === tip),
  );
  return own.map(([tip, name]) => {
    const forks = firstForeign([tip], history.own);
    const before = [...references, ...forks.map((fork) => commitReference(repo, fork))];
    return { name, tip, change: committedChange(repo, forks[0] ?? null, tip, before) };
  });
}
