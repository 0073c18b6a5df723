import { expect, test } from "bun:test";
import { chmodSync } from "node:fs";
import schema from "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json";
import Ajv from "ajv-draft-04";
import { FAULT, Project } from "../support/project.ts";
import { scratchFolder } from "../support/scratch.ts";

test("SARIF with an unchecked file is accepted, and only an open fault has a security score", () => {
  const project = Project.create({
    ".claude/notyet.yaml": "ruleDirs: [rules]",
    "rules/r.yml": 'id: no-f\nlanguage: js\nseverity: error\nrule: { pattern: "f()" }\n',
  }).write({
    "a.js": FAULT,
    "b.js": FAULT.replace("\n", " // verify-ignore: trusted input\n"),
    "broken.js": "eval(((;\n",
    "c.js": "f();\n",
  });
  const sarif = JSON.parse(project.run(["check", "--format", "sarif"]).stdout);
  const validate = new Ajv({ strict: false, validateFormats: false, unicodeRegExp: false }).compile(
    schema,
  );
  const [{ invocations, results, tool }] = sarif.runs;
  expect([validate(sarif), invocations[0].executionSuccessful]).toEqual([true, true]);
  expect(invocations[0].toolExecutionNotifications[0].message.text).toContain("broken.js");
  const alerts = results.map(({ ruleId, level }) => {
    const { properties, shortDescription, fullDescription, help } = tool.driver.rules.find(
      ({ id }) => id === ruleId,
    );
    expect([shortDescription.text, fullDescription.text, help.text]).not.toContain("");
    return [ruleId, level, properties["security-severity"]];
  });
  expect(alerts).toEqual([
    ["dynamic-code-exec", "error", "9.5"],
    ["no-f", "error", undefined],
    ["dynamic-code-exec/waived", "note", undefined],
  ]);
});

test.each([10, 13])(
  "--format github names each of %d files in at most ten annotations",
  (amount) => {
    const names = Array.from({ length: amount }, (_, at) => `z##[error]${at + 10}.js`);
    const { stdout } = Project.create()
      .write(Object.fromEntries(names.map((name) => [name, FAULT])))
      .run(["check", "--format", "github"]);
    const messages = [...stdout.matchAll(/^::error .*?::(.*)/gm)].map(([, message]) => message);
    expect(messages).toHaveLength(10);
    expect(names.filter((name) => !messages.join().includes(`${name}:1`))).toEqual([]);
    expect(stdout.match(/^- error dynamic-code-exec: /gm)?.length).toBe(
      amount > 10 ? 4 : undefined,
    );
    expect(stdout).not.toMatch(/^(?!::).*##\[/m);
  },
);

const GH = `#!/bin/sh
cd "$(dirname "$0")"
case "$*" in
  "pr view 7 "*) cat pull.json ;;
  *pulls/7/files*) cat files.json ;;
  *pulls/7/comments*) echo [] ;;
  *pulls/7/reviews*) cat > review.json; echo {} ;;
  *) exit 1 ;;
esac
`;

test.each([
  ["has the head", true],
  ["lacks the head, under pull_request_target", false],
])("--comment numbers lines as the head does, in a merge checkout that %s", (_, hasHead) => {
  const body = Array.from({ length: 12 }, (_, at) => `go(${at});\n`).join("");
  const project = Project.create({ "a.js": body });
  project.git("switch", "-qc", "feature");
  project.write({ "a.js": `${body}debugger;\ngo();\ndebugger;\n` }).commit();
  const head = hasHead ? project.git("rev-parse", "HEAD") : "1".repeat(40);
  const patch = project.git("diff", "main", "feature").replace(/^[\s\S]*?(?=@@)/, "");
  project.git("switch", "-q", "main");
  project.write({ "a.js": `one();\ntwo();\n${body}` }).commit();
  project.git("switch", "-q", "--detach");
  project.git("merge", "-q", "--no-ff", "feature");
  const url = "https://github.invalid/acme/app/pull/7";
  const bin = new Project(scratchFolder()).write({
    gh: GH,
    "pull.json": JSON.stringify({ number: 7, url, headRefOid: head, baseRefName: "main" }),
    "files.json": JSON.stringify([{ filename: "a.js", patch }]),
    "event.json": JSON.stringify({ pull_request: { number: 7 } }),
  });
  chmodSync(bin.path("gh"), 0o755);
  const workflow = hasHead
    ? { GITHUB_REF: "refs/pull/7/merge" }
    : { GITHUB_REF: "refs/heads/main", GITHUB_EVENT_PATH: bin.path("event.json") };
  const { stdout } = project.run(["review", "--comment"], {
    env: { PATH: `${bin.root}:${process.env.PATH}`, ...workflow },
  });
  expect(stdout).toContain("Posted 2 comments");
  expect(JSON.parse(bin.read("review.json"))).toMatchObject({
    commit_id: head,
    comments: [{ line: 13 }, { line: 15 }],
  });
});
