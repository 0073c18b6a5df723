import type { Language } from "../contract/language.ts";
import { testSigns } from "./test-signs.ts";

export const java: Language = {
  family: "java",
  syntaxes: new Map([["java", { family: "java", grammars: ["java"] }]]),
  files: {
    test: /(?:^|\/)src\/(?:test|it|\w+Test|testFixtures)\/.*\.java$/,
    manifest: /(?:^|\/)(?:pom\.xml|build\.gradle(?:\.kts)?)$/,
  },
  modules: {
    file: /\.java$/,
    builtIn: /^(?:javax?|jakarta)\./,
    separator: ".",
    likelyFiles: () => [],
    isFolder: true,
    hasDefaultExport: false,
    sharesWholeClasses: true,
  },
  sinkSigns: { roles: {}, infersTypes: true },
  testSigns,
  imports: async () => (await import("./imports.ts")).javaImports,
  tests: async () => (await import("./tests.ts")).javaTests,
  testProbes: async () => (await import("./test-probes.ts")).probesIn,
};
