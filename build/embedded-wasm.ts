import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { WasmName } from "../wasm/embedded.ts";

export const WASM_FILES: Record<WasmName, string> = {
  "tree-sitter": "node_modules/web-tree-sitter/web-tree-sitter.wasm",
  "ast-grep": "node_modules/@ast-grep/wasm/wasm_bg.wasm",
  javascript: "node_modules/tree-sitter-javascript/tree-sitter-javascript.wasm",
  typescript: "node_modules/tree-sitter-typescript/tree-sitter-typescript.wasm",
  python: "node_modules/tree-sitter-python/tree-sitter-python.wasm",
  go: "node_modules/tree-sitter-go/tree-sitter-go.wasm",
  java: "node_modules/tree-sitter-java/tree-sitter-java.wasm",
  bash: "node_modules/tree-sitter-bash/tree-sitter-bash.wasm",
  tsx: "node_modules/tree-sitter-typescript/tree-sitter-tsx.wasm",
  postgres: "node_modules/libpg-query/wasm/libpg-query.wasm",
};

export const AXE_FILE = "node_modules/axe-core/axe.min.js";

export function packed(path: string): string {
  return gzipSync(readFileSync(path)).toString("base64");
}
