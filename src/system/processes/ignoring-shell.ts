import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../storage/scratch.ts";
import { isExecutable } from "./executable.ts";
import { SIGNALS } from "./supervise.ts";

/** Bash also runs the scripts of a project whose own `script-shell` this replaces. */
const SHELL = `#!/bin/sh
trap '' ${SIGNALS}
exec "$(command -v bash || echo sh)" "$@"
`;

/** Node undoes ignored signals as it starts, so npm needs a shell that ignores them anew. */
export function ignoringShellVariables(): Record<string, string> {
  const path = join(scratchFolder("shell"), "sh");
  writeFileSync(path, SHELL, { mode: 0o700 });
  return isExecutable(path) ? { npm_config_script_shell: path } : {};
}
