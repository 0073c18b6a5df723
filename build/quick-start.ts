/* What the binary does differently from the source, since a hook has only milliseconds. */
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { BunPlugin } from "bun";
import { regexWith } from "../src/model/regex.ts";
import { WASM_FILES } from "./embedded-wasm.ts";

const OWN_RUNTIME = resolve("build/bun-runtime.ts");
export const BUN_RUNTIME: BunPlugin = {
  name: "runtime",
  setup: (build) =>
    void build.onResolve({ filter: /\/runtime\.ts$/ }, ({ path, importer }) =>
      resolve(dirname(importer), path) === resolve("src/system/runtime.ts") &&
      importer !== OWN_RUNTIME
        ? { path: OWN_RUNTIME }
        : undefined,
    ),
};

/**
 * Machine code has no JIT beside it, and would only interpret the WASM that it unpacks. A file that
 * it imports is compiled with it.
 */
export const WASM_AS_FILES: BunPlugin = {
  name: "wasm",
  setup(build) {
    const files = Object.entries(WASM_FILES);
    const imports = files.map(
      ([, path], at) =>
        `import file${at} from ${JSON.stringify(resolve(path))} with { type: "file" };`,
    );
    const paths = files.map(([name], at) => `${JSON.stringify(name)}: file${at}`);
    build.onLoad({ filter: /wasm[\\/]embedded\.ts$/ }, () => ({
      loader: "js",
      contents: `${imports.join("\n")}
        const paths = { ${paths} };
        export const embeddedWasm = (name) => Bun.file(paths[name]).bytes();`,
    }));
  },
};

const REGEX_TAG = /\bregex(?:With\("(\w+)"\))?`((?:\\.|[^\\`])*)`/g;

/** Only a pattern that is written out is compiled with the program, and not at each start. */
export const PATTERNS_WRITTEN_OUT: BunPlugin = {
  name: "patterns",
  setup: (build) =>
    void build.onLoad({ filter: /[\\/]src[\\/].*\.ts$/ }, ({ path }) => {
      const source = readFileSync(path, "utf8");
      if (path.includes("node_modules") || !source.includes("model/regex.ts")) return undefined;
      const contents = source
        .replace(REGEX_TAG, (_, flags = "", text: string) =>
          String(regexWith(flags)(Object.assign([text], { raw: [text] }))),
        )
        .replace(/^import .* from ".*model\/regex\.ts";$/m, "");
      return { contents, loader: "ts" };
    }),
};
