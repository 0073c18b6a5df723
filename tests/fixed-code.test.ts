import { expect, test } from "bun:test";
import { Project } from "./support/project.ts";

/** Each file before and after --fix. With no second text, it has no fix that is safe. */
const CASES = {
  js: [
    ["a();\nif (x) debugger;\nb();\n", "a();\nb();\n"],
    ["if (x) {\n  debugger;\n  debugger; // look\n}\nb();\n", "b();\n"],
    ["if (xs.includes(x) && y > 1)\n  debugger;\nb();\n", "b();\n"],
    ["if (save(x) > 1) debugger;\n", "save(x);\n"],
    ["if (x && save(x)) debugger;\n"],
    ["if (x) a();\nelse debugger;\nb();\n", "if (x) a();\nb();\n"],
    ["if (x) {\n  a();\n} else if (y) {\n  debugger;\n}\n", "if (x) {\n  a();\n}\n"],
    ["if (x) debugger;\nelse a();\n", "if (!x) a();\n"],
    ["if (x === 1) {\n  debugger;\n} else {\n  a();\n}\n", "if (x !== 1) {\n  a();\n}\n"],
    ["if (x < 1) debugger;\nelse if (y || z) a();\n", "if (!(x < 1) && (y || z)) a();\n"],
    ["if (x) debugger;\nelse debugger;\na();\n", "a();\n"],
    ["if (x) if (y) a(); else debugger; else b();\n"],
    ["if (x) {\n  // later\n  debugger;\n}\n", "if (x) {\n  // later\n}\n"],
    ["for (const x of xs) debugger;\nfor (let i = 0; i < 3; i++) { debugger; }\na();\n", "a();\n"],
    [
      "while (next()) debugger;\ndo debugger; while (next());\n",
      "while (next()) {}\ndo {} while (next());\n",
    ],
    ["here: debugger;\n{\n  debugger;\n}\na();\n", "a();\n"],
    [
      "on(() => { debugger; });\non(function () {\n  debugger;\n});\n",
      "on(() => {});\non(function () {});\n",
    ],
    [
      "on(() => { debugger; a(); });\non(() => { a(); debugger });\n",
      "on(() => { a(); });\non(() => { a(); });\n",
    ],
    [
      "try {\n  a();\n} catch {\n  b();\n} finally {\n  debugger;\n}\n",
      "try {\n  a();\n} catch {\n  b();\n}\n",
    ],
    [
      "switch (x) {\n  case 1:\n    debugger;\n    break;\n  default: debugger; a();\n}\n",
      "switch (x) {\n  case 1:\n    break;\n  default: a();\n}\n",
    ],
    ["a();\n\ndebugger;\ndebugger;\n\nb();\n\ndebugger;\n", "a();\n\nb();\n"],
    ["on(() => {\n  debugger;\n\n  a();\n\n  debugger;\n});\n", "on(() => {\n  a();\n});\n"],
    ["a(); debugger;\ndebugger; b(); // why\n", "a();\nb(); // why\n"],
    ["a()\ndebugger;\n[1].map(a)\n", "a()\n;[1].map(a)\n"],
    ["a()\nif (x) debugger\n;[1].map(a)\n", "a()\n;[1].map(a)\n"],
    ["if (y) a()\nelse debugger\n;[1].map(a)\n", "if (y) a()\n;[1].map(a)\n"],
    ["if (y) a()\nelse { debugger }\n[1].map(a)\n", "if (y) a();\n[1].map(a)\n"],
    ["if (y) a()\nelse debugger; b()\n", "if (y) a(); b()\n"],
    ["if (f()) debugger\n;[1].map(a)\n", "f()\n;[1].map(a)\n"],
    ["if (f()) { debugger }\n[1].map(a)\n", "f();\n[1].map(a)\n"],
    ["while (f()) debugger\n;[1].map(a)\n", "while (f()) {}\n;[1].map(a)\n"],
    ["if (x) debugger; // look\nelse a();\n", "if (!x) a();\n"],
    ["if (/a/.test(x) || user.isAdmin()) debugger;\na();\n", "a();\n"],
    ["// eslint-disable-next-line no-debugger\ndebugger;\n"],
    ['import gone from "./x";\nimport lost from "./y"; // old\n\na();\n', "a();\n"],
    ['import a, {\n  gone,\n  lost,\n} from "./x";\na();\n', 'import a from "./x";\na();\n'],
    ['import gone, { a, lost, more } from "./x";\na();\n', 'import { a } from "./x";\na();\n'],
    [
      'import {\n  a,\n  gone,\n  lost // old\n} from "./x";\na();\n',
      'import {\n  a\n} from "./x";\na();\n',
    ],
    [
      'import {\n  a, gone,\n  lost, b,\n} from "./x";\na(b);\n',
      'import {\n  a,\n  b,\n} from "./x";\na(b);\n',
    ],
    ['import { gone,\n         a } from "./x";\na();\n', 'import { a } from "./x";\na();\n'],
    [
      "if (x) trace(1);\ntrace(2);\non(() => trace(3));\nall([a, trace(4), b]);\n",
      "on(() => {});\nall([a, b]);\n",
    ],
  ],
  ts: [
    ['// @ts-expect-error untyped\nimport gone from "./x";\na();\n', "a();\n"],
    [
      'import a from "./x";\nimport gone from "./y";\n\nawait a();\n',
      'import a from "./x";\n\nawait a();\n',
    ],
  ],
  vue: [
    [
      '<script setup>\nimport gone from "./x";\n\nif (x) debugger;\na();\n</script>\n',
      "<script setup>\na();\n</script>\n",
    ],
  ],
  py: [
    ["a()\nif x:\n    breakpoint()\nb()\n", "a()\nb()\n"],
    ["def f(x):\n    if x: breakpoint()\n\n\nf(1)\n", "def f(x):\n    pass\n\n\nf(1)\n"],
    ["if save(x):\n    breakpoint()\n", "save(x)\n"],
    ["if x and save(x):\n    breakpoint()\n", "if x and save(x):\n    pass\n"],
    [
      "if x:\n    a()\nelif y:\n    breakpoint()\nelse:\n    breakpoint()\nb()\n",
      "if x:\n    a()\nb()\n",
    ],
    [
      "if x:\n    a()\nelif y:\n    breakpoint()\nelse:\n    b()\n",
      "if x:\n    a()\nelif y:\n    pass\nelse:\n    b()\n",
    ],
    ["if x is None:\n    breakpoint()\nelse:\n    a()\n", "if x is not None:\n    a()\n"],
    ["for x in xs:\n    breakpoint()\na()\n", "a()\n"],
    ["for x in xs:\n    breakpoint()\na(x)\n", "for x in xs:\n    pass\na(x)\n"],
    ["try:\n    a()\nfinally:\n    breakpoint()\n", "try:\n    a()\nfinally:\n    pass\n"],
    ["a(); breakpoint()\nbreakpoint(); b()\n", "a()\nb()\n"],
    ["def f():\n    import pdb\n\n    pdb.set_trace()  # look\n\n    a()\n", "def f():\n    a()\n"],
    [
      "def f():\n    import pdb; pdb.set_trace()\n    pdb.pm()\n",
      "def f():\n    import pdb\n    pdb.pm()\n",
    ],
    [
      "def f():\n    breakpoint()\n    # later\n    breakpoint()\n",
      "def f():\n    # later\n    pass\n",
    ],
    ["import a\n\nimport gone\n\n\ndef f():\n    a()\n", "import a\n\n\ndef f():\n    a()\n"],
    ["import gone; import a; import lost\na()\n", "import a\na()\n"],
    [
      "from x import (gone, a, lost,)\nfrom y import b, \\\n    more\na(b)\n",
      "from x import (a,)\nfrom y import b\na(b)\n",
    ],
    ["from x import gone, \\\n    a\na()\n", "from x import a\na()\n"],
  ],
  java: [
    [
      "package p;\n\nimport a.Gone;\nimport a.Lost; // old\n\nclass A {}\n",
      "package p;\n\nclass A {}\n",
    ],
    [
      "import a.Gone; import a.B;\n\nclass A extends B {}\n",
      "import a.B;\n\nclass A extends B {}\n",
    ],
  ],
};

const RULE = 'id: trace\nlanguage: js\nseverity: error\nrule: { pattern: "trace($A)" }\nfix: ""\n';

test.each([
  ["LF", (text) => text],
  ["CRLF and a BOM", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
])("--fix leaves what a person would have written, with %s", (_, saved) => {
  const files = Object.entries(CASES).flatMap(([ending, cases]) =>
    cases.map(([before, after = before], at) => ({ name: `f${at}.${ending}`, before, after })),
  );
  const textsOf = (text) => Object.fromEntries(files.map((file) => [file.name, text(file)]));
  const project = Project.create({
    ".claude/notyet.yaml": "ruleDirs: [rules]",
    "rules/r.yml": RULE,
  });
  project.write(textsOf(({ before }) => saved(before)));
  expect(project.run(["review", "--fix"]).stdout).not.toContain("not fixed");
  expect(textsOf(({ name }) => project.read(name))).toEqual(textsOf(({ after }) => saved(after)));
  expect(project.run(["review", "--fix"]).stdout).not.toMatch(/^fixed/m);
});
