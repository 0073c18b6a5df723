import { spawn } from "node:child_process";
import { mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { environmentWithoutGit } from "../git/process.ts";
import { ownCommand } from "../self.ts";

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
