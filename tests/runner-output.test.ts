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

test.each([
  "vitest",
  "jest",
  "bun",
  "mocha",
  "node-tap",
  "node-spec",
  "pytest",
  "go",
  "cargo",
  "maven",
  "maven-verbose",
])("%s: the failing tests and their causes stand out of a flood", (runner) => {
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
});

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

test("Gradle: a failing test is known by its task, and the other tasks are left out", () => {
  const { named, excerpt } = read(FLOOD + printed("gradle"));
  expect(named).toEqual([
    ":cart:test CartTest > totalsTheLines()",
    ":cart:test CartTest > rejectsANegativeCount()",
  ]);
  expect(excerpt).toContain("IllegalStateException at CartTest.java:7");
  expect(excerpt.split("\n")).toHaveLength(4);
});

test.each(["maven-compile", "gradle-compile"])(
  "%s: each error counts once, by its symbol and not by its line",
  (runner) => {
    const { named, excerpt } = read(printed(runner));
    expect(named.map((name) => name.replace(/^\S+Cart\.java /, ""))).toEqual([
      "cannot find symbol variable missing",
      "cannot find symbol variable other",
      "no suitable constructor found for IllegalStateException(int)",
    ]);
    expect(excerpt).not.toMatch(/Help 1|> Task|Re-run/);
    expect(read(printed(runner).replace(/java:(\[?)3/g, "java:$170")).named).toEqual(named);
  },
);

test.each([
  "[ERROR] shop.CartTest.adds(int)[2] -- Time elapsed: 0.003 s <<< FAILURE!",
  "adds(shop.CartTest)  Time elapsed: 0.003 sec  <<< ERROR!",
  `[ERROR] adds${"Much".repeat(80)}  Time elapsed: 0.003 s  <<< FAILURE!`,
])("Surefire's other spellings name a test without its time: %s", (line) => {
  const { named } = read(line);
  expect(named).toEqual([expect.stringContaining("adds")]);
  expect(read(line.replace("0.003", "1.5")).named).toEqual(named);
});

test.each([
  ["maven", "[ERROR] Failed to execute goal on project till: Could not resolve dependencies"],
  ["gradle", "Execution failed for task ':till:compileJava'.\n> Could not resolve all files"],
])("%s: a step that fails beside old failing tests is one more failure", (runner, step) => {
  const { named, excerpt } = read(`${printed(runner)}\n${step}\n`);
  expect(named).toEqual([...read(printed(runner)).named, expect.stringContaining("till")]);
  expect(excerpt).toContain("Could not resolve");
});

test("Go: tests of one name in two packages are two, and a package may fail with no test", () => {
  const { named, excerpt } = read(`${printed("go-packages")}FAIL\texample.com/shop/main\t0.1s\n`);
  expect(named).toEqual([
    "broken/a.go undefined: missing",
    "example.com/shop/cart TestTotal",
    "example.com/shop/cart TestTotal/empty",
    "example.com/shop/crash TestIndex",
    "example.com/shop/early no settings",
    "example.com/shop/till TestTotal",
    "example.com/shop/till TestTotal/empty",
    "example.com/shop/main",
  ]);
  expect(excerpt).toContain("/project/crash/a_test.go:3");
  expect(excerpt).not.toContain("tRunner");
});
