import { existsSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { VERSION } from "../../generated/version.ts";
import { Failure } from "../model/failure.ts";
import { BINARY, LAUNCHER, PORTABLE, WINDOWS_BINARY } from "../model/layout.ts";
import type { Repo } from "../system/git/repo.ts";
import { allowsExecution } from "../system/processes/executable.ts";
import { runProgram } from "../system/processes/run-program.ts";
import { BUILD, ownBytes } from "../system/self.ts";
import { bytesAt, removing, type Step, writing } from "./plan.ts";

/** Set by the bundler, in the binary only: the portable file, gzipped, in base64. */
declare const NOTYET_PORTABLE: string;

/** Which programs go into a repository, and how the client starts them. */
export interface Programs {
  steps: Step[];
  /** The command line is this machine's own, so it belongs in settings that are not shared. */
  isLocal: boolean;
  /** Its files are named from the root of the repository. */
  commandLine: string[];
  /** True where no other command line can work on this machine. */
  isForced: boolean;
}

export function isNewer(version: string, other: string): boolean {
  return version.localeCompare(other, "en", { numeric: true }) > 0;
}

export function portableVersion(repo: Repo): string | undefined {
  return /^\/\/ notyet (\S+),/m.exec(bytesAt(repo, PORTABLE)?.toString("utf8", 0, 200) ?? "")?.[1];
}

function portable(repo: Repo, isAskedFor: boolean): Step[] {
  if (!isAskedFor && !existsSync(join(repo.root, PORTABLE))) return [];
  // The file is the whole team's, and one member's old binary must not set it back unasked.
  if (!isAskedFor && isNewer(portableVersion(repo) ?? "", VERSION))
    return [{ path: PORTABLE, action: "keep", why: "it is newer" }];
  return [
    writing(
      repo,
      PORTABLE,
      BUILD === "portable" ? ownBytes() : gunzipSync(Buffer.from(NOTYET_PORTABLE, "base64")),
    ),
  ];
}

/** The launcher prefers a binary, so an older one would undo an upgrade by the portable build. */
function outdated(repo: Repo, binary: string): Step[] {
  const installed = /^notyet (\S+)/.exec(
    runProgram(join(repo.root, binary), ["--version"], repo.root).stdout,
  )?.[1];
  return installed && isNewer(VERSION, installed) ? removing(repo, binary) : [];
}

function runtimeFlags(): string[] {
  if (process.versions.deno) return ["run", "--allow-all", "--no-config", "--no-lock", "--quiet"];
  return process.versions.bun ? ["--no-env-file", "--config=NUL"] : [];
}

/**
 * The client starts only real executables on Windows, so it gets this machine's own, in the
 * settings that are not shared.
 */
function onWindows(repo: Repo, wantsPortable: boolean): Programs {
  const local = { isLocal: true, isForced: true };
  if (BUILD === "binary") {
    const steps = [
      writing(repo, WINDOWS_BINARY, ownBytes(), true),
      ...portable(repo, wantsPortable),
    ];
    return { ...local, steps, commandLine: [WINDOWS_BINARY] };
  }
  const steps = [...portable(repo, true), ...removing(repo, WINDOWS_BINARY)];
  return {
    ...local,
    steps,
    commandLine: [process.execPath, ...runtimeFlags(), PORTABLE],
  };
}

export function planPrograms(repo: Repo, wantsPortable: boolean): Programs {
  if (BUILD === "source")
    throw new Failure(
      "usage",
      "init installs a built notyet; run `npm run build` and use dist/notyet",
    );
  if (process.platform === "win32") return onWindows(repo, wantsPortable);
  // On a noexec mount neither the launcher nor a binary can start, but sh and a runtime can read
  // them.
  if (!allowsExecution(repo.root))
    return {
      steps: portable(repo, true),
      isLocal: false,
      commandLine: ["sh", LAUNCHER],
      isForced: true,
    };
  const steps =
    BUILD === "binary"
      ? [writing(repo, BINARY, ownBytes(), true), ...portable(repo, wantsPortable)]
      : [...portable(repo, true), ...outdated(repo, BINARY)];
  return { steps, isLocal: false, commandLine: [LAUNCHER], isForced: false };
}
