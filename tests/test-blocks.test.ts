import { expect, test } from "bun:test";
import { blocksOf } from "../src/gates/integrity/test-blocks.ts";

const AFTER = { py: "def test_last():\n    assert last()\n", js: 'test("last", () => last());\n' };

test.each([
  [
    "a table of several lines",
    "py",
    '@pytest.mark.parametrize(\n    "n",\n    [\n        1,\n    ],\n)\ndef test_first(n):\n    assert n\n',
  ],
  [
    "a string whose lines start at the margin",
    "py",
    'def test_first():\n    code = """\ndef test_quoted():\n    pass\n"""\n    assert run(code)\n',
  ],
  ["an open bracket in a string", "py", 'def test_first():\n    assert run("(")  # [\n'],
  [
    "a template whose lines start at the margin",
    "js",
    'test("first", () => {\n  run(`\ntest("quoted", () => {});\n`);\n});\n',
  ],
])("a test with %s is one block", (_, language, first) => {
  const text = first + AFTER[language];
  const { tests, frame } = blocksOf(`a.${language}`, text, text);
  expect(tests.map(({ start, end }) => text.slice(start, end))).toEqual([first, AFTER[language]]);
  expect(frame).toBe("");
});

test("what is no test is the frame, unless nothing in the other version names it", () => {
  const helper = "def total():\n    return 1\n";
  const text = `import os\nLIMIT = 3\n${helper}${AFTER.py}`;
  expect(blocksOf("a.py", text, text).frame).toBe(`LIMIT = 3\n${helper}`);
  expect(blocksOf("a.py", text, AFTER.py).frame).toBe("LIMIT = 3\n");
});
