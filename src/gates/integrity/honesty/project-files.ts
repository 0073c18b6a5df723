import type { ProjectFiles } from "../../../languages/contract/imports.ts";
import { type Change, filesAfter, textOf } from "../../../model/change.ts";
import { belongsToProject } from "../../../model/layout.ts";
import { cached, once } from "../../../model/maps.ts";
import type { Repo } from "../../../system/git/repo.ts";

/** The project after the change. It is listed only when a suspicion needs that. */
export function projectFilesOf(change: Change, repo: Repo | undefined): ProjectFiles {
  const listed = once(() => {
    const all = repo || change.listing ? filesAfter(change) : change.paths;
    return new Set(all.filter(belongsToProject));
  });
  const texts = new Map<string, string | undefined>();
  return {
    root: repo?.root ?? "",
    paths: once(() => [...listed()].sort()),
    has: (path) => listed().has(path),
    hasIgnored: () => false,
    text: (path) =>
      cached(texts, path, () => (listed().has(path) ? textOf(change.read(path)) : undefined)),
  };
}
