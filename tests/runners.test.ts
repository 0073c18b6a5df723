import { expect, test } from "bun:test";
import { chmodSync, cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { runTests } from "../src/runners/index.ts";
import { scratchFolder } from "../src/system/storage/scratch.ts";
import { suitesIn } from "./support/found-suites.ts";

const manifest = (scripts, more) => JSON.stringify({ scripts, ...more });
const WORKSPACE = {
  "package.json": manifest({}, { workspaces: ["packages/*"] }),
  "packages/a/package.json": manifest({ test: "jest" }, { name: "@shop/a" }),
  "packages/b/package.json": manifest({ test: "mocha" }, { name: "@shop/b" }),
  "example/package.json": manifest({ test: "vitest" }),
};
const BOTH = ["packages/a: jest", "packages/b: mocha"];
const described = ({ cwd, env, program, flags, paths, globs }) =>
  [
    `${cwd}:`,
    ...Object.entries(env).map((pair) => pair.join("=")),
    ...program,
    ...flags,
    ...[...paths, ...globs].map((path) => `<${path}>`),
  ].join(" ");

test.each([
  [
    "npm test -- -t fast",
    {
      "package.json": manifest({
        test: "tsc && npm run unit --",
        unit: "cross-env TZ=UTC c8 -r text vitest run -c a.js src",
      }),
      "a.js": "",
      "src/a.ts": "",
    },
    [".: TZ=UTC vitest -c a.js -t fast <src>"],
  ],
  [
    "yarn all",
    { "package.json": manifest({ all: "run-s 'test:*'", "test:a": "jest -i 2>&1" }) },
    [".: jest -i"],
  ],
  ["pnpm vitest run", {}, [".: vitest"]],
  ["npx mocha --check-leaks test/", { "test/a.js": "" }, [".: mocha --check-leaks <test/>"]],
  ["node --import tsx --test t/*.ts", {}, [".: node --test --import tsx <t/*.ts>"]],
  [
    "node --no-warnings node_modules/jest/bin/jest.js",
    {},
    [".: node --no-warnings node_modules/jest/bin/jest.js"],
  ],
  ["bun run test", { "package.json": manifest({ test: "bun test" }) }, [".: bun test"]],
  ["npm test --workspaces", WORKSPACE, BOTH],
  ["turbo run test", WORKSPACE, BOTH],
  ["npm test -w packages/b", WORKSPACE, BOTH.slice(1)],
  ["pnpm --filter @shop/a test", WORKSPACE, BOTH.slice(0, 1)],
  ["yarn workspace @shop/b test", WORKSPACE, BOTH.slice(1)],
  ["cd example && npm t", WORKSPACE, ["example: vitest"]],
  ["uv run --extra dev pytest -m unit", {}, [".: uv run --extra dev pytest -m unit"]],
  ["python -m coverage run -m pytest", {}, [".: python -m pytest"]],
  ["python -m unittest discover -s t", { "t/a.py": "" }, [".: python -m unittest discover -s t"]],
  ["make test", { Makefile: "test: unit\nunit:\n\t@pytest -q\n" }, [".: pytest -q"]],
  ["sh t.sh", { "t.sh": "export A=1\n# jest\npytest\n" }, [".: A=1 pytest"]],
  ["npm test", { "package.json": manifest({ test: "npm test" }) }, []],
  ["mocha $(find test)", {}, []],
  ["eslint jest", {}, []],
])("behind `%s`", (run, files, expected) => {
  expect(suitesIn(run, files).suites.map(described)).toEqual(expected);
});

test("only what looks like tests has an unknown runner", () => {
  expect(["cargo test", "npx tsc"].map((run) => suitesIn(run).unknown)).toEqual([["check"], []]);
});

const run = (suite, root, job) => runTests(suite, { root, deadline: Date.now() + 60_000, ...job });
const NODE_TEST = 'require("node:test")("a", () => {});\n';

test("a file's name stays text", async () => {
  const file = "a $(touch made) '.test.js";
  const { root, suites } = suitesIn("node --test *.test.js", { [file]: NODE_TEST });
  for (const files of [undefined, [file]])
    expect((await run(suites[0], root, { files })).tests).toEqual([
      { file, name: "a", status: "passed" },
    ]);
  expect(existsSync(join(root, "made"))).toBe(false);
});

test("a missing runner and a run without end give no report", async () => {
  const missing = suitesIn("bin/pytest");
  expect(await run(missing.suites[0], missing.root)).toEqual({
    is: "unchecked",
    cause: "pytest was not found",
  });
  const { root, suites } = suitesIn("node --test", { "a.test.js": "for (;;);\n" });
  expect(await run(suites[0], root, { deadline: Date.now() + 300 })).toEqual({ is: "timeout" });
});

const FINDER = (root) => `import sys, importlib.util
class Editable:
    def find_spec(name, path=None, target=None):
        if name == "shop":
            return importlib.util.spec_from_file_location(name, "${root}/lib/shop.py")
sys.meta_path.append(Editable)
`;
const INSTALLS = { path: (root) => `import sys\nsys.path.append("${root}/lib")\n`, finder: FINDER };

test.each(Object.keys(INSTALLS))("a copy wins over an editable install by %s", async (kind) => {
  const { root, suites, write } = suitesIn("PYTHONPATH=site /usr/bin/python3 -m pytest", {
    "lib/shop.py": "PRICE = 1\n",
    "test_shop.py": "import shop\ndef test_price():\n    assert shop.PRICE == 1\n",
  });
  write("site/sitecustomize.py", INSTALLS[kind](root));
  const copy = scratchFolder("copy");
  cpSync(root, copy, { recursive: true });
  write("lib/shop.py", "PRICE = 2\n");
  const statuses = [await run(suites[0], copy), await run(suites[0], root)].map(
    ({ tests }) => tests[0].status,
  );
  expect(statuses).toEqual(["passed", "failed"]);
});

test("a manager of environments starts in the project, and is told not to sync", async () => {
  const { root, suites, write } = suitesIn("uv run /usr/bin/python3 -m pytest", {
    "test_a.py": "import os\ndef test_a():\n    assert os.path.exists('only-in-copy')\n",
  });
  const copy = scratchFolder("copy");
  cpSync(root, copy, { recursive: true });
  write("bin/uv", '#!/bin/sh\ntouch "sync-$UV_NO_SYNC"; shift; exec "$@"\n');
  chmodSync(join(root, "bin/uv"), 0o755);
  cpSync(join(root, "bin/uv"), join(copy, "only-in-copy"));
  const suite = { ...suites[0], env: { PATH: `${root}/bin:${process.env.PATH}` } };
  expect((await run(suite, copy)).tests[0].status).toBe("passed");
  expect(existsSync(join(root, "sync-1"))).toBe(true);
});
