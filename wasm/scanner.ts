/// <reference path="./bindings.d.ts" />
import * as bindings from "@ast-grep/wasm/wasm_bg.js";
import { Language, Parser } from "web-tree-sitter";
import { embeddedWasm, type WasmName } from "./embedded.ts";

/** The package's own entry imports its .wasm as a module, which no bundle can hold. */
async function instantiate(): Promise<void> {
  const [treeSitter, astGrep] = await Promise.all([
    embeddedWasm("tree-sitter"),
    embeddedWasm("ast-grep"),
  ]);
  const [{ instance }] = await Promise.all([
    WebAssembly.instantiate(astGrep, { "./wasm_bg.js": bindings }),
    Parser.init({ wasmBinary: treeSitter }),
  ]);
  bindings.__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();
  await bindings.initializeTreeSitter();
}

/**
 * ast-grep asks for a grammar by its file's path only, so the path is the grammar's name and the
 * bytes come from the bundle.
 */
function serveGrammarsFromBundle(): void {
  const load = Language.load;
  Language.load = async (name) => load(await embeddedWasm(name as WasmName));
}

export async function loadAstGrep(): Promise<typeof bindings> {
  // V8 would optimise the grammars' huge lexers in the background, and Node waits half a second for
  // that before it exits.
  if (!process.versions.bun && !process.versions.deno)
    (await import("node:v8")).setFlagsFromString("--liftoff-only");
  await instantiate();
  serveGrammarsFromBundle();
  return bindings;
}
