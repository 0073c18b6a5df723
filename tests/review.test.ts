import { expect, test } from "bun:test";
import { chmodSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { readRules } from "../build/rule-files.ts";
import { writeFix } from "../src/cli/fix.ts";
import { readPolicy } from "../src/config/policy.ts";
import { selectionFor } from "../src/gates/review/selection.ts";
import { inSavedForm, planFixes } from "../src/pipeline/fixes.ts";
import { runStaticGates } from "../src/pipeline/static-gates.ts";
import { contentOfBytes } from "../src/system/storage/files.ts";
import { Project } from "./support/project.ts";
import { CHECKOUT } from "./support/scratch.ts";

const changeOf = (path, saved) => ({
  paths: [path],
  read: () => contentOfBytes(Buffer.from(saved)),
  references: [],
  gateFileEdits: [],
  leftOpen: [],
});

/** A case is "=== rule [effort] | file" or "=== none | file", and then the file. */
const cases = readFileSync(join(CHECKOUT, "tests/cases/review.cases"), "utf8")
  .split(/^=== /m)
  .slice(1)
  .map((block) => /^(\S+) (?:(\w+) )?\| (.*)\n([\s\S]*)/.exec(block).slice(1));

test.each(cases)("%s, at effort %p, in %s", async (rule, effort, file, text) => {
  const found = async (level) =>
    (
      await runStaticGates(changeOf(file, text), readPolicy({}), {
        gates: [],
        review: selectionFor(level, ["bugs", "simplify", "security"]),
      })
    ).findings;
  expect(
    (await found(effort ?? "medium")).map(({ rule: id, isUncertain }) => [id, !!isUncertain]),
  ).toEqual(rule === "none" ? [] : [[rule, !!effort]]);
  if (effort) expect(await found("medium")).toEqual([]);
});

test("every review rule has a case, here or among those that take a repository", () => {
  const ids = readRules()
    .filter(({ gate }) => gate === "review")
    .map(({ id }) => id);
  expect(ids.filter((id) => !cases.some(([rule]) => rule === id))).toEqual([
    "duplicate-code",
    "unused-file",
  ]);
});

/** Each piece with what --fix must make of it. */
const PIECES = {
  "a.ts": [
    ['import gone# from "./x";\n', ""],
    [
      'import { a#, gone#, b# } from "./x";\nuse(a#, b#);\n',
      'import { a#, b# } from "./x";\nuse(a#, b#);\n',
    ],
    ['import a#, { gone#, lost# } from "./x";\nuse(a#);\n', 'import a# from "./x";\nuse(a#);\n'],
    [
      'import {\n  a#,\n  gone#,\n} from "./x";\nuse(a#);\n',
      'import {\n  a#,\n} from "./x";\nuse(a#);\n',
    ],
    ["function f#() {\n  debugger;\n  go();\n}\n", "function f#() {\n  go();\n}\n"],
    ["if (ready) debugger;\ngo();\n", "go();\n"],
    ["go()\ndebugger\n;[1].map(go);\n", "go()\n;[1].map(go);\n"],
    ["out.innerHTML = `Héllo 😀 ${user.name}`;\n", "out.textContent = `Héllo 😀 ${user.name}`;\n"],
    [
      'out.innerHTML = "a &amp; b"; // debugger\nout.innerHTML = page;\n',
      'out.innerHTML = "a &amp; b"; // debugger\nout.innerHTML = page;\n',
    ],
  ],
  "a.py": [
    ["import gone#\n", ""],
    ["from x import a#, gone#\nuse(a#)\n", "from x import a#\nuse(a#)\n"],
    ["def f#():\n    breakpoint()\n", "def f#():\n    pass\n"],
    ["def f#():\n    import pdb; pdb.set_trace()\n", "def f#():\n    pass\n"],
    ["def f#():\n    import pdb; pdb.set_trace()\n    go()\n", "def f#():\n    go()\n"],
    ["def f#():\n    breakpoint()\n    go('é')\n", "def f#():\n    go('é')\n"],
  ],
};

async function fixed(path, saved) {
  const [fix] = await planFixes(changeOf(path, saved), readPolicy({}));
  expect(fix?.refusal).toBeUndefined();
  return fix ? inSavedForm(saved, fix) : saved;
}

test.each(Object.keys(PIECES))(
  "--fix makes just the safe edits to %s, keeps its BOM and line ends, and is done after one run",
  (path) =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.constantFrom(...PIECES[path]), { maxLength: 6 }),
        fc.constantFrom("\n", "\r\n"),
        fc.constantFrom("", "\uFEFF"),
        async (pieces, eol, bom) => {
          const saved = (side) =>
            bom +
            pieces
              .map((piece, at) => piece[side]?.replaceAll("#", at))
              .join("")
              .replaceAll("\n", eol);
          const once = await fixed(path, saved(0));
          if (pieces.every((piece) => piece.length === 2)) expect(once).toBe(saved(1));
          expect([
            once.includes("go()[1]"),
            /go\(\)\s*\[1\]/.test(once),
            await fixed(path, once),
          ]).toEqual([false, false, once]);
        },
      ),
      { seed: 1, numRuns: 60 },
    ),
);

test("a fix keeps the file's mode, and skips a file that changed meanwhile or is not UTF-8", async () => {
  const project = Project.create(null).write({ "a.js": "debugger;\ngo();\n" });
  const [fix] = await planFixes(changeOf("a.js", project.read("a.js")), readPolicy({}));
  chmodSync(project.path("a.js"), 0o775);
  expect([
    writeFix(project, fix),
    project.read("a.js"),
    statSync(project.path("a.js")).mode & 0o777,
  ]).toEqual([undefined, "go();\n", 0o775]);
  expect([writeFix(project.write({ "a.js": "newer" }), fix), project.read("a.js")]).toEqual([
    "it has changed since it was read",
    "newer",
  ]);
  expect(
    writeFix(project.write({ "a.js": Buffer.from(`\uFEFF${fix.before}`, "utf16le") }), fix),
  ).toBe("it is not saved as UTF-8");
});

test.each([
  'import escapeHtml from "escape-html";\nconst name = escapeHtml(user.name);\nel.innerHTML = `Hello, ${name}!`;\n',
  "const name = `<b>${user.name}</b>`;\nel.innerHTML = `Hello, ${name}!`;\n",
  "let name = user.name;\nif (user.url) name = renderLink(user);\nel.innerHTML = `Hello, ${name}!`;\n",
  'const props = {};\nprops.innerHTML = "hi";\n',
])("--fix leaves what may be markup: %j", async (code) => {
  expect(await fixed("a.js", code)).toBe(code);
});

test.each([
  ["a.ts", 'import { A } from "./t";\ndeclare global {}\n', "export {};\ndeclare global {}\n"],
  [
    "a.py",
    "from x import (\n    a,  # first\n    b,\n)\nuse(b)\n",
    "from x import (\n    b,\n)\nuse(b)\n",
  ],
])("--fix leaves %s whole when it takes an import out", async (path, before, after) => {
  expect(await fixed(path, before)).toBe(after);
});

test("a fixture that a test file imports is in use", () => {
  const project = Project.create({
    "fx.py": "import pytest\n\n\n@pytest.fixture(autouse=True)\ndef set_env():\n    pass\n",
  });
  project
    .write({
      "test_a.py": "from fx import set_env, other\n\n\ndef test_a():\n    assert go() == 1\n",
    })
    .run(["review", "--fix"]);
  expect(project.read("test_a.py")).toStartWith("from fx import set_env\n");
});
