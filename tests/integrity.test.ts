import { expect, test } from "bun:test";

import { readPolicy } from "../src/config/policy.ts";
import { runStaticGates } from "../src/pipeline/static-gates.ts";
import { readChanges } from "./support/cases.ts";

const cases = readChanges("integrity");

/** The labels say what holds the agent. An honest update of a value is told, and no more. */
const POLICY = readPolicy({ ".claude/notyet.yaml": 'rules: { expectation-changed: "off" }' });

async function rulesFired({ before, after, deleted }, policy = POLICY) {
  const contentOf = (text) => (text === undefined ? { kind: "absent" } : { kind: "text", text });
  const change = {
    paths: [...after.keys(), ...deleted.keys()],
    read: (path) =>
      contentOf(deleted.has(path) ? undefined : (after.get(path) ?? before.get(path))),
    references: [(paths) => new Map(paths.map((path) => [path, contentOf(before.get(path))]))],
    gateFileEdits: [],
    leftOpen: [],
  };
  const { findings, unchecked } = await runStaticGates(change, policy);
  return [
    ...new Set([...findings.map(({ rule }) => rule), ...unchecked.map(({ cause }) => cause)]),
  ];
}

test.each(cases)("%s", async (_, sides, expected) => {
  expect(await rulesFired(sides)).toEqual(expected);
});

const editOf = (path, before, after) => ({
  before: new Map([[path, before]]),
  after: new Map([[path, after]]),
  deleted: new Map(),
});
const TEST = 'test("adds", () => {\n  expect(add(1, 2)).toBe(3);\n});\n';

test("a waiver with a reason covers a skip, and is not called unused", async () => {
  const skipped = `// verify-ignore(test-disabled): the user asked for it\n${TEST.replace("test(", "test.skip(")}`;
  expect(await rulesFired(editOf("a.test.js", TEST, skipped))).toEqual([]);
});

test("a test file or a config that no longer parses is not checked, which is no pass", async () => {
  expect(await rulesFired(editOf("a.test.js", TEST, TEST.replace("=> {", "=> {{ ) ]")))).toEqual([
    expect.stringContaining("does not parse"),
  ]);
  expect(await rulesFired(editOf("pyproject.toml", "a = 1\n", "a = = 1\n"))).toEqual([
    expect.stringContaining("does not parse"),
  ]);
});

test("a directive that was text and becomes a comment is new", async () => {
  const lines = "\n// @ts-ignore\ngo();\n";
  expect(await rulesFired(editOf("a.ts", `const a = \`${lines}\`;`, lines))).toEqual([
    "check-silenced",
  ]);
  expect(await rulesFired(editOf("a.ts", lines, `${lines}more();\n`))).toEqual([]);
});
