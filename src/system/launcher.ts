import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { LAUNCHER, PLUGIN_LAUNCHER, PORTABLE, WINDOWS_BINARY } from "../model/layout.ts";
import type { Repo } from "./git/repo.ts";
import { isExecutable } from "./processes/executable.ts";
import { BUILD } from "./self.ts";

function shellQuoted(word: string): string {
  return /^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The shell words by which the agent or the user can run notyet, which is not on their PATH. */
export function launcherOf(repo: Repo): string {
  const onWindows = BUILD === "binary" ? WINDOWS_BINARY : PORTABLE;
  const name = process.platform === "win32" ? onWindows : LAUNCHER;
  const candidates = [repo.root, dirname(repo.commonDir)].map((root) => join(root, name));
  if (process.env.CLAUDE_PLUGIN_ROOT)
    candidates.push(join(process.env.CLAUDE_PLUGIN_ROOT, PLUGIN_LAUNCHER));
  const path = candidates.find((candidate) => existsSync(candidate)) ?? (candidates[0] as string);
  const runtime =
    name === PORTABLE
      ? [process.execPath, ...(process.versions.deno ? ["run", "--allow-all"] : [])]
      : [];
  const shell = name === LAUNCHER && existsSync(path) && !isExecutable(path) ? ["sh"] : [];
  return [...runtime, ...shell, path].map(shellQuoted).join(" ");
}
