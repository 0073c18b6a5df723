import { accessSync, constants, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { registerDynamicLanguage } from "@ast-grep/napi";
import { EXPANDOS } from "./scanner.ts";

/**
 * Set by the bundler: the grammar's shared library for this platform in base64, or empty where
 * there is none.
 */
declare const NOTYET_PYTHON_GRAMMAR: string | undefined;

/** The addon loads a grammar only from a real file, and ends the whole process when that fails. */
export async function registerPython(register: typeof registerDynamicLanguage): Promise<void> {
  const library = typeof NOTYET_PYTHON_GRAMMAR === "undefined" ? "" : NOTYET_PYTHON_GRAMMAR;
  if (!library) throw new Error("this build has no native Python grammar");
  const folder = mkdtempSync(join(tmpdir(), "notyet-grammar-"));
  try {
    const libraryPath = join(folder, "python.so");
    writeFileSync(libraryPath, Buffer.from(library, "base64"), { mode: 0o700 });
    accessSync(libraryPath, constants.X_OK);
    register({
      python: {
        libraryPath,
        extensions: ["py"],
        languageSymbol: "tree_sitter_python",
        expandoChar: EXPANDOS.python,
      },
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
