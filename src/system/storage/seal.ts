import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { crypto } from "../runtime.ts";
import { readBytesIfPresent, writeAtomically } from "./files.ts";

/*
 * For records that need a secret in order to work. The key lies beside them, so this keeps the
 * secret out of a search, a listing or a pasted record, and not from one who has the folder.
 */

const CIPHER = "aes-256-gcm";
const KEY_FILE = "seal.key";
const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

function keyIn(folder: string): Buffer {
  const [path, fresh] = [join(folder, KEY_FILE), crypto().randomBytes(KEY_BYTES)];
  try {
    writeFileSync(path, fresh, { flag: "wx", mode: 0o600 });
  } catch {
    const stored = readBytesIfPresent(path);
    if (stored?.length === KEY_BYTES) return stored;
    writeAtomically(path, fresh, 0o600);
  }
  return fresh;
}

export function seal(folder: string, content: string | Uint8Array): string {
  const nonce = crypto().randomBytes(NONCE_BYTES);
  const cipher = crypto().createCipheriv(CIPHER, keyIn(folder), nonce);
  const body = Buffer.concat([cipher.update(content), cipher.final()]);
  return Buffer.concat([nonce, cipher.getAuthTag(), body]).toString("base64");
}

/** Throws when the record or the key is damaged. */
export function unseal(folder: string, sealed: string): Buffer {
  const bytes = Buffer.from(sealed, "base64");
  const key = readBytesIfPresent(join(folder, KEY_FILE)) ?? "";
  const cipher = crypto().createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES));
  cipher.setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
  return Buffer.concat([cipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)), cipher.final()]);
}
