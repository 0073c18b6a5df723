import { expect, test } from "bun:test";
import { statSync } from "node:fs";
import fc from "fast-check";
import { subjectOf, textWith } from "../src/gates/mutation/mutants.ts";
import { linkCheckoutPackages } from "./support/apps.ts";
import { execute, Project } from "./support/project.ts";

async function mutantsOf(path, before, text) {
  const change = {
    read: () => ({ kind: "text", text }),
    references: [() => new Map([[path, { kind: "text", text: before }]])],
  };
  return (await subjectOf(path, change))?.mutants ?? [];
}

test.each([
  [
    "a.js",
    "if (a > 1) save(a);",
    ["a > 1 → true", "a > 1 → false", "a > 1 → a >= 1", "save(a); → ;"],
  ],
  ["a.ts", "const f = (a: Array<number>): boolean => { return true; };", ["true → false"]],
  ["a.js", 'if (a < 1) logger.info("a" + a * 2);\nthrow new Error("a" + (a - 1));', []],
  ["a.js", 'const label = "a" + b + c;', []],
  [
    "a.py",
    "def f(a):\n    save(a)\n    return a <= 1\n",
    ["save(a) → pass", "a <= 1 → True", "a <= 1 → False", "a <= 1 → a < 1"],
  ],
  ["a.py", 'if a:\n    log.debug("a %s" % (a + 1))\nraise ValueError(a + 1)\n', []],
])("the mutants of %s: %j", async (path, text, expected) => {
  expect((await mutantsOf(path, "", text)).map(({ from, to }) => `${from} → ${to}`)).toEqual(
    expected,
  );
});

test("each mutant differs from the source, parses, and lies on a changed line", () => {
  const operator = fc.constantFrom("+", "-", "*", "<", ">=", "===", "&&", "||");
  const line = fc
    .tuple(fc.constantFrom("if (@) f();", "return @;", "x = !(@);"), operator, operator)
    .map(([form, a, b]) => form.replace("@", `a ${a} b ${b} c`));
  return fc.assert(
    fc.asyncProperty(line, line, async (kept, added) => {
      const wrap = (lines) => `function g() {\n${lines.join("\n")}\n}\n`;
      const mutants = await mutantsOf(
        "a.js",
        wrap([`${kept} // kept`]),
        wrap([`${kept} // kept`, added]),
      );
      expect(mutants.length).toBeGreaterThan(0);
      for (const mutant of mutants) {
        expect([
          textWith(mutant) === mutant.file.text,
          mutant.file.lines.lineAt(mutant.start),
        ]).toEqual([false, 3]);
        new Bun.Transpiler().transformSync(textWith(mutant));
      }
    }),
    { seed: 15, numRuns: 60 },
  );
});

const SOURCE = "export const isHeavy = (weight) => weight > 20;\n";
const nodeTest = (weights, from = "./weight.mjs") => `import assert from "node:assert";
import { test } from "node:test";
import { isHeavy } from "${from}";
test("weighs", () => assert.deepEqual([${weights}].map(isHeavy), [false, true]));
`;
const withCommand = (run, more = "", files = {}) =>
  Project.create({ ".claude/notyet.yaml": `commands: { test: ${run} }\n${more}`, ...files });
const mutate = (project) => JSON.parse(project.run(["mutate", "--format", "json"]).stdout);
const BOUNDARY = "no test fails when `weight > 20` becomes `weight >= 20`";

test("a survivor is told at the stop as the test that is missing, and the work tree is not written to", () => {
  const project = withCommand("node --test");
  const turn = project.turn();
  project.write({ "weight.mjs": SOURCE, "weight.test.mjs": nodeTest([3, 25]) });
  const stamp = statSync(project.path("weight.mjs")).ctimeMs;
  expect(turn.stop().told).toContain(`${BOUNDARY} in weight.mjs:1`);
  expect(statSync(project.path("weight.mjs")).ctimeMs).toBe(stamp);
  expect(project.run(["mutate"]).stderr).not.toContain("trying");
  expect(mutate(project.write({ "weight.test.mjs": nodeTest([20, 21]) }))).toMatchObject({
    findings: [],
    remarks: ["3 mutants tried, of which 0 survived"],
  });
});

test.each([
  ["rules: { mutant-survived: block }", 1, BOUNDARY],
  ["mutation: { budget: 0.001 }", 0, "3 of 3 mutants not tried"],
  ["mutation: { budget: 0 }", 0, /^(?![\s\S]*mutant)/],
])("under %s", (setting, code, words) => {
  const project = withCommand("node --test", setting).write({
    "weight.mjs": SOURCE,
    "weight.test.mjs": nodeTest([3, 25]),
  });
  const run = project.run(["check"]);
  expect(run.code).toBe(code);
  expect(run.stdout).toMatch(words);
});

test("tests that load the original and not the copy give no survivor, and no pass", () => {
  const project = withCommand("node --test");
  const original = `import "./other.mjs";\nif (false) await import("./weight.mjs");\n${nodeTest([3, 25], project.path("weight.mjs"))}`;
  const report = mutate(
    project.write({ "other.mjs": "", "weight.mjs": SOURCE, "weight.test.mjs": original }),
  );
  expect(report).toMatchObject({
    findings: [],
    unchecked: [{ cause: expect.stringContaining("no test loads it from a copy") }],
  });
});

test("Vitest sees each mutant in turn, and one that never ends counts as noticed", () => {
  const project = withCommand("npx vitest run", "", {
    ".gitignore": "node_modules",
    "package.json": '{ "type": "module" }',
  });
  linkCheckoutPackages(project).write({
    "weight.js": `${SOURCE}export function spin(n) {\n  for (let at = 0; at !== n; ) at++;\n}\n`,
    "weight.test.js": `import { expect, test } from "vitest";
import { isHeavy, spin } from "./weight.js";
test("weighs", () => { spin(2); expect([3, 25].map(isHeavy)).toEqual([false, true]); });`,
  });
  expect(mutate(project).findings.map(({ message }) => /`.*`/.exec(message)[0])).toEqual([
    "`weight > 20` becomes `weight >= 20`",
    "`at !== n` becomes `at === n`",
  ]);
});

test.skipIf(execute(["python3", "-V"]).code !== 0)("Python's unittest sees them too", () => {
  const project = withCommand("python3 -m unittest").write({
    "weight.py": "def is_heavy(weight):\n    return weight > 20\n",
    "test_weight.py":
      "import unittest\nfrom weight import is_heavy\n\nclass T(unittest.TestCase):\n    def test(self):\n        self.assertEqual([is_heavy(3), is_heavy(25)], [False, True])\n",
  });
  expect(mutate(project).findings).toMatchObject([
    { line: 2, message: expect.stringContaining(BOUNDARY) },
  ]);
});

test("a Vitest file that cannot run twice in one worker still gives its survivor", () => {
  const project = withCommand("npx vitest run", "", {
    ".gitignore": "node_modules",
    "package.json": '{ "type": "module" }',
  });
  linkCheckoutPackages(project).write({
    "weight.js": SOURCE,
    "weight.test.js": `import { expect, test } from "vitest";
import { isHeavy } from "./weight.js";
test("weighs", () => {
  globalThis.runs = (globalThis.runs ?? 0) + 1;
  expect([globalThis.runs < 3, isHeavy(3), isHeavy(25)]).toEqual([true, false, true]);
});`,
  });
  expect(mutate(project).findings).toMatchObject([{ message: expect.stringContaining(BOUNDARY) }]);
});
