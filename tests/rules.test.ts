import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { documents } from "../build/documents.ts";
import { CHECKS, CONDITIONS, CONFIRMATIONS, PICKS } from "../src/gates/security/checks/index.ts";
import { readCases, rulesWithCases, verdictOn } from "./support/cases.ts";

const rules = rulesWithCases();

describe.each(rules.map((rule) => [rule.id, rule]))("%s", (id, rule) => {
  const cases = readCases(id);

  test("has cases to flag and look-alikes to leave", () => {
    expect(new Set(cases.map(({ expected }) => expected.includes(id)))).toEqual(
      new Set([true, false]),
    );
  });

  for (const { file, text, why, config, expected } of cases) {
    test(`${expected.length > 0 ? "flags" : "leaves"} ${why}`, async () => {
      expect(await verdictOn(file, text, config)).toEqual(expected);
    });
  }

  for (const { file, bad, good } of rule.examples) {
    test(`its manual's example ${file} is true`, async () => {
      expect(await verdictOn(file, bad, cases[0].config)).toEqual([id]);
      expect(await verdictOn(file, good, cases[0].config)).toEqual([]);
    });
  }
});

test("the rule files name exactly the conditions and checks that exist", () => {
  const sinks = rules.flatMap((rule) => Object.values(rule.sinks).flat());
  expect(new Set(sinks.flatMap(({ when }) => when ?? []))).toEqual(
    new Set(Object.keys(CONDITIONS)),
  );
  expect(new Set(sinks.flatMap(({ confirm }) => confirm ?? []))).toEqual(
    new Set(Object.keys(CONFIRMATIONS)),
  );
  expect(new Set(sinks.flatMap(({ pick }) => pick ?? []))).toEqual(new Set(Object.keys(PICKS)));
  expect(new Set(sinks.flatMap(({ check }) => check ?? []))).toEqual(new Set(Object.keys(CHECKS)));
});

test.each(Object.entries(documents()))(
  "%s is up to date; `npm run docs` rewrites it",
  (path, text) => {
    expect(readFileSync(path, "utf8")).toBe(text);
  },
);
