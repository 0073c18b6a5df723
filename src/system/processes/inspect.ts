import { readFileSync, readlinkSync } from "node:fs";
import { namesIn } from "../storage/files.ts";
import { runProgram } from "./run-program.ts";

export function orElse<T>(read: () => T, fallback: T): T {
  try {
    return read();
  } catch {
    // The process or the file is gone or belongs to another user, or this system has no /proc.
    return fallback;
  }
}

export const inProc = (path: string): string =>
  orElse(() => readFileSync(`/proc/${path}`, "latin1"), "");

/** Empty outside Linux. */
export const allProcessIds = (): number[] =>
  namesIn("/proc")
    .map(Number)
    .filter((id) => id > 0);

/** A process's state, parent and group. Its name comes before them, and may hold anything. */
export function kinOf(id: number): { hasEnded: boolean; parent: number; group: number } {
  const stat = inProc(`${id}/stat`);
  const [state, parent, group] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return { hasEnded: state === "Z", parent: Number(parent), group: Number(group) };
}

export function isAlive(id: number): boolean {
  try {
    process.kill(id, 0);
    return !kinOf(id).hasEnded;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

function foldersByProc(command: RegExp): string[] {
  return allProcessIds()
    .filter((id) => command.test(inProc(`${id}/cmdline`).replaceAll("\0", " ")))
    .flatMap((id) => orElse(() => [readlinkSync(`/proc/${id}/cwd`)], []));
}

function foldersByLsof(command: RegExp): string[] {
  const listing = runProgram("ps", ["-axo", "pid=,command="], "/").stdout;
  const ids = [...listing.matchAll(/^ *(\d+) (.*)$/gm)]
    .filter(([, , line = ""]) => command.test(line))
    .map(([, id]) => id);
  if (ids.length === 0) return [];
  const { stdout } = runProgram("lsof", ["-a", "-p", ids.join(","), "-d", "cwd", "-Fn"], "/");
  return stdout.split("\n").flatMap((line) => (line.startsWith("n") ? line.slice(1) : []));
}

/** The working folders of the processes whose command line matches. */
export const foldersRunning = (command: RegExp): string[] =>
  process.platform === "linux" ? foldersByProc(command) : foldersByLsof(command);
