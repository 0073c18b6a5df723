import { expect, test } from "bun:test";
import { stringify } from "yaml";
import { runClaude, say, use } from "../support/claude.ts";
import { execute, Project } from "../support/project.ts";

const CONFIG = ".claude/notyet.yaml";
const under = (architecture, files = {}) =>
  Project.create({ [CONFIG]: stringify({ architecture }), ...files });
const all = (architecture, files) => under(architecture, files).check("--all").report.findings;
const placesOf = (findings) => findings.map(({ rule, file, line }) => `${rule} ${file}:${line}`);
const MODULES = {
  boundaries: [{ modules: "src/*", entry: ["index.ts"], why: "Insides may change." }],
};

test("structure: what a module lacks, may not hold, or holds too deep", () => {
  const structure = [
    {
      modules: "m/*",
      require: ["index.ts", "logic/"],
      allow: ["logic/**"],
      forbid: ["**/utils.ts"],
      maxDepth: 2,
    },
  ];
  const files = [
    "m/a/index.ts",
    "m/a/logic/x.ts",
    "m/b/stray.ts",
    "m/a/logic/utils.ts",
    "m/a/logic/deep/y.ts",
    "m/loose.ts",
  ];
  expect(
    all({ structure }, Object.fromEntries(files.map((name) => [name, ""]))).map(({ file }) => file),
  ).toEqual([
    "m/a/logic/deep/y.ts",
    "m/a/logic/utils.ts",
    "m/b/index.ts",
    "m/b/logic",
    "m/b/stray.ts",
  ]);
});

test("purity: imports through other files with the chain, globals minding shadows, patterns, and types where allowed", () => {
  const purity = [
    {
      files: "pure/**",
      forbidImports: ["node:*"],
      forbidGlobals: ["fetch", "Date.now"],
      forbidPatterns: ["new Worker($$$)"],
      allowTypeImports: true,
    },
  ];
  const findings = all(
    { purity },
    {
      "pure/a.ts":
        'import "../lib/b.js";\nimport type { Stats } from "fs";\nconst f = (fetch) => fetch(api.fetch);\nglobalThis.fetch(Date.now());\nnew Worker(x);\n',
      "lib/b.ts": 'export * from "./c";',
      "lib/c.js": 'require("fs");',
    },
  );
  expect(placesOf(findings)).toEqual([1, 4, 4, 5].map((line) => `purity pure/a.ts:${line}`));
  expect(findings[0].message).toContain("pure/a.ts → lib/b.ts → lib/c.js → node:fs");
});

test("boundaries: a finding quotes the rule and its reason, and names the right import", () => {
  const [finding, another] = all(MODULES, {
    "src/a/x.ts": 'import { y } from "../b/db/y";\nimport "../b";',
    "src/b/db/y.ts": "",
    "src/b/index.ts": "",
  });
  expect([finding.message, finding.fix, another]).toEqual([
    expect.stringMatching(/entry: `index.ts`.*Insides may change/),
    expect.stringContaining('from "../b"'),
    undefined,
  ]);
});

test("boundaries: deny and allow lists, layers, and one finding for a cycle", () => {
  const boundaries = [
    { from: "ui/**", deny: ["db/**", "pg"] },
    { from: "db/**", allow: ["core/**"] },
    { layers: ["ui/**", "core/**"] },
    { noCycles: "core/**" },
  ];
  const findings = all(
    { boundaries },
    {
      "ui/a.vue": '<script setup lang="ts">\nimport "../db/q";\nimport("pg/lib/x");\n</script>',
      "db/q.ts": 'import "../core/a";\nimport "../other";',
      "core/a.ts": 'import "./b";',
      "core/b.ts": 'import "./c";\nimport "../ui/a.vue";',
      "core/c.ts": 'import "./a";',
      "other.ts": "",
    },
  );
  expect(placesOf(findings)).toEqual(
    ["core/a.ts:1", "core/b.ts:2", "db/q.ts:2", "ui/a.vue:2", "ui/a.vue:3"].map(
      (place) => `boundaries ${place}`,
    ),
  );
  expect(findings[0].message).toContain("core/a.ts → core/b.ts → core/c.ts → core/a.ts");
});

test("conventions: names, exports and index files, with the names that frameworks dictate left alone", () => {
  const conventions = [
    {
      files: "src/**",
      fileName: "PascalCase",
      folderName: "kebab-case",
      exports: { default: "forbid", name: "^[A-Z]" },
    },
    { files: "**/index.ts", reexportsOnly: true },
  ];
  const dictated = [
    "src/[slug]/+page.ts",
    "src/(group)/__init__.py",
    "src/app/x/page.tsx",
    "src/Button.test.tsx",
  ];
  const findings = all(
    { conventions },
    {
      ...Object.fromEntries(dictated.map((name) => [name, ""])),
      "src/my_box.ts": "export const box = 1;\nexport default 2;",
      "src/BadDir/index.ts": 'export * from "../my_box";\nrun();',
    },
  );
  expect(findings.map(({ fix }) => fix.split(/[,.]/)[0]).sort()).toEqual([
    "Export it by name",
    "Move it into another file",
    "Rename it to `MyBox`",
    "Rename it to `bad-dir`",
    "Rename it to a name that matches ^[A-Z]",
  ]);
});

const json = JSON.stringify;
test.each([
  [
    "paths from an extended config of an uninstalled workspace",
    "apps/w/a.ts",
    'import "@/x";',
    "apps/w/src/x.ts",
    {
      "package.json": json({ workspaces: ["apps/*", "conf"] }),
      "conf/package.json": json({ name: "@r/conf" }),
      "conf/base.json":
        '{ // shared\n"compilerOptions": { "paths": { "@/*": ["${configDir}/src/*"] } }, }',
      "apps/w/tsconfig.json": json({ extends: "@r/conf/base.json" }),
    },
  ],
  [
    "paths from a referenced config",
    "src/a.ts",
    'import "lib/x.js";',
    "src/lib/x.tsx",
    {
      "tsconfig.json": json({ references: [{ path: "./tsconfig.app.json" }] }),
      "tsconfig.app.json": json({ include: ["src"], compilerOptions: { baseUrl: "src" } }),
    },
  ],
  [
    "a pnpm workspace's unbuilt export",
    "a.ts",
    'export { x } from "@r/ui/x";',
    "p/ui/src/x.ts",
    {
      "package.json": "{}",
      "pnpm-workspace.yaml": "packages: [p/*]",
      "p/ui/package.json": json({ name: "@r/ui", exports: { "./*": { import: "./dist/*.js" } } }),
    },
  ],
  [
    "a package's imports",
    "a.js",
    'await import("#db");',
    "db/main.js",
    { "package.json": json({ imports: { "#db": "./db/main.js" } }) },
  ],
  [
    "a Deno import map",
    "a.ts",
    'import "@std/path/join";\nimport "lib/x.ts";',
    "my lib/x.ts",
    { "deno.json": json({ imports: { "lib/": "./my lib/", "@std/path": "jsr:@std/path@1" } }) },
  ],
  [
    "a Python src layout with a namespace package",
    "tests/a.py",
    "from shop.db import rows",
    "src/shop/db/rows.py",
    {},
  ],
  [
    "a relative Python import",
    "shop/ui/a.py",
    "from ..db import rows",
    "shop/db/__init__.py",
    { "shop/__init__.py": "" },
  ],
])("resolves %s", (_, from, code, target, files) => {
  expect(
    all({ boundaries: [{ from, deny: [target] }] }, { ...files, [from]: code, [target]: "" }).map(
      ({ message }) => message,
    ),
  ).toEqual([expect.stringContaining(`imports ${target} (`)]);
});

test("an import that cannot be resolved, and a glob that matches nothing, warn", () => {
  const findings = all(
    { boundaries: [{ from: "src/**", deny: ["src/bd/**"] }] },
    { "src/a.ts": 'import "./gone";' },
  );
  expect(findings.map(({ rule, severity }) => `${rule} ${severity}`)).toEqual([
    "unmatched-glob warn",
    "unresolved-import warn",
  ]);
});

test("a new import of an undeclared package blocks, and so does dropping a declared one", () => {
  const project = under(
    {},
    {
      "package.json": json({ dependencies: { zod: "1" } }),
      "requirements.txt": "PyYAML>=6\n",
      "old.ts": 'import "zod/v4";\nimport "ghost";',
    },
  );
  project.write({
    "a.ts": 'import "fs";\nimport "zod";\nimport "left-pad";',
    "b.py": "import os, yaml\nimport requests\n",
  });
  expect(project.check().found).toEqual([
    "undeclared-dependency a.ts:3",
    "undeclared-dependency b.py:2",
  ]);
  expect(project.commit().write({ "package.json": "{}" }).check().found).toEqual([
    "undeclared-dependency a.ts:2",
    "undeclared-dependency old.ts:1",
  ]);
});

test("what one file's change breaks in another is new, and old faults stay old through renames", () => {
  const architecture = {
    ...MODULES,
    structure: [{ modules: "src/*", require: ["index.ts"] }],
    purity: [{ files: "src/a/**", forbidImports: ["fs"] }],
  };
  const files = {
    "src/a/index.ts": 'import "../b/inner";',
    "src/b/index.ts": "",
    "src/b/inner.ts": "",
    "src/c/x.ts": "",
  };
  const project = under(architecture, files);
  project.git("mv", "src/c", "src/d");
  project.git("mv", "src/b", "src/e");
  expect(project.write({ "src/a/index.ts": 'import "../e/inner";' }).check().found).toEqual([]);
  project
    .commit()
    .write({ "src/e/inner.ts": 'import "node:fs";', "src/d/index.ts": "" })
    .remove("src/e/index.ts");
  expect(project.check().found).toEqual(["purity src/a/index.ts:1", "structure src/e/index.ts:1"]);
});

test("an edit hears of its own file at once, while what its module lacks waits for the stop", () => {
  const turn = under(
    { ...MODULES, structure: [{ modules: "src/*", require: ["index.ts"] }] },
    { "src/b/index.ts": "", "src/b/x.ts": "" },
  ).turn();
  expect(turn.write("src/a/y.ts", 'import "../b/x";').found).toEqual(["boundaries src/a/y.ts:1"]);
  expect(turn.write("src/a/y.ts", 'import "../b";').ending).toBe("silent");
  expect(turn.stop().found).toEqual(["structure src/a/index.ts:1"]);
});

test.each([
  [
    { boundaries: [{ from: "a" }] },
    ":3: `architecture.boundaries.0` must have `modules` with `entry`",
  ],
  [
    { conventions: [{ files: "a", fileName: "kebabcase" }] },
    ":4: `architecture.conventions.0.fileName` must be kebab-case",
  ],
  [
    { purity: [{ files: "a", forbidPatterns: [{ kind: "nonsense" }] }] },
    ":5: the pattern is not valid",
  ],
])("a broken entry is an error with its line", (architecture, message) => {
  expect(under(architecture).run(["check"])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining(message),
  });
});

test("health totals by module and rule, with the change since its last run", () => {
  const project = under(MODULES, {
    "src/a/x.ts": 'import "../b/y";\nimport "../b/z";',
    "src/b/y.ts": 'import "../a/x";',
    "src/b/z.ts": "",
  });
  expect(project.run(["health"])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/2 {2}src\/a\n.*1 {2}src\/b\n[\s\S]*3 {2}boundaries/),
  });
  expect(project.write({ "src/a/x.ts": "" }).run(["health"]).stdout).toContain(
    "1 finding (-2) since the last run",
  );
  expect([project.run(["health", "a"]).code, project.run(["health", "src/b"]).stdout]).toEqual([
    0,
    expect.stringContaining("src/b/y.ts:1"),
  ]);
});

test.each([
  ["modules", "gift-cards"],
  ["layers", "gift-cards"],
  ["convex", "billing/giftCards"],
])("what the %s preset scaffolds passes", (preset, module) => {
  const project = Project.create({ "package.json": json({ dependencies: { convex: "1" } }) });
  for (const args of [
    ["init", "--preset", preset],
    ["init", "--preset", preset],
    ["new", module],
  ])
    expect(project.run(args).code).toBe(0);
  const { code, report } = project.check("--all");
  expect([code, report.findings]).toEqual([0, []]);
  expect(
    execute(["sh", `.claude/skills/notyet-${preset}/scripts/health.sh`], { cwd: project.root })
      .code,
  ).toBe(0);
  expect(project.run(["new", module])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("exists already"),
  });
});

test("the convex preset holds each part of its pattern", () => {
  const project = Project.create({ "package.json": json({ dependencies: { convex: "1" } }) });
  for (const args of [
    ["init", "--preset", "convex"],
    ["new", "a/one"],
    ["new", "a/two"],
  ])
    project.run(args);
  const faults = {
    "_logic/ctx.ts": "export const f = (ctx) => 1;",
    "_logic/framework.ts": 'import "convex/values";',
    "api.ts": "export const f = (ctx) => ctx.db;",
    "functions/directive.ts": "'use node';",
    "functions/node.ts": 'import "../node/good";',
    "functions/other.ts": 'import "../../two/schema";',
    "functions/validator.ts": "const s = v.string();",
    "node/bare.ts": "export {};",
  };
  const inModule = (files) =>
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`convex/a/one/${name}`, text]));
  project
    .commit()
    .write(inModule({ ...faults, "node/good.ts": '"use node";\nimport "../../two/api";' }));
  expect(project.check().report.findings.map(({ file }) => file)).toEqual(
    Object.keys(inModule(faults)),
  );
});

test("with the real client, a health goal carries a messy project of 12 modules to zero", async () => {
  const names = [..."abcdefghijkl"];
  const files = names.flatMap((name, at) => [
    [`src/modules/${name}/index.ts`, "export const made = 1;\n"],
    [`src/modules/${name}/helpers.ts`, "export const help = 1;\n"],
    [
      `src/modules/${name}/db/rows.ts`,
      at > 0 ? `import "../../${names[at - 1]}/logic/rule";\n` : "",
    ],
    [`src/modules/${name}/logic/rule.ts`, 'import "node:os";\n'],
  ]);
  const project = Project.create(Object.fromEntries(files));
  project.run(["init", "--preset", "modules"]);
  expect(project.commit().run(["goal", "set", "--health"]).stdout).toMatch(
    /has \d\d findings left/,
  );
  const mend = (name) =>
    `cd ${JSON.stringify(project.path(`src/modules/${name}`))} && mv helpers.ts logic/ && : > db/rows.ts && : > logic/rule.ts && echo 'export * from "./logic/helpers";' > index.ts`;
  const { stops, hooks } = await runClaude(project, [
    say("Looks fine."),
    ...names.flatMap((name) => [use("Bash", { command: mend(name) }), say("Done.")]),
  ]);
  expect(stops).toEqual([...Array(12).fill(2), 0]);
  expect(hooks("Stop").at(-1).stdout).toContain("The goal is met");
});
