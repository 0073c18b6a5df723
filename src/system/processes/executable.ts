import { rmSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../storage/files.ts";
import { runProgram } from "./run-program.ts";

/**
 * The shell is asked, because Deno's own answer goes by the file's mode and overlooks a noexec
 * mount.
 */
export function isExecutable(path: string): boolean {
  return (
    process.platform === "win32" ||
    runProgram("/bin/sh", ["-c", 'test -x "$0"', path], "/").status === 0
  );
}

/** False on a noexec mount. */
export function allowsExecution(folder: string): boolean {
  const probe = join(folder, `.notyet-probe-${process.pid}`);
  writeAtomically(probe, "", 0o700);
  try {
    return isExecutable(probe);
  } finally {
    rmSync(probe);
  }
}
