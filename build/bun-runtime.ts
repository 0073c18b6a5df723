// Takes the place of src/system/runtime.ts in the binary. Loading Bun's copies of the node modules
// costs a fifth of an idle stop.
import type * as portable from "../src/system/runtime.ts";

export const sha256: typeof portable.sha256 = (data) => Bun.SHA256.hash(data, "hex");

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

export const collectGarbage: typeof portable.collectGarbage = () => void Bun.gc(true);
