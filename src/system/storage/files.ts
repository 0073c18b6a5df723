import * as fs from "node:fs";
import { dirname } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import type { Content } from "../../model/change.ts";
import { causeOf, Failure } from "../../model/failure.ts";

/** Git's own test for a binary file looks this far for a NUL. */
export const BINARY_SNIFF_LENGTH = 8000;

export function decode(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

export function contentOfText(text: string): Content {
  if (text.slice(0, BINARY_SNIFF_LENGTH).includes("\0")) return { kind: "binary" };
  return { kind: "text", text: text.replace(/\r\n?/g, "\n") };
}

export function contentOfBytes(bytes: Uint8Array): Content {
  return contentOfText(decode(bytes));
}

export function isMissing(error: unknown): boolean {
  const code = (error as NodeJS.ErrnoException).code;
  return code === "ENOENT" || code === "ENOTDIR";
}

export function readBytesIfPresent(path: string): Buffer | undefined {
  try {
    return fs.readFileSync(path);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

export function readTextIfPresent(path: string): string | undefined {
  const bytes = readBytesIfPresent(path);
  return bytes && decode(bytes);
}

export function readStart(path: string, length: number): Buffer {
  const file = fs.openSync(path, "r");
  try {
    const buffer = Buffer.alloc(length);
    return buffer.subarray(0, fs.readSync(file, buffer, 0, length, 0));
  } finally {
    fs.closeSync(file);
  }
}

export function isFolder(path: string): boolean {
  return fs.existsSync(path) && fs.statSync(path).isDirectory();
}

export function namesIn(folder: string): string[] {
  return isFolder(folder) ? fs.readdirSync(folder).sort() : [];
}

/**
 * Writes beside the target, so that `commit` is a rename: readers see the old file or the new one,
 * never a part.
 */
export function stageFile(
  path: string,
  data: string | Uint8Array,
  mode: number,
): { commit(): void; discard(): void } {
  const temporary = `${path}.${process.pid}.tmp`;
  const discard = (): void => {
    if (fs.existsSync(temporary)) fs.rmSync(temporary);
  };
  const attempt = (step: () => void): void => {
    try {
      step();
    } catch (error) {
      discard();
      throw new Failure("write", `cannot write ${path}: ${causeOf(error)}`);
    }
  };
  attempt(() => {
    fs.mkdirSync(dirname(path), { recursive: true, mode: mode & 0o077 ? 0o777 : 0o700 });
    fs.writeFileSync(temporary, data, { mode });
  });
  return { commit: () => attempt(() => fs.renameSync(temporary, path)), discard };
}

export function writeAtomically(path: string, data: string | Uint8Array, mode: number): void {
  stageFile(path, data, mode).commit();
}
