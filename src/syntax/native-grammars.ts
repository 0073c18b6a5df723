import { accessSync, constants, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { registerDynamicLanguage } from "@ast-grep/napi";
import { ADDED_GRAMMARS, EXPANDOS } from "./scanner.ts";

/** Set by the bundler: each grammar's shared library in base64, where this platform has them. */
declare const NOTYET_GRAMMARS: Record<string, string> | undefined;

/**
 * The addon takes grammars only once in a process, so all come together. It loads them only from
 * real files, and ends the whole process when that fails.
 */
export function registerGrammars(register: typeof registerDynamicLanguage): void {
  const libraries = typeof NOTYET_GRAMMARS === "undefined" ? {} : NOTYET_GRAMMARS;
  const folder = mkdtempSync(join(tmpdir(), "notyet-grammar-"));
  const written = (grammar: (typeof ADDED_GRAMMARS)[number]) => {
    const library = libraries[grammar];
    if (!library) throw new Error(`this build has no native grammar for ${grammar}`);
    const libraryPath = join(folder, `${grammar}.so`);
    writeFileSync(libraryPath, Buffer.from(library, "base64"), { mode: 0o700 });
    accessSync(libraryPath, constants.X_OK);
    const languageSymbol = `tree_sitter_${grammar}`;
    return { libraryPath, extensions: [], languageSymbol, expandoChar: EXPANDOS[grammar] };
  };
  try {
    register(Object.fromEntries(ADDED_GRAMMARS.map((grammar) => [grammar, written(grammar)])));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
