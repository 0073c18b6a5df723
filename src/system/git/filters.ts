import { join, posix } from "node:path";
import { readTextIfPresent } from "../storage/files.ts";
import { gitBytes, nulSeparated, tryGit } from "./process.ts";
import type { Repo } from "./repo.ts";

/** Few repositories have filters, and reading these files spares the others a process. */
function mayHaveFilters(repo: Repo, paths: string[]): boolean {
  const folders = new Set(paths.map(posix.dirname));
  for (const folder of folders) folders.add(posix.dirname(folder));
  const lists = [
    join(repo.commonDir, "info/attributes"),
    ...[...folders].map((folder) => join(repo.root, folder, ".gitattributes")),
  ];
  return lists.some((list) => readTextIfPresent(list)?.includes("filter="));
}

/**
 * The files among these that git stores through a filter, as a checkout of the commit would write
 * them. Undefined stands for one whose filter fails, or is that of LFS, which may use the network.
 */
export function filteredFiles(
  repo: Repo,
  commit: string,
  paths: string[],
): Map<string, Buffer | undefined> {
  const files = new Map<string, Buffer | undefined>();
  if (paths.length === 0 || !mayHaveFilters(repo, paths)) return files;
  const fields = nulSeparated(
    gitBytes(repo.root, ["check-attr", "-z", "--stdin", "filter"], {
      input: `${paths.join("\0")}\0`,
    }),
  );
  for (let at = 0; at + 2 < fields.length; at += 3) {
    const [path = "", , filter = ""] = fields.slice(at, at + 3);
    if (/^(?:unspecified|unset|set)$/.test(filter)) continue;
    const run =
      filter === "lfs"
        ? undefined
        : tryGit(repo.root, ["cat-file", "--filters", `${commit}:${path}`]);
    files.set(path, run?.status === 0 ? run.stdout : undefined);
  }
  return files;
}
