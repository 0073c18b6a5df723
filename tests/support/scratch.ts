import { mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const CHECKOUT = resolve(import.meta.dirname, "../..");
export const SCRATCH = realpathSync(mkdtempSync(join(tmpdir(), "notyet-test-")));

export const scratchFolder = (prefix = "dir-") => mkdtempSync(join(SCRATCH, prefix));
