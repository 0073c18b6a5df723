import { spawn, spawnSync } from "node:child_process";
import { mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { environmentWithoutGit } from "./git-process.ts";
import { ownCommand } from "./self.ts";

const DEADLINE_MS = 60_000;

export interface Finished {
  /** Null when the program did not start or did not end by itself. */
  status: number | null;
  stdout: string;
  stderr: string;
}

export function runProgram(program: string, args: string[], cwd: string, input = ""): Finished {
  const run = spawnSync(program, args, {
    cwd,
    input,
    env: environmentWithoutGit(),
    timeout: DEADLINE_MS,
    maxBuffer: 2 ** 28,
    encoding: "utf8",
  });
  return { status: run.status, stdout: run.stdout ?? "", stderr: run.stderr || (run.error?.message ?? "") };
}

/** Starts notyet again, apart from this process, with its output in a file. */
export function startSelf(
  args: string[],
  cwd: string,
  logPath: string,
  env: Record<string, string>,
): { exitCode(): number | undefined } {
  mkdirSync(dirname(logPath), { recursive: true, mode: 0o700 });
  const log = openSync(logPath, "w", 0o600);
  const [program = "", ...own] = ownCommand();
  const child = spawn(program, [...own, ...args], {
    cwd,
    env: { ...environmentWithoutGit(), ...env },
    detached: true,
    stdio: ["ignore", log, log],
  });
  let code: number | undefined;
  child.on("close", (status) => {
    code = status ?? 1;
  });
  child.unref();
  return { exitCode: () => code };
}
