import { statSync } from "node:fs";
import { join, posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Change, type Content, textOf } from "../model/change.ts";
import { regex } from "../model/regex.ts";
import { digest } from "../system/digest.ts";
import type { Repo } from "../system/git/repo.ts";
import { namesIn } from "../system/storage/files.ts";

/* What a project's programs depend on besides the files that git knows. */

const LOCK_FILE = regex`
    (?:^|\/)(?:package-lock\.json|(?:yarn|bun|uv|poetry|Pipfile|pdm)\.lock|pnpm-lock\.yaml
    |requirements[^/]*\.txt)$`;
const INSTALL_MARKS = [
  "node_modules/.package-lock.json",
  "node_modules/.modules.yaml",
  "node_modules/.yarn-integrity",
  "node_modules/.yarn-state.yml",
  ".venv/bin",
];

const envFilesIn = (folder: string): string[] =>
  namesIn(folder)
    .filter((name) => name.startsWith(".env"))
    .map((name) => join(folder, name));

const writtenAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Differs after an install, or an edit of a .env file, at the root or in this folder. */
export function surroundingsOf({ root }: Repo, cwd: string): string {
  const paths = [root, join(root, cwd)].flatMap((folder) => [
    ...envFilesIn(folder),
    ...INSTALL_MARKS.map((mark) => join(folder, mark)),
  ]);
  return digest(paths.map(writtenAt).join());
}

function dependenciesIn(content: Content | undefined): unknown {
  try {
    const { dependencies, devDependencies } = JSON.parse(textOf(content) ?? "{}");
    return { ...dependencies, ...devDependencies };
  } catch {
    return undefined;
  }
}

/**
 * A copy of the baseline gets today's packages and .env files. If the change altered those, a
 * failure that it brought would show there too.
 */
export function whyBaselineDiffers(
  { root }: Repo,
  change: Change,
  cwd: string,
  turnStart = Infinity,
): string | undefined {
  const manifests = change.paths.filter((path) => posix.basename(path) === "package.json");
  const earlier = change.references[0]?.(manifests);
  const isAltered = (path: string): boolean =>
    !isDeepStrictEqual(dependenciesIn(earlier?.get(path)), dependenciesIn(change.read(path)));
  const list = change.paths.find((path) => LOCK_FILE.test(path)) ?? manifests.find(isAltered);
  if (list) return `${list} changed, so its packages are not the installed ones`;
  const isUnseenEdit = (path: string): boolean =>
    writtenAt(path) > turnStart && !change.paths.some((one) => join(root, one) === path);
  const edited = [root, join(root, cwd)].flatMap(envFilesIn).some(isUnseenEdit);
  return edited ? "a .env file was edited in this turn" : undefined;
}
