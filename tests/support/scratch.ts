import { chmodSync, mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const CHECKOUT = resolve(import.meta.dirname, "../..");
export const SCRATCH = realpathSync(mkdtempSync(join(tmpdir(), "notyet-test-")));

export const scratchFolder = (prefix = "dir-") => mkdtempSync(join(SCRATCH, prefix));

/** One that other users can pass through, as PostgreSQL's must when the tests run as root. */
export function openScratchFolder() {
  const folder = scratchFolder();
  for (const one of [SCRATCH, folder]) chmodSync(one, 0o711);
  return folder;
}
