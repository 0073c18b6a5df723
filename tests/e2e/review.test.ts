import { expect, test } from "bun:test";
import { chmodSync, readFileSync } from "node:fs";
import schema from "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json";
import Ajv from "ajv-draft-04";
import { anthropicKey } from "../support/fake-keys.ts";
import { FAULT, Project } from "../support/project.ts";
import { scratchFolder } from "../support/scratch.ts";

const review = (project, ...args) =>
  JSON.parse(project.run(["review", "--format", "json", ...args]).stdout).findings.map(
    ({ rule, file, line }) => `${rule} ${file}:${line}`,
  );

test("review reports what the change left unused, and nothing old", () => {
  const project = Project.create({
    "main.js":
      'import { old } from "./x.js";\nimport { pad, trim } from "./text.js";\nimport { day } from "./dates.js";\nshow(pad(day()), trim());\n',
    "text.js": "export function pad() {}\nexport function trim() {}\n",
    "dates.js": "export function day() {}\n",
  });
  project.write({
    "main.js": 'import { old } from "./x.js";\nimport { trim } from "./text.js";\nshow();\n',
  });
  expect(review(project)).toEqual([
    "unused-file dates.js:1",
    "unused-import main.js:2",
    "unused-function text.js:1",
  ]);
  expect([
    project.run(["review"]).code,
    project.run(["review", "--strict"]).code,
    review(project, "--focus", "bugs"),
  ]).toEqual([0, 1, []]);
});

test.each([
  ["from app.models import (\n    User,\n    db,\n)\nprint(User, db)\n", "from .store import db\n"],
  ["from app.models import *\n", "from .store import db\n"],
  ['patch("app.models.db")\n', "from .store import db\n"],
  ["from app.models import User\nfrom app.store import db\nprint(User, db)\n", ""],
])(
  "--fix keeps a Python import only when another module takes it from there: %j",
  (other, kept) => {
    const project = Project.create({ "main.py": other });
    project
      .write({ "app/models.py": "from .store import db\nUser = 1\n" })
      .run(["review", "--fix"]);
    expect(project.read("app/models.py")).toBe(`${kept}User = 1\n`);
  },
);

test("a new copy of a block names its twin, and a moved block is no copy", () => {
  const block = (name) =>
    `export function ${name}(${name}Id) {\n${[..."abcdefghijk"].map((step) => `  if (${name}Id) await load${step}(${name}Id);\n`).join("")}}\n`.replace(
      "export ",
      "export async ",
    );
  const project = Project.create({ "a.js": block("user") }).write({ "b.js": block("order") });
  expect(project.run(["review"]).stdout).toMatch(/b.js:2:3 warn duplicate-code\n.*repeat a.js:2/);
  expect(review(project.remove("a.js"))).toEqual([]);
});

test("a review rule holds a stop only where the config raises it", () => {
  const endings = ["", "rules: { leftover-debugger: block }"].map((config) => {
    const project = Project.create({ ".claude/notyet.yaml": config });
    const turn = project.turn();
    project.write({ "a.js": "debugger;\n" });
    return turn.stop().ending;
  });
  expect(endings).toEqual(["silent", "blocked"]);
});

test("check --fix uses custom rules' fixes, shows them under --dry-run, and refuses an endless or a broken one", () => {
  const rule = (id, pattern, fix) =>
    `id: ${id}\nlanguage: js\nseverity: error\nrule: { pattern: "${pattern}" }\nfix: "${fix}"\n`;
  const rules = [
    rule("log", "console.log($$$A)", "log.info($$$A)"),
    rule("grows", "f($A)", "f($A + 1)"),
    rule("breaks", "g($A)", "g(($A"),
  ].join("---\n");
  const project = Project.create({
    ".claude/notyet.yaml": "ruleDirs: [rules]",
    "rules/r.yml": rules,
  });
  const files = { "a.js": "console.log(1, 2);\r\n", "b.js": "f(1);\n", "c.js": "g(1);\n" };
  expect(project.write(files).run(["check", "--fix", "--dry-run"]).stdout).toContain(
    "-console.log(1, 2);\n+log.info(1, 2);",
  );
  expect(project.read("a.js")).toBe(files["a.js"]);
  expect(project.run(["check", "--fix"]).stdout).toMatch(
    /fixed a.js\nnot fixed b.js: .*again\nnot fixed c.js: it would not parse/,
  );
  expect(Object.keys(files).map((name) => project.read(name))).toEqual([
    "log.info(1, 2);\r\n",
    files["b.js"],
    files["c.js"],
  ]);
});

test("SARIF is valid, holds no secret, and keeps its fingerprints when lines move", () => {
  const text = `${FAULT}${FAULT.replace("run", "again")}export const key = "${anthropicKey()}";\neval(key + x); // verify-ignore: trusted\n`;
  const project = Project.create().write({ "my äpp/a#1.js": text });
  const sarif = () => project.run(["check", "--format", "sarif"]).stdout;
  const validate = new Ajv({ strict: false, validateFormats: false, unicodeRegExp: false }).compile(
    schema,
  );
  const fingerprints = () =>
    JSON.parse(sarif()).runs[0].results.map(
      ({ partialFingerprints }) => partialFingerprints["notyet/v1"],
    );
  expect([
    validate(JSON.parse(sarif())),
    validate.errors,
    sarif().includes(anthropicKey()),
  ]).toEqual([true, null, false]);
  expect(sarif()).toContain("my%20%C3%A4pp/a%231.js");
  const before = fingerprints();
  project.write({ "my äpp/a#1.js": `\n\n${text}` });
  expect([fingerprints(), new Set(before).size]).toEqual([before, 4]);
});

test("--format github gives one annotation a line, whatever a file is named", () => {
  const { stdout } = Project.create()
    .write({ "a,b::c%.js": FAULT })
    .run(["check", "--format", "github"]);
  expect(stdout).toMatch(
    /^::error file=a%2Cb%3A%3Ac%25.js,line=1,col=30,title=dynamic-code-exec::.*%0A.*\nnotyet: fail\n$/,
  );
});

/** Stands in for gh, and refuses a review as GitHub does when a comment lies outside the diff. */
const GH = `#!/usr/bin/env node
const fs = require("node:fs");
const [command, route, ...rest] = process.argv.slice(2);
const reviews = JSON.parse(fs.readFileSync(__dirname + "/reviews.json"));
const answer = (value) => console.log(JSON.stringify(value));
if (command === "pr") answer({ number: 7, url: "https://github.invalid/acme/app/pull/7", headRefOid: "abc", baseRefName: "main" });
else if (route.startsWith("repos/acme/app/pulls/7/files")) answer([{ filename: "a.js", patch: "@@ -0,0 +1,2 @@\\n+debugger;\\n+go();" }, { filename: "logo.png" }]);
else if (route.startsWith("repos/acme/app/pulls/7/comments")) answer(reviews.flatMap(({ comments }) => comments));
else if (route === "repos/acme/app/pulls/7/reviews" && rest.includes("POST")) {
  const review = JSON.parse(fs.readFileSync(0));
  if (!review.body || review.comments.some(({ path, line }) => path !== "a.js" || line > 2)) process.exit(1);
  fs.writeFileSync(__dirname + "/reviews.json", JSON.stringify([...reviews, review]));
  answer({ id: 1 });
} else process.exit(1);
`;

test("--comment posts one review on the lines of the diff, once", () => {
  const bin = new Project(scratchFolder()).write({ gh: GH, "reviews.json": "[]" });
  chmodSync(bin.path("gh"), 0o755);
  const project = Project.create();
  project.git("switch", "-qc", "feature");
  project.write({ "a.js": "debugger;\ngo();\n" }).commit().write({ "b.js": "debugger;\n" });
  const run = (...args) =>
    project.run(["review", "--comment", ...args], {
      env: { PATH: `${bin.root}:${process.env.PATH}` },
    }).stdout;
  const reviews = () => JSON.parse(readFileSync(bin.path("reviews.json"), "utf8"));
  expect([run("--dry-run"), reviews()]).toEqual([
    expect.stringContaining("POST repos/acme/app/pulls/7/reviews"),
    [],
  ]);
  expect([run(), run()]).toEqual([
    expect.stringContaining("Posted 1 comment"),
    expect.stringContaining("Nothing to post; 1 outside the pushed diff; 1 posted before"),
  ]);
  expect(reviews()).toMatchObject([
    { commit_id: "abc", event: "COMMENT", comments: [{ path: "a.js", line: 1, side: "RIGHT" }] },
  ]);
});
