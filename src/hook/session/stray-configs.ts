import { allFiles } from "../../system/git/queries.ts";
import type { Repo } from "../../system/git/repo.ts";
import type { Start } from "./record.ts";

/** A sentence for each config in the repository that notyet does not read. */
export async function strayConfigsIn(
  repo: Repo,
  { parsed }: Pick<Start, "parsed">,
): Promise<string[]> {
  const [{ globMatcher }, { strayConfigsOver }] = await Promise.all([
    import("../../config/globs.ts"),
    import("../../pipeline/stray-configs.ts"),
  ]);
  const configs = allFiles(repo).filter((path) => /(?:^|\/)\.claude\/notyet\.ya?ml$/.test(path));
  return strayConfigsOver(repo, configs, globMatcher(parsed?.config.ignore ?? []));
}
