/* What the packages that we depend on need in order to work inside a bundle. */
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { BunPlugin } from "bun";

/**
 * The addon's own loader tries every platform's package; a binary must embed exactly one, and the
 * portable file none.
 */
export function addonFrom(path: string | undefined): BunPlugin {
  const contents = path
    ? `export const { parse, parseAsync, registerDynamicLanguage } = require(${JSON.stringify(resolve(path))});`
    : "";
  return {
    name: "addon",
    setup: (build) =>
      void build.onLoad({ filter: /@ast-grep[\\/]napi[\\/]index\.js$/ }, () => ({
        contents,
        loader: "js",
      })),
  };
}

/**
 * The entry that this package offers to Node loads its parts in a way that no bundler can follow.
 */
export const JSONC_AS_MODULE: BunPlugin = {
  name: "jsonc-parser",
  setup: (build) =>
    void build.onResolve({ filter: /^jsonc-parser$/ }, () => ({
      path: resolve("node_modules/jsonc-parser/lib/esm/main.js"),
    })),
};

/**
 * Playwright reads its manifests from its own folder at run time, and a bundle has no such folder.
 * It also has no option for where its profile goes, which must be swept with notyet's own files.
 */
export const PLAYWRIGHT_WITHOUT_FOLDER: BunPlugin = {
  name: "playwright",
  setup(build) {
    build.onLoad({ filter: /playwright-core[\\/]lib[\\/]\w+\.js$/ }, ({ path }) => ({
      loader: "js",
      contents: readFileSync(path, "utf8")
        .replace(
          /require\(import_path\d*\.default\.join\(packageRoot, "(\w+\.json)"\)\)/g,
          'require("../$1")',
        )
        .replace(/import_os\d*\.default\.tmpdir\(\)/g, "(globalThis.notyetBrowserFolder ?? $&)")
        // Only its other tools run these, for which machine code would hold the builder's path.
        .replace(/(?<=[ (])require(?:\.resolve)?\((?=[a-z])/g, "notBundled(")
        .replaceAll("= eval(`(${expr})`)", "= (0, eval)(`(${expr})`)")
        .replace(/\b__(dirname|filename)\b/g, "playwright_$1")
        .concat('\nfunction notBundled(name) { throw new Error(name + " is not bundled"); }'),
    }));
  },
};
/**
 * Under their own names, the bundler gives these the building machine's path, whatever `define`
 * says.
 */
export const NO_FOLDER = {
  playwright_dirname: '"/playwright-core/lib"',
  playwright_filename: '"/playwright-core/lib/bundle.js"',
};

/**
 * On import this package looks for its .wasm in its own folder, and prints an error if it is not
 * there. A bundle hands it the bytes instead.
 */
export const POSTGRES_WITHOUT_FOLDER: BunPlugin = {
  name: "libpg-query",
  setup(build) {
    build.onLoad({ filter: /libpg-query[\\/]wasm[\\/][\w-]+\.c?js$/ }, ({ path }) => ({
      loader: "js",
      contents: readFileSync(path, "utf8")
        .replace(/^instantiate\(\);$/m, "")
        .replace(/\b__(?:dirname|filename)\b/g, "undefined"),
    }));
  },
};
