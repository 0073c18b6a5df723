import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../model/failure.ts";

export const isShallow = (commonDir: string): boolean => existsSync(join(commonDir, "shallow"));

const PARTIAL = /^\s*(?:promisor\s*=\s*true|partialclone\w*\s*=)/im;

/** Git words a missing object in many ways, and few of them name the cause. */
export function lackOfPartialClone(commonDir: string): Failure | undefined {
  const config = join(commonDir, "config");
  if (!existsSync(config) || !PARTIAL.test(readFileSync(config, "latin1"))) return undefined;
  return new Failure(
    "partial-clone",
    "this is a partial clone (blobless or treeless) that lacks the earlier files, " +
      "and notyet fetches nothing",
  );
}
