import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** Set by the bundler. */
declare const NOTYET_BUILD: "binary" | "portable" | undefined;

export const BUILD = typeof NOTYET_BUILD === "undefined" ? "source" : NOTYET_BUILD;

/** The file that this program was started from. */
export function ownBytes(): Buffer {
  return readFileSync(BUILD === "binary" ? process.execPath : fileURLToPath(import.meta.url));
}

export function describeBuild(): string {
  const { deno, bun, node } = process.versions;
  if (BUILD === "binary") return "binary";
  if (deno) return `${BUILD} build on Deno ${deno}`;
  return `${BUILD} build on ${bun ? `Bun ${bun}` : `Node ${node}`}`;
}

/** The words that run this program. */
export function ownCommand(): string[] {
  if (BUILD === "binary") return [process.execPath];
  const flags = process.versions.deno
    ? ["run", "--allow-all", "--no-config", "--no-lock", "--quiet"]
    : process.execArgv;
  return [process.execPath, ...flags, fileURLToPath(import.meta.url)];
}

/**
 * NOTYET_SHORTCUTS=off parses every file and reads no cache of the static gates, to show that those
 * change no finding.
 */
export const takesShortcuts = (): boolean => process.env.NOTYET_SHORTCUTS !== "off";
