import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";

/* The few calls for which the binary has a quicker way, in build/bun-runtime.ts. */

export interface SpawnOptions {
  cwd: string;
  input: string;
  env: NodeJS.ProcessEnv;
  timeout: number;
}

export interface Spawned {
  status: number | null;
  stdout: Buffer;
  stderr: Buffer;
  error?: NodeJS.ErrnoException | undefined;
}

export const sha256 = (data: string | Uint8Array): string =>
  createHash("sha256").update(data).digest("hex");

export const spawnAndWait = (program: string, args: string[], options: SpawnOptions): Spawned =>
  spawnSync(program, args, { ...options, maxBuffer: 2 ** 30, windowsHide: true });

/** Only the binary has the native scanner, whose trees wait for the collector. */
export function collectGarbage(): void {}
