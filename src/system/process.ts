import { spawnSync } from "node:child_process";
import { environmentWithoutGit } from "./git-process.ts";

const DEADLINE_MS = 60_000;

export interface Finished {
  /** Null when the program did not start or did not end by itself. */
  status: number | null;
  stdout: string;
  stderr: string;
}

export function runProgram(program: string, args: string[], cwd: string, input = ""): Finished {
  const run = spawnSync(program, args, { cwd, input, env: environmentWithoutGit(), timeout: DEADLINE_MS, encoding: "utf8" });
  return { status: run.status, stdout: run.stdout ?? "", stderr: run.stderr || (run.error?.message ?? "") };
}
