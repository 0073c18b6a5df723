import { basename, dirname, join, relative } from "node:path";
import { Failure } from "../model/failure.ts";
import { LAUNCHER } from "../model/layout.ts";
import { hooksFolder } from "../system/git/queries.ts";
import type { Repo } from "../system/git/repo.ts";
import { bytesAt, editingLines, removing, type Step, writing } from "./plan.ts";

/** Exit code 3 means that something could not be checked, which is told and refuses no commit. */
const LINE = `[ ! -f ${LAUNCHER} ] || sh ${LAUNCHER} check --staged --quick || [ $? -eq 3 ] || exit 1 # notyet\n`;
const SHEBANG = "#!/bin/sh\n";
/** The ending under which a hook in another language is kept. */
const KEPT = ".before-notyet";
const WRAPPER = `${SHEBANG}${LINE}exec "$0${KEPT}" "$@"\n`;
const IS_SHELL = /^(?!#!)|^#!.*\b(?:ba|da|z|k)?sh\b/;

/** From the repository's root. Undefined for a folder that other repositories may share. */
function hookPath(repo: Repo): string | undefined {
  const given = hooksFolder(repo);
  // Husky writes that folder anew, and runs the scripts beside it.
  const folder = basename(given) === "_" ? dirname(given) : given;
  const isOwn = [repo.root, repo.commonDir].some(
    (home) => !relative(home, folder).startsWith(".."),
  );
  return isOwn ? relative(repo.root, join(folder, "pre-commit")) : undefined;
}

export function addingGitHook(repo: Repo): Step[] {
  const path = hookPath(repo);
  if (!path)
    throw new Failure(
      "settings",
      `core.hooksPath leads out of this repository, so add this line to its pre-commit yourself: ${LINE.trim()}`,
    );
  const present = bytesAt(repo, path);
  const text = present?.toString("latin1") ?? SHEBANG;
  if (text.includes(LINE)) return [{ path, action: "unchanged" }];
  if (present && !IS_SHELL.test(text))
    return [writing(repo, path + KEPT, present, true), writing(repo, path, WRAPPER, true)];
  // It goes first, since a hook may end with `exec` or `exit`.
  const edited = text.replace(/^(?:#!.*\n)?/, (shebang) => shebang + LINE);
  return [writing(repo, path, Buffer.from(edited, "latin1"), true)];
}

export function removingGitHook(repo: Repo): Step[] {
  const path = hookPath(repo);
  const text = path && bytesAt(repo, path)?.toString("latin1");
  if (!path || !text?.includes(LINE)) return [];
  const kept = text === WRAPPER && bytesAt(repo, path + KEPT);
  if (kept) return [writing(repo, path, kept), ...removing(repo, path + KEPT)];
  if (text === SHEBANG + LINE) return removing(repo, path);
  return [
    writing(
      repo,
      path,
      editingLines(repo, path, (own) => own.replace(LINE, "")),
    ),
  ];
}
