// Takes the place of src/system/runtime.ts in the binary. Loading Bun's copies of the node modules
// costs a fifth of an idle stop.
import type * as portable from "../src/system/runtime.ts";

export const sha256: typeof portable.sha256 = (data) => Bun.SHA256.hash(data, "hex");

export const sha1: typeof portable.sha1 = (data) => Bun.SHA1.hash(data, "hex");

export const crypto: typeof portable.crypto = () => require("node:crypto");

export const ownFile: typeof portable.ownFile = () => process.execPath;

export const spawnAndWait: typeof portable.spawnAndWait = (
  program,
  args,
  { input, ...options },
) => {
  try {
    const { exitCode, stdout, stderr, exitedDueToTimeout } = Bun.spawnSync([program, ...args], {
      ...options,
      stdin: input ? Buffer.from(input) : "ignore",
      windowsHide: true,
    });
    return {
      status: exitCode,
      stdout,
      stderr,
      error: exitedDueToTimeout
        ? Object.assign(new Error("timed out"), { code: "ETIMEDOUT" })
        : undefined,
    };
  } catch (error) {
    return {
      status: null,
      stdout: Buffer.alloc(0),
      stderr: Buffer.alloc(0),
      error: error as NodeJS.ErrnoException,
    };
  }
};

export const spawnAside: typeof portable.spawnAside = async (
  program,
  args,
  { cwd, env, timeout },
) => {
  try {
    const child = Bun.spawn([program, ...args], {
      cwd,
      env,
      timeout,
      stderr: "ignore",
      windowsHide: true,
    });
    const [stdout, status] = await Promise.all([child.stdout.bytes(), child.exited]);
    return status === 0
      ? { status, stdout: Buffer.from(stdout), stderr: Buffer.alloc(0) }
      : undefined;
  } catch {
    return undefined;
  }
};

export const collectGarbage: typeof portable.collectGarbage = () => void Bun.gc(true);
