import { join } from "node:path";
import { isInside } from "../../../model/layout.ts";
import { regex } from "../../../model/regex.ts";
import { pathInRepo, type Repo } from "../../../system/git/repo.ts";
import { foldersRunning } from "../../../system/processes/inspect.ts";
import { CannotCheck } from "../fault.ts";

/** The program itself, or Node running it. Next.js renames its process. */
const DEV_SERVER = regex`
    ^(?:\S*(?:node|bun|deno)\S* (?:.*\/)?|\S*\/)?(?:next-server|next|vite|nuxt|nuxi|astro
    |react-router|remix)(?:\.m?js)?(?: |$)`;
const LOCKED = /Another next (?:dev|build)|Unable to acquire lock|Found another Vite \w+ process/;

/** The user's own server holds the lock of the app's folder. */
export class FolderInUse extends CannotCheck {
  constructor() {
    super(
      "another Next.js or Vite process runs in its folder; stop it, with `notyet run " +
        "--stop` if that started it",
    );
  }
}

export function failIfLocked(output: string): void {
  if (LOCKED.test(output)) throw new FolderInUse();
}

/**
 * Whether a server of the user's runs in an app's folder, whose cache and output it would share.
 */
export function hasOwnServer(repo: Repo, cwd: string): boolean {
  const appFolder = pathInRepo(repo, join(repo.root, cwd)) ?? "";
  return foldersRunning(DEV_SERVER).some((absolute) => {
    const folder = pathInRepo(repo, absolute);
    if (folder === undefined || isInside(folder, ".claude/worktrees")) return false;
    return isInside(folder, appFolder) || isInside(appFolder, folder);
  });
}
