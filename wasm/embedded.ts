import { gunzipSync } from "node:zlib";

const PACKED = {
  "tree-sitter": () => import("../generated/wasm-tree-sitter.ts"),
  "ast-grep": () => import("../generated/wasm-ast-grep.ts"),
  javascript: () => import("../generated/wasm-javascript.ts"),
  typescript: () => import("../generated/wasm-typescript.ts"),
  python: () => import("../generated/wasm-python.ts"),
  go: () => import("../generated/wasm-go.ts"),
  java: () => import("../generated/wasm-java.ts"),
  bash: () => import("../generated/wasm-bash.ts"),
  tsx: () => import("../generated/wasm-tsx.ts"),
  postgres: () => import("../generated/wasm-postgres.ts"),
};

export type WasmName = keyof typeof PACKED;

export async function embeddedWasm(name: WasmName): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(gunzipSync(Buffer.from((await PACKED[name]()).packed, "base64")));
}
