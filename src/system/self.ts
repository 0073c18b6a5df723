import { fileURLToPath } from "node:url";

/** Set by the bundler. */
declare const NOTYET_BUILD: "binary" | "portable" | undefined;

export const BUILD = typeof NOTYET_BUILD === "undefined" ? "source" : NOTYET_BUILD;

/** The file that this program was started from. */
export function ownPath(): string {
  return BUILD === "binary" ? process.execPath : fileURLToPath(import.meta.url);
}
