import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Failures } from "../src/report/failures.ts";
import { Log } from "../src/report/log.ts";
import { maskerFor } from "../src/report/masker.ts";
import { anthropicKey, withFakeKeys } from "./support/fake-keys.ts";
import { CHECKOUT, scratchFolder } from "./support/scratch.ts";

function read(text) {
  const failures = new Failures();
  for (const line of text.split("\n")) failures.read(line);
  return failures;
}

/** What each runner printed for a suite with one passing test and two failing ones. */
const printed = (runner) =>
  readFileSync(join(CHECKOUT, `tests/runner-output/${runner}.txt`), "utf8");
const FLOOD = "noise from a passing test\n".repeat(500);

test.each(["vitest", "jest", "bun", "mocha", "node-tap", "node-spec", "pytest", "go", "cargo"])(
  "%s: the failing tests and their causes stand out of a flood",
  (runner) => {
    const { named, excerpt } = read(FLOOD + printed(runner));
    const tests = named
      .filter((name) => name !== "cart")
      .map((name) => name.replace(/[^a-z]/gi, "").toLowerCase());
    expect(tests.toSorted((a, b) => a.length - b.length)).toEqual([
      expect.stringContaining("totalsthelines"),
      expect.stringContaining("rejectsanegativecount"),
    ]);
    for (const cause of ["41", "42", "count was -1"]) expect(excerpt).toContain(cause);
    expect(excerpt).not.toContain("noise");
  },
);

test.each([
  ["tsc", "TS2304"],
  ["eslint", "no-debugger"],
])("%s: each error is one failure, wherever its line moves", (runner, code) => {
  const { named, excerpt } = read(printed(runner));
  expect(named).toHaveLength(2);
  expect(excerpt).toContain(code);
  expect(read(printed(runner).replace(/\b2([,:]1)/, "70$1")).named).toEqual(named);
});

test("an unknown runner gives its error lines and its end", () => {
  const { excerpt } = read(`${FLOOD}fatal: the widget is bent\n${FLOOD}giving up\n`);
  expect(excerpt).toStartWith("fatal: the widget is bent");
  expect(excerpt).toEndWith("giving up");
  expect(excerpt.length).toBeLessThan(600);
});

test("a log holds no colour and no secret, however its output is cut into chunks", () => {
  const pem = withFakeKeys("{{pem}}");
  const output = Buffer.from(`\x1b[31mé ${anthropicKey()}\x1b[0m\n${pem}\nhunter2-hunter2\n`);
  for (const size of [1, 7, 100, 5000]) {
    const log = new Log(
      join(scratchFolder(), "log"),
      maskerFor({ DB_PASSWORD: "hunter2-hunter2" }, scratchFolder()),
      () => {},
    );
    for (let at = 0; at < output.length; at += size) log.write(output.subarray(at, at + size));
    log.close();
    expect(readFileSync(log.path, "utf8").replaceAll("\n", "")).toBe(
      `é ${"*".repeat(16)}-----END PRIVATE KEY-----********`,
    );
  }
});
