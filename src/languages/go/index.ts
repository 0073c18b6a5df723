import type { Language } from "../contract/language.ts";
import { testSigns } from "./test-signs.ts";

export const go: Language = {
  family: "go",
  syntaxes: new Map([["go", { family: "go", grammars: ["go"] }]]),
  files: { test: /_test\.go$/, manifest: /(?:^|\/)go\.mod$/ },
  modules: {
    file: /\.go$/,
    builtIn:
      /^(?:archive|bufio|bytes|context|crypto|database|encoding|errors|fmt|html|io|log|math|net|os|path|regexp|slices|sort|strconv|strings|sync|text|time)(?:[/#]|$)/,
    separator: "/",
    likelyFiles: () => [],
    isFolder: true,
    hasDefaultExport: false,
    sharesWholeClasses: true,
  },
  sinkSigns: { roles: {}, infersTypes: true },
  testSigns,
  imports: async () => (await import("./imports.ts")).goImports,
  tests: async () => (await import("./tests.ts")).goTests,
  testProbes: async () => (await import("./test-probes.ts")).probesIn,
};
