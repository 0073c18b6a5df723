import { readFileSync } from "node:fs";
import { ownFile } from "./runtime.ts";

/** Set by the bundler. */
declare const NOTYET_BUILD: "binary" | "portable" | undefined;

export const BUILD = typeof NOTYET_BUILD === "undefined" ? "source" : NOTYET_BUILD;

export const ownBytes = (): Buffer => readFileSync(ownFile());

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
  return [process.execPath, ...flags, ownFile()];
}

/**
 * NOTYET_SHORTCUTS=off parses every file and reads no cache of the static gates, to show that those
 * change no finding.
 */
export const takesShortcuts = (): boolean => process.env.NOTYET_SHORTCUTS !== "off";
