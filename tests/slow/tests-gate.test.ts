import { describe, expect, test } from "bun:test";
import { SHOPS, said, shopProject } from "../support/suites.ts";

const LIGHT = ["light", 1, 5];
const scripted = (line, more) => ({
  "package.json": JSON.stringify({ scripts: { test: line }, ...more }),
});
/** Ways to lose the file `other` that no reading of a config shows. */
const LOSSES = {
  vitest: {
    "vitest.config.js": 'export default { test: { include: [["test/pri", "ce.*"].join("")] } };\n',
  },
  jest: { "jest.config.js": 'module.exports = { ["test" + "Regex"]: "price.test" };\n' },
  mocha: { ".mocharc.cjs": 'module.exports = { ["ig" + "nore"]: "test/o*" };\n' },
  node: scripted("node --test test/p*.test.js"),
  bun: scripted("bun test price"),
  pytest: {
    "conftest.py": 'def pytest_ignore_collect(path):\n    return "oth" in path.basename or None\n',
  },
  unittest: {
    "tests/__init__.py":
      "def load_tests(loader, tests, pattern):\n" +
      '    return loader.loadTestsFromName("tests.test_price")\n',
  },
};

describe.each(Object.entries(SHOPS))("%s", (runner, shop) => {
  const [price, other] = ["price", "other"].map(shop.file);

  test("a new test that passes on the old source is disclosed, and one that fails is not", () => {
    const project = shopProject(runner).write({
      [shop.source]: shop.code(12),
      [price]: shop.tests([LIGHT, ["middle", 10, 5]]),
    });
    expect(said(project)).toEqual([`tests-miss-change ${price}`]);
    project.write({ [price]: shop.tests([LIGHT, ["middle", 10, 5], ["heavy", 30, 12]]) });
    expect(said(project)).toEqual([]);
    expect(project.run(["check"]).stdout).toContain("4 tests ran, 2 more than before.");
  });

  test("a file that is no longer collected is disclosed, and one that moved is not", () => {
    const project = shopProject(runner);
    project.git("mv", other, shop.file("packing"));
    expect(said(project)).toEqual([]);
    project.git("reset", "-q", "--hard");
    project.write(LOSSES[runner]);
    expect(said(project)).toContain(`tests-not-run ${other}`);
  });

  test.skipIf(["bun", "unittest"].includes(runner))("the command's own run is heard", () => {
    const count = shop.source.endsWith(".py")
      ? 'open("runs", "a").write("x")\n'
      : 'process.getBuiltinModule("fs").appendFileSync("runs", "x");\n';
    const project = shopProject(runner, {
      ".gitignore": "node_modules\n__pycache__\nruns\n",
      [other]: shop.tests([["empty", 0, 5]]) + count,
    }).write({ [shop.source]: shop.code(12) });
    expect(project.run(["check"]).stdout).toContain("2 tests ran, as many as before.");
    expect(project.read("runs")).toBe("x");
  });
});
