import { existsSync, lstatSync, realpathSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { causeOf, Failure } from "../model/failure.ts";
import type { Repo } from "../system/git/repo.ts";
import { decode, namesIn, readBytesIfPresent, stageFile } from "../system/storage/files.ts";

type Action =
  | { path: string; action: "create" | "update"; data: Uint8Array; mode: number }
  | { path: string; action: "remove" | "unchanged" }
  | { path: string; action: "keep"; why: string };

/** `notes` are sentences for the user. */
export type Step = Action & { notes?: string[] };

export function bytesAt(repo: Repo, path: string): Buffer | undefined {
  try {
    return readBytesIfPresent(join(repo.root, path));
  } catch (error) {
    throw new Failure("settings", `cannot read ${path}: ${causeOf(error)}`);
  }
}

export function textAt(repo: Repo, path: string): string | undefined {
  const bytes = bytesAt(repo, path);
  return bytes && decode(bytes);
}

/**
 * Latin-1 maps each byte to one character and back, so lines can be added to a file of any encoding
 * without harm to it.
 */
export function editingLines(repo: Repo, path: string, edit: (text: string) => string): Buffer {
  return Buffer.from(edit(bytesAt(repo, path)?.toString("latin1") ?? ""), "latin1");
}

export function writing(
  repo: Repo,
  path: string,
  content: string | Buffer,
  isExecutable = false,
): Step {
  const data = typeof content === "string" ? Buffer.from(content) : content;
  const before = bytesAt(repo, path);
  if (!before) return { path, action: "create", data, mode: isExecutable ? 0o755 : 0o644 };
  const mode = statSync(join(repo.root, path)).mode & 0o777;
  const lacksBit = isExecutable && process.platform !== "win32" && !(mode & 0o100);
  return before.equals(data) && !lacksBit
    ? { path, action: "unchanged" }
    : { path, action: "update", data, mode: lacksBit ? mode | 0o111 : mode };
}

/** For a file of the user's that holds nothing any more. A link stays, and its target is emptied. */
export function emptying(repo: Repo, path: string, empty = ""): Step[] {
  return isLink(repo, path) ? [writing(repo, path, empty)] : removing(repo, path);
}

export function removing(repo: Repo, path: string): Step[] {
  return existsSync(join(repo.root, path)) ? [{ path, action: "remove" }] : [];
}

export const isLink = (repo: Repo, path: string): boolean =>
  !!lstatSync(join(repo.root, path), { throwIfNoEntry: false })?.isSymbolicLink();

/** A folder that is a link is the user's, and so is one of git's own. */
function removeWithEmptyFolders(repo: Repo, path: string): void {
  rmSync(join(repo.root, path), { force: true });
  const isSpare = (folder: string): boolean =>
    !/^\.(?:$|\.|git(?:\/|$))/.test(folder) &&
    !isLink(repo, folder) &&
    namesIn(join(repo.root, folder)).length === 0;
  for (let folder = dirname(path); isSpare(folder); folder = dirname(folder))
    if (existsSync(join(repo.root, folder))) rmdirSync(join(repo.root, folder));
}

/**
 * Writes every file beside its place first, so that a full disk or a locked folder leaves all of
 * them as they were.
 */
export function carryOut(repo: Repo, steps: Step[]): void {
  const staged: ReturnType<typeof stageFile>[] = [];
  try {
    for (const step of steps) {
      if (step.action !== "create" && step.action !== "update") continue;
      const target = join(repo.root, step.path);
      // A settings file may be a link into the user's dotfiles, and must stay one.
      staged.push(
        stageFile(step.action === "update" ? realpathSync(target) : target, step.data, step.mode),
      );
    }
  } catch (error) {
    for (const file of staged) file.discard();
    throw error;
  }
  for (const file of staged) file.commit();
  for (const step of steps) if (step.action === "remove") removeWithEmptyFolders(repo, step.path);
}
