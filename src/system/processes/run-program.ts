import { environmentWithoutGit } from "../git/process.ts";
import { spawnAndWait } from "../runtime.ts";

const DEADLINE_MS = 60_000;

export interface Finished {
  /** Null when the program did not start or did not end by itself. */
  status: number | null;
  stdout: string;
  stderr: string;
}

export function runProgram(program: string, args: string[], cwd: string, input = ""): Finished {
  const { status, stdout, stderr, error } = spawnAndWait(program, args, {
    cwd,
    input,
    env: environmentWithoutGit(),
    timeout: DEADLINE_MS,
  });
  return {
    status,
    stdout: String(stdout ?? ""),
    stderr: String(stderr ?? "") || (error?.message ?? ""),
  };
}
