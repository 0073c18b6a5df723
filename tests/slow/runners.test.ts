import { expect, test } from "bun:test";
import { runTests, testsReaching } from "../../src/runners/index.ts";
import { Store } from "../../src/system/storage/store.ts";
import { suitesIn } from "../support/found-suites.ts";
import { installRunner, SHOPS } from "../support/suites.ts";

const lines = (run) =>
  run.tests?.map(({ file, name, status }) => `${file} ${name.match(/[a-z]+$/)} ${status}`).sort() ??
  run;

test.each(Object.entries(SHOPS))("%s is found, run and read", async (runner, shop) => {
  const [good, bad, broken] = ["good", "bad", "broken"].map(shop.file);
  const { root, tree, suites, write } = suitesIn(shop.command, {
    ...shop.files,
    [shop.source]: shop.code(9),
    [good]: shop.tests([["light", 1, 5]]),
    [bad]: shop.tests([["heavy", 30, 1]]),
  });
  installRunner(root, runner);
  expect(suites.map((suite) => suite.runner)).toEqual([runner]);
  const run = (job) => runTests(suites[0], { root, deadline: Date.now() + 60_000, ...job });

  expect(lines(await run({}))).toEqual([`${bad} heavy failed`, `${good} light passed`]);
  expect(lines(await run({ files: [bad], bail: true }))).toEqual([`${bad} heavy failed`]);
  const reaching = await testsReaching([shop.source], suites[0], tree, new Store(root));
  expect(reaching.get(shop.source)).toEqual([bad, good]);
  write(broken, shop.broken);
  expect(await run({ files: [broken], bail: true })).toEqual({
    is: "ran",
    tests: [],
    brokenFiles: [broken],
  });
});
