import { posix } from "node:path";
import type { Language } from "../contract/language.ts";
import { sinkSigns } from "./sink-signs.ts";
import { JAVASCRIPT, MARKUP, TSX, TYPESCRIPT } from "./syntaxes.ts";
import { testSigns } from "./test-signs.ts";

const ENDING = /\.[cm]?[jt]sx?$/;
const MODULE_ENDINGS = ["", ".ts", ".js", ".tsx", ".jsx", ".mjs", "/index.ts", "/index.js"];
const MANIFEST =
  /(?:^|\/)(?:package\.json|[tj]sconfig[\w.-]*\.json|deno\.jsonc?|pnpm-workspace\.yaml)$/;

/** TypeScript too, and the scripts of pages and components. */
export const javascript: Language = {
  family: "js",
  syntaxes: new Map([
    ["js", JAVASCRIPT],
    ["jsx", JAVASCRIPT],
    ["mjs", JAVASCRIPT],
    ["cjs", JAVASCRIPT],
    ["ts", TYPESCRIPT],
    ["mts", TYPESCRIPT],
    ["cts", TYPESCRIPT],
    ["tsx", TSX],
  ]),
  markup: {
    extensions: MARKUP,
    reader: async () => (await import("./markup/index.ts")).scriptOfMarkup,
  },
  files: {
    test: /\.(cy|stories|e2e|fixtures?|test-d)\.\w+$/,
    typesOnly: /\.d\.[cm]?ts$/,
    manifest: MANIFEST,
  },
  modules: {
    file: ENDING,
    builtIn: /^node:|^(?:fs|fs\/promises|path|url|os|https?|crypto|child_process|react)$/,
    separator: "/",
    writtenEnding: ENDING,
    likelyFiles: (specifier, folder) =>
      MODULE_ENDINGS.map((ending) => posix.join(folder, specifier.replace(/\.js$/, "")) + ending),
    hasDefaultExport: true,
    sharesWholeClasses: false,
  },
  sinkSigns,
  testSigns,
  imports: async () => (await import("./imports.ts")).javascriptImports,
  tests: async () => (await import("./tests.ts")).javascriptTests,
  testProbes: async () => (await import("./test-probes.ts")).probesIn,
  testRigs: async () => (await import("./test-rigs.ts")).javascriptRigs,
  outline: async () => (await import("./outline.ts")).readJavascript,
  mutator: async () => (await import("./mutations.ts")).javascriptMutator,
  remover: async () => (await import("./removal.ts")).javascriptRemover,
  functions: async () => (await import("./functions.ts")).javascriptFunctions,
};
