import { spawnSync } from "node:child_process";
import * as nodeCrypto from "node:crypto";
import { fileURLToPath } from "node:url";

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
  nodeCrypto.createHash("sha256").update(data).digest("hex");

export const sha1 = (data: Uint8Array): string =>
  nodeCrypto.createHash("sha1").update(data).digest("hex");

export const crypto = (): typeof nodeCrypto => nodeCrypto;

/** The file that this program was started from. */
export const ownFile = (): string => fileURLToPath(import.meta.url);

export const spawnAndWait = (program: string, args: string[], options: SpawnOptions): Spawned =>
  spawnSync(program, args, { ...options, maxBuffer: 2 ** 30, windowsHide: true });

/** Only the binary starts soon enough to gain from work on the side. */
export const spawnAside = async (
  _program: string,
  _args: string[],
  _options: SpawnOptions,
): Promise<Spawned | undefined> => undefined;

/** Only the binary has the native scanner, whose trees wait for the collector. */
export function collectGarbage(): void {}
