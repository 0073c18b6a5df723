import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { CONFIG } from "../model/layout.ts";
import type { Repo } from "../system/git/repo.ts";

const NAMES = [CONFIG, CONFIG.replace(/yaml$/, "yml")];

/** A sentence for each config that stands over these files and is not the one that notyet reads. */
export function strayConfigsOver(
  repo: Repo,
  paths: string[],
  isExempt: (path: string) => boolean,
): string[] {
  const folders = new Set(paths.filter((path) => !isExempt(path)).map(posix.dirname));
  for (const folder of folders) folders.add(posix.dirname(folder));
  return [...folders]
    .flatMap((folder) => NAMES.map((name) => posix.join(folder, name)))
    .filter((path) => path !== CONFIG && !isExempt(path) && existsSync(join(repo.root, path)))
    .map(
      (path) =>
        `${path} is not read: the only config is ${CONFIG} at the repository's root. ` +
        "Move its settings there, or list it under `ignore`.",
    );
}
