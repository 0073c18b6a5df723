import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { RUNTIMES } from "./builds.ts";
import { Project } from "./project.ts";
import { scratchFolder } from "./scratch.ts";

export const LAUNCHER = ".claude/hooks/notyet.sh";

/** A PATH that holds git, a few shell tools and the named runtimes, and nothing else. */
export function pathWith(...runtimes) {
  const folder = scratchFolder("path-");
  for (const tool of ["git", "sh", "bash", "cat", "env"])
    symlinkSync(Bun.which(tool), join(folder, tool));
  for (const runtime of runtimes) symlinkSync(RUNTIMES[runtime], join(folder, runtime));
  return folder;
}

/** The same project, run through its launcher with that PATH. */
export function launched({ root }, path) {
  return new Project(root, { command: [join(root, LAUNCHER)], env: { PATH: path } });
}

/** What a teammate gets. */
export function cloneOf(project) {
  const root = join(scratchFolder(), "their clöne");
  project.git("clone", "-q", ".", root);
  return new Project(root);
}
