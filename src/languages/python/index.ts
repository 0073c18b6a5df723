import { posix } from "node:path";
import { regex } from "../../model/regex.ts";
import type { Syntax } from "../../syntax/script.ts";
import type { Language } from "../contract/language.ts";
import { PYTHON_MANIFEST } from "./manifest.ts";
import { testSigns } from "./test-signs.ts";

const PYTHON: Syntax = { family: "py", grammars: ["python"] };
const TOOLING = regex`
  (?:^|\/)(?:(?:migrations|alembic|management\/commands)\/.*|settings\/(?!views|forms|models)\w+
  |(?:\w*settings|manage|setup|noxfile|fabfile))\.py$
`;

export const python: Language = {
  family: "py",
  syntaxes: new Map([
    ["py", PYTHON],
    ["pyw", PYTHON],
  ]),
  files: {
    test: /(^|\/)(test_[^/]*|tests|conftest)\.py$/,
    tooling: TOOLING,
    manifest: PYTHON_MANIFEST,
  },
  modules: {
    file: /\.py$/,
    builtIn: /^(?:os|re|sys|json|subprocess|pathlib|urllib|base64|io|shlex|typing)(?:\.|$)/,
    separator: ".",
    packageFile: "__init__.py",
    submodule: (specifier, name) => specifier.replace(/(?<!\.)$/, ".") + name,
    likelyFiles(specifier, folder) {
      const path = `${specifier.replace(/^\.+/, "").replaceAll(".", "/")}.py`;
      return [path, posix.join(folder, path), posix.join(folder, "..", path)];
    },
    hasDefaultExport: false,
    sharesWholeClasses: true,
  },
  sinkSigns: { roles: {} },
  testSigns,
  imports: async () => (await import("./imports.ts")).pythonImports,
  tests: async () => (await import("./tests.ts")).pythonTests,
  testProbes: async () => (await import("./test-probes.ts")).probesIn,
  testRigs: async () => (await import("./test-rigs.ts")).pythonRigs,
  outline: async () => (await import("./outline.ts")).readPython,
  mutator: async () => (await import("./mutations.ts")).pythonMutator,
  remover: async () => (await import("./removal.ts")).pythonRemover,
  functions: async () => (await import("./functions.ts")).pythonFunctions,
};
