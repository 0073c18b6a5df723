import { expect, test } from "bun:test";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { BUILDS, PORTABLE } from "../support/builds.ts";
import { FAULT, Project } from "../support/project.ts";
import { scratchFolder } from "../support/scratch.ts";

const RULES = `id: no-print
language: Go
severity: error
message: prints $A
rule: { pattern: { context: "func f() { fmt.Println($A) }", selector: call_expression } }
fix: log.Print($A)
---
id: no-trace
language: Java
severity: error
message: prints $E
rule: { pattern: $E.printStackTrace() }
`;

test.each(["binary", "node"])("%s: own rules hold Go and Java, and mend them", (name) => {
  const files = { ".claude/notyet.yaml": "ruleDirs: [rules]\n", "rules/own.yml": RULES };
  const project = Project.create(files, { build: BUILDS[name] });
  const turn = project.turn();
  project.write({
    "a.go": 'package a\n\nfunc A() {\n\tfmt.Println("é", 1)\n\tfmt.Println(total)\n}\n',
    "A.java": "class A {\n  void f(Exception error) { error.printStackTrace(); }\n}\n",
    "a.js": "fmt.Println(total); error.printStackTrace();\n",
  });
  const { found, json } = turn.stop();
  expect(found).toEqual(["no-trace A.java:2", "no-print a.go:5"]);
  expect(json.reason).toMatch(/prints error[\s\S]*prints total/);
  expect(project.check("--fix").found).toEqual(["no-trace A.java:2"]);
  expect(project.read("a.go")).toContain("\tlog.Print(total)\n");
});

const ARCHITECTURE = `architecture:
  purity: [{ files: "*.*", forbidImports: [fs], forbidPatterns: ["alert($$$)"] }]
`;
const GRAMMAR_WATCH = `const { appendFileSync } = require("node:fs");
const zlib = require("node:zlib");
const { gunzipSync } = zlib;
zlib.gunzipSync = (...args) => {
  const bytes = gunzipSync(...args);
  appendFileSync(process.env.UNPACKED, (/tree_sitter_(go|java|javascript)\\b/.exec(bytes.toString("latin1"))?.[1] ?? "") + " ");
  return bytes;
};
require("node:module").syncBuiltinESMExports();
`;

test("portable: a stop unpacks only the grammars of the change", () => {
  const folder = new Project(scratchFolder()).write({ "watch.cjs": GRAMMAR_WATCH, unpacked: "" });
  const env = {
    NODE_OPTIONS: `--require ${folder.path("watch.cjs")}`,
    UNPACKED: folder.path("unpacked"),
  };
  const build = { ...BUILDS.node, env };
  const project = Project.create({ ".claude/notyet.yaml": ARCHITECTURE }, { build });
  const unpacked = () => [...new Set(folder.read("unpacked").match(/\w+/g))];
  const turn = project.turn();
  project.write({ "a.js": FAULT });
  expect(turn.stop().ending).toBe("blocked");
  expect(unpacked()).toEqual(["javascript"]);
  project.write({ "a.go": "package a\n" });
  turn.stop();
  expect(unpacked()).toEqual(["javascript", "go"]);
});

test.skipIf(process.platform !== "linux")("binary: a JavaScript stop maps no added grammar", () => {
  const maps = join(scratchFolder(), "maps");
  // A command runs below notyet, after the static gates have loaded all that they need.
  const run =
    `p=$$; while [ "$p" -gt 1 ] && [ "$p" != ${process.pid} ]; do cat /proc/$p/maps >> ${maps}; ` +
    "p=$(sed -n 's/^PPid:.//p' /proc/$p/status); done";
  const config = `${ARCHITECTURE}commands: { maps: ${JSON.stringify(run)} }\n`;
  const project = Project.create({ ".claude/notyet.yaml": config }, { build: BUILDS.binary });
  const turn = project.turn();
  project.write({ "a.js": "export const a = 1;\n" });
  turn.stop();
  expect(readFileSync(maps, "utf8")).not.toContain("notyet-grammar-");
  project.write({ "a.go": "package a\n" });
  turn.stop();
  expect(readFileSync(maps, "utf8")).toMatch(/notyet-grammar-\w+\/go\.so/);
});

test("the portable build, which is committed, stays under 10 MB", () => {
  expect(statSync(PORTABLE).size).toBeLessThan(10_000_000);
});
