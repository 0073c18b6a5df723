import { expect, test } from "bun:test";
import { mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { execute, Project } from "../support/project.ts";
import { CHECKOUT } from "../support/scratch.ts";

const TSC = join(CHECKOUT, "node_modules/.bin/tsc");
const BUNDLER = { module: "esnext", moduleResolution: "bundler" };
const NODE = { module: "nodenext" };
const options = (more, rest = {}) => ({ compilerOptions: { ...BUNDLER, ...more }, ...rest });
const importing = (...specifiers) => specifiers.map((one) => `import "${one}";\n`).join("");
const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, "export {};\n"]));
const alias = (folder) => ({ paths: { "lib/*": [`./${folder}/*`] } });
const TWO_TARGETS = { ...empty("right/a.ts", "wrong/a.ts"), "src/main.ts": importing("lib/a") };
const referring = (...paths) => ({ files: [], references: paths.map((path) => ({ path })) });
const DUAL = { "#x": { require: "./c.cjs", import: "./m.mjs" } };

/** Files, and under `tsc` the config that lists the importers, each of which is named `main`. */
const CASES = {
  "a reference with files": {
    ...TWO_TARGETS,
    "tsconfig.json": options(alias("right"), { references: [{ path: "./tsconfig.node.json" }] }),
    "tsconfig.node.json": options(alias("wrong"), { files: ["vite.config.ts"] }),
    ...empty("vite.config.ts"),
  },
  "references of references, with inherited lists": {
    ...TWO_TARGETS,
    tsc: "app.json",
    "tsconfig.json": referring("./tests.json", "./shallow.json", "./tools.json", "./group.json"),
    "tests.json": options(alias("wrong"), { include: ["src"], exclude: ["src/main.ts"] }),
    "shallow.json": options(alias("wrong"), { include: ["*"] }),
    "tools.json": options(alias("wrong"), { extends: "./tools/base" }),
    "tools/base.json": { include: ["."] },
    "group.json": referring("./app.json", "."),
    "app.json": options(alias("right"), { include: ["src/**/*.ts"] }),
  },
  "a nearer config that does not list the file": {
    ...TWO_TARGETS,
    "tsconfig.json": options(alias("right")),
    "src/tsconfig.json": options(alias("../wrong"), { include: ["e2e"] }),
  },
  "configDir, and an alias with a built-in's name": {
    "shared/base.json": options({
      paths: { "lib/*": ["${configDir}/right/*"], constants: ["${configDir}/right/b.ts"] },
    }),
    "tsconfig.json": { extends: ["./shared/base.json"] },
    ...empty("right/a.ts", "right/b.ts", "shared/right/a.ts"),
    "main.ts": importing("lib/a", "constants"),
  },
  rootDirs: {
    "shared/base.json": options({ rootDirs: ["../src", "../made/views"] }),
    "tsconfig.json": { extends: "./shared/base.json" },
    ...empty(
      "made/views/page/a.ts",
      "made/views/b/index.ts",
      "src/page/c.ts",
      "made/views/page/c.ts",
    ),
    "src/page/main.ts": importing("./a", "../b", "./c.js"),
  },
  moduleSuffixes: {
    "tsconfig.json": options({ moduleSuffixes: [".ios", ".native", ""], ...alias("right") }),
    ...empty("a.ts", "a.native.ts", "b.ios.ts", "c/index.ios.ts", "right/d.native.ts", "e.ts"),
    "main.ts": importing("./a", "./b.js", "./c", "lib/d", "./e"),
  },
  "endings and folders": {
    "tsconfig.json": options({ allowJs: true, allowArbitraryExtensions: true }),
    ...empty("a.js", "a.ts", "b.ts", "b/index.ts", "c.d.mts", "d.d.css.ts", "e/types.d.ts"),
    ...empty("src.ts", "src/index.ts"),
    "e/package.json": { types: "types.d.ts" },
    "src/main.ts": importing("../a.js", "../b/", "../c.mjs", "../d.css", "../e", "."),
  },
  "customConditions, and those that a bundler lacks": {
    "tsconfig.json": options({ customConditions: ["@shop/source"] }),
    "package.json": {
      workspaces: ["packages/*"],
      imports: {
        "#a": { "@shop/source": "./a.ts", default: "./wrong.ts" },
        "#b": { node: "./wrong.ts", development: "./wrong.ts", default: "./b.ts" },
        "#ui": "ui/other",
      },
    },
    "packages/ui/package.json": {
      name: "ui",
      exports: { ".": { "@shop/source": "./code/ui.ts", default: "./x.js" }, "./*": "./code/*.ts" },
    },
    ...empty("a.ts", "b.ts", "wrong.ts", "packages/ui/code/ui.ts", "packages/ui/code/other.ts"),
    links: { ui: "packages/ui" },
    "main.ts": importing("#a", "#b", "ui", "#ui"),
  },
  "require and import in a CommonJS package": {
    "tsconfig.json": { compilerOptions: { ...NODE, allowJs: true } },
    "package.json": { imports: DUAL },
    ...empty("c.cts", "m.mts"),
    "a/main.ts": importing("#x"),
    "b/main.mts": importing("#x"),
    "c/main.ts": 'import("#x");\n',
    "d/main.js": 'require("#x");\n',
    "e/main.mts": 'import x = require("#x");\n',
    "f/main.ts": 'import type {} from "#x" with { "resolution-mode": "import" };\n',
  },
  "a package's own name, its outDir, and a linked package": {
    "tsconfig.json": { compilerOptions: { ...NODE, outDir: "made", rootDir: "code" } },
    "package.json": {
      name: "shop",
      type: "module",
      exports: { "./a": "./made/a.js" },
      imports: { "#*": "./made/*.js" },
      dependencies: { kit: "file:./kit" },
    },
    "kit/package.json": { name: "kit", types: "kit.d.ts" },
    links: { kit: "kit" },
    ...empty("code/a.ts", "code/b.ts", "kit/kit.d.ts"),
    "code/main.ts": importing("shop/a", "#b", "kit"),
  },
};

function projectOf(files, boundary) {
  const all = {
    ".gitignore": "node_modules\n",
    "package.json": {},
    ".claude/notyet.yaml": { architecture: { boundaries: [boundary] } },
    ...files,
  };
  const asText = (content) => (typeof content === "string" ? content : JSON.stringify(content));
  return Project.create(
    Object.fromEntries(Object.entries(all).map(([path, content]) => [path, asText(content)])),
  );
}

test.each(Object.keys(CASES))("imports lead where tsc says: %s", (name) => {
  const { tsc = "tsconfig.json", links = {}, ...files } = CASES[name];
  const project = projectOf(files, { from: "**/main.*", deny: ["**"] });
  for (const [link, folder] of Object.entries(links)) {
    mkdirSync(dirname(project.path(`node_modules/${link}`)), { recursive: true });
    symlinkSync(project.path(folder), project.path(`node_modules/${link}`));
  }
  const { stdout } = execute([TSC, "-p", tsc, "--traceResolution", "--listFilesOnly"], {
    cwd: project.root,
  });
  const inProject = (path) => relative(realpathSync(project.root), path);
  const answers = stdout.matchAll(
    /^=+ Resolving module '.*' from '(.*)'[\s\S]*?^=+ Module name '.*?' was (?:.*? to '(.*?)')?/gm,
  );
  const expected = [...answers]
    .filter(([, from]) => from.includes("/main."))
    .map(([, from, to]) => `${inProject(from)} ${to && inProject(to)}`);
  const found = project
    .check("--all")
    .report.findings.map(
      ({ file, message }) => `${file} ${/^imports (\S+) \(/.exec(message)?.[1] ?? message}`,
    );
  expect(expected).not.toEqual([]);
  expect(found.sort()).toEqual(expected.sort());
});

test.each([true, false])("an import is of types if tsc drops it; verbatim: %p", (isVerbatim) => {
  const statements = [
    'import { type Q } from "../db";',
    'import type { Q } from "../db";',
    'import type Q from "../db";',
    'import type * as Q from "../db";',
    'export { type Q } from "../db";',
    'export type { Q } from "../db";',
    'import types from "../db"; types();',
    'import type from "../db"; type();',
    'import { type as q } from "../db"; q();',
  ];
  const files = Object.fromEntries(statements.map((text, at) => [`ui/${at}.ts`, `${text}\n`]));
  const project = projectOf(
    {
      ...files,
      "base.json": options({ verbatimModuleSyntax: isVerbatim }),
      "tsconfig.json": { extends: "./base.json" },
      "db.ts": "export type Q = 1;\nexport const type = () => 1;\nexport default class D {}\n",
    },
    { from: "ui/**", deny: ["db.ts"], allowTypeImports: true },
  );
  const { findings } = project.check("--all").report;
  execute([TSC, "-p", ".", "--noCheck"], { cwd: project.root });
  const kept = Object.keys(files).filter((path) =>
    project.read(path.replace(".ts", ".js")).includes("../db"),
  );
  expect([findings.map(({ file }) => file), kept.length]).toEqual([kept, isVerbatim ? 5 : 3]);
});

test("a config with values of the wrong kind hides no breach", () => {
  const compilerOptions = { paths: { "a/*/*": ["*/*"], b: 1 }, rootDirs: 1, moduleSuffixes: [1] };
  const project = projectOf(
    {
      "tsconfig.json": { extends: 1, references: [null, {}], include: {}, compilerOptions },
      "package.json": { dependencies: { react: "19" } },
      "ui/a.ts": importing("react", "../db"),
      ...empty("db.ts"),
    },
    { from: "ui/**", deny: ["db.ts"] },
  );
  expect(project.check("--all").found).toEqual(["boundaries ui/a.ts:2"]);
});
