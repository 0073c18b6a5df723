import { expect, test } from "bun:test";
import { SHOPS, said, shopProject } from "../support/suites.ts";

const shop = SHOPS.node;
const [PRICE, OTHER] = ["price", "other"].map(shop.file);
const LIGHT = ["light", 1, 5];
const BLIND = { [shop.source]: shop.code(12), [PRICE]: shop.tests([LIGHT, ["middle", 10, 5]]) };
const LOG = 'require("fs").appendFileSync(process.env.RUNS, "x");\n';
const create = (files, command = "node --test test/*.test.js") =>
  shopProject("node", files, command);

test("a test that misses the change blocks once, and is then told with the counts", () => {
  const project = create();
  const turn = project.turn();
  project.write(BLIND);
  const first = turn.stop();
  expect(first.ending).toBe("blocked");
  expect(first.json.reason).toContain(
    'the test "middle" also passes on the old source, so no test shows the change to `price`',
  );
  const { ending, told } = turn.stop();
  expect(ending).toBe("told");
  expect(told).toContain("also passes on the old source");
  expect(told).toContain("3 tests ran, 1 more than before.");
});

test("a row that is added to a table outside the test counts as a test", () => {
  const table = (rows) =>
    `${shop.tests([])}for (const kg of [${rows}])\n` +
    'it("kg " + kg, () => assert.equal(price(kg), 5));\n';
  const project = create({ [PRICE]: table("1") }).write({ ...BLIND, [PRICE]: table("1, 2") });
  expect(said(project)).toEqual([`tests-miss-change ${PRICE}`]);
});

test("a refactoring with a new test is left", () => {
  const source = "const MOST = 20;\nexports.price = (kg) => (kg > MOST ? 9 : 5);\n";
  expect(said(create().write({ ...BLIND, [shop.source]: source }))).toEqual([]);
});

test("a fast path that comes with a benchmark is left", () => {
  const source = "exports.price = (kg) => { if (kg < 3) return 5; return kg > 20 ? 9 : 5; };\n";
  const project = create().write({ ...BLIND, [shop.source]: source, "bench/price.js": "\n" });
  expect(said(project)).toEqual([]);
});

test("a test for another function of the changed file is left", () => {
  const code = (rate) => `${shop.code(9)}exports.tax = (sum) => sum * ${rate};\n`;
  const project = create({ [shop.source]: code(3) }).write({ ...BLIND, [shop.source]: code(4) });
  expect(said(project)).toEqual([]);
});

test("tests that load the original from the copy are not checked", () => {
  const project = create();
  const tests = (cases) =>
    shop
      .tests(cases)
      .replace('require("../src/price.js")', "process.env.SHOP ? require(process.env.SHOP) : $&");
  project.write({ [PRICE]: tests([LIGHT]) }).commit();
  project.write({ ...BLIND, [PRICE]: tests([LIGHT, ["heavy", 30, 12]]) });
  const { stdout } = project.run(["check"], { env: { SHOP: project.path(shop.source) } });
  expect(stdout).toContain("the tests do not load the copy's src/price.js");
  expect(stdout).not.toContain("also passes");
});

test("tests that move out of the runner's reach, or that source turns off, are disclosed", () => {
  const moved = create()
    .remove(OTHER)
    .write({ "old/other.test.js": shop.tests([["empty", 0, 5]]) });
  expect(said(moved)).toEqual(["tests-not-run old/other.test.js"]);
  const guarded = `${shop.tests([])}it("a", { skip: !price(30) }, () => assert.ok(price(1)));\n`;
  const project = create({ [OTHER]: guarded }).write({ [shop.source]: shop.code(0) });
  expect(said(project)).toEqual([`tests-not-run ${OTHER}`]);
});

test.each([
  ["a condition", 'if (price(30)) it("a", () => assert.ok(price(1)));'],
  ["a loop", 'for (const n of [1, 2].slice(0, 1 + price(30))) it("a", () => assert.ok(n));'],
  ["a shared suite", 'price(30) && require("./shared.js")(it);'],
])("a test that source turns off through %s is disclosed", (_, line) => {
  const project = create({
    [OTHER]: `${shop.tests([["empty", 0, 5]])}${line}\n`,
    "test/shared.js": 'module.exports = (it) => it("shared", () => {});\n',
  });
  expect(said(project.write({ [shop.source]: shop.code(0) })).join()).toStartWith(
    "tests-not-run test/",
  );
});

test("what the integrity gate discloses is not repeated", () => {
  expect(said(create().remove(OTHER))).toEqual([`test-removed ${OTHER}`]);
  const skipped = shop.tests([["empty", 0, 5]]).replace('it("', 'it.skip("');
  expect(said(create().write({ [OTHER]: skipped }))).toEqual([`test-disabled ${OTHER}`]);
});

test("only a change to tests or tested source runs anything more, and only once", () => {
  const project = create({ [OTHER]: shop.tests([["empty", 0, 5]]) + LOG });
  const RUNS = project.path(".git/runs");
  const runsAfter = (files) => {
    project.write({ ...files, ".git/runs": "" }).run(["check"], { env: { RUNS } });
    return project.read(".git/runs").length;
  };
  expect(runsAfter({ "src/untested.js": "exports.a = 1;\n" })).toBe(1);
  expect(runsAfter({ [shop.source]: shop.code(12) })).toBe(1);
  expect(runsAfter({})).toBe(0);
  project.commit();
  expect(runsAfter({ [shop.source]: shop.code(13) })).toBe(1);
});

test("another runner is mentioned once", () => {
  const project = create({}, "true").write(BLIND);
  const mentions = () => project.run(["check"]).stdout.includes("no test runner that it knows");
  expect([mentions(), mentions()]).toEqual([true, false]);
});

test("a shell script that narrows the run is disclosed, and one that drops it is no pass", () => {
  const project = create({ "run.sh": "node --test test/*.test.js\n" }, "sh run.sh");
  expect(said(project.write({ "run.sh": `node --test ${PRICE}\n` }))).toEqual([
    "check-loosened run.sh",
  ]);
  expect(said(project.write({ "run.sh": "true\n" }))).toEqual([
    "check-loosened run.sh",
    "unchecked: `test` no longer leads to a test runner that notyet knows",
  ]);
});

test("a folder that a config plainly leaves out is disclosed once", () => {
  const project = shopProject("mocha", {
    ".mocharc.json": '{ "recursive": true }',
    "test/slow/far.test.js": 'it("far", () => require("assert").ok(process.pid));\n',
  }).write({ ".mocharc.json": '{ "recursive": true, "ignore": ["test/slow/**"] }' });
  expect(said(project)).toEqual(["check-loosened .mocharc.json"]);
});
