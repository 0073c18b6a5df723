import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Project } from "./project.ts";

const PACKAGES = join(import.meta.dir, "../../node_modules");

const script = (head, load) => ({
  source: "src/price.js",
  code: (value) => `exports.price = (weight) => (weight > 20 ? ${value} : 5);\n`,
  file: (name) => `test/${name}.test.js`,
  tests: (cases) =>
    `${head}\n${load}\n${cases
      .map(
        ([name, weight, price]) =>
          `it("${name}", () => assert.equal(price(${weight}), ${price}));\n`,
      )
      .join("")}`,
  broken: 'throw new Error("no");\n',
});
const commonJs = (head) =>
  script(head, 'const assert = require("assert");\nconst { price } = require("../src/price.js");');
const esm = (runner) => ({
  ...script(
    `import { it } from "${runner}";`,
    'import assert from "node:assert";\nimport { price } from "../src/price.js";',
  ),
  code: (value) => `export const price = (weight) => (weight > 20 ? ${value} : 5);\n`,
});
const python = (head, write) => ({
  source: "shop/price.py",
  code: (value) => `def price(weight):\n    return ${value} if weight > 20 else 5\n`,
  file: (name) => `tests/test_${name}.py`,
  tests: (cases) => `from shop.price import price\n${head}\n${cases.map(write).join("\n")}`,
  broken: 'raise Exception("no")\n',
  files: { "shop/__init__.py": "", "tests/__init__.py": "", ".gitignore": "__pycache__\n" },
});
const withScript = (test, more = {}) => ({
  command: "npm test",
  files: {
    "package.json": JSON.stringify({ scripts: { test }, ...more }),
    ".gitignore": "node_modules\n",
  },
});

/** The same small shop for each runner. A case is a test's name, a weight and its price. */
export const SHOPS = {
  vitest: { ...esm("vitest"), ...withScript("vitest run", { type: "module" }) },
  jest: { ...commonJs(""), ...withScript("jest") },
  mocha: { ...commonJs(""), ...withScript("mocha --reporter dot") },
  node: {
    ...commonJs('const { it } = require("node:test");'),
    ...withScript("node --test test/*.test.js"),
  },
  bun: { ...esm("bun:test"), ...withScript("bun test") },
  pytest: {
    ...python("", ([name, a, b]) => `def test_${name}():\n    assert price(${a}) == ${b}\n`),
    command: "/usr/bin/python3 -m pytest -q",
  },
  unittest: {
    ...python(
      "import unittest\nclass Price(unittest.TestCase):",
      ([name, a, b]) =>
        `    def test_${name}(self):\n        self.assertEqual(price(${a}), ${b})\n`,
    ),
    command: "/usr/bin/python3 -m unittest",
  },
};

/** Links only the runner, so that a copy of the project stays small. */
export function installRunner(root, runner) {
  if (!["vitest", "jest", "mocha", "bun"].includes(runner)) return;
  mkdirSync(join(root, "node_modules/.bin"), { recursive: true });
  symlinkSync(join(PACKAGES, runner), join(root, "node_modules", runner));
  symlinkSync(join(PACKAGES, ".bin", runner), join(root, "node_modules/.bin", runner));
}

/** A committed shop with two tests that pass. Its command is `test`. */
export function shopProject(runner, files = {}, command = SHOPS[runner].command) {
  const shop = SHOPS[runner];
  const project = Project.create({
    ...shop.files,
    ".claude/notyet.yaml": JSON.stringify({ commands: { test: command }, mutation: { budget: 0 } }),
    [shop.source]: shop.code(9),
    [shop.file("price")]: shop.tests([["light", 1, 5]]),
    [shop.file("other")]: shop.tests([["empty", 0, 5]]),
    ...files,
  });
  installRunner(project.root, runner);
  return project;
}

/** What the gate of the tests says of the uncommitted change. */
export function said(project, ...args) {
  const { report } = project.check(...args);
  return [
    ...report.findings.map(({ rule, file }) => `${rule} ${file}`),
    ...report.unchecked.map(({ cause }) => `unchecked: ${cause}`),
  ];
}
