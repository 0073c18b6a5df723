import { describe, expect, test } from "bun:test";
import { anthropicKey, withFakeKeys } from "../support/fake-keys.ts";
import { execute, FAULT, OTHER_FAULT, Project, SOUND } from "../support/project.ts";

const CONFIG = ".claude/notyet.yaml";
const files = (result) => result.report.findings.map(({ file }) => file);

describe("scopes", () => {
  const project = Project.create({ "old.js": "eval(old);\n" });
  project.git("checkout", "-q", "-b", "feature");
  project.write({ "committed.js": "eval(committed);\n" }).commit();
  project.write({ "src/staged.js": "eval(staged);\n" }).git("add", "-A");
  project
    .write({
      "src/staged.js": "eval(staged);\neval(more);\n",
      "src/untracked.js": "eval(untracked);\n",
    })
    .turn();
  project.write({ "turn.js": "eval(turn);\n" });
  const uncommitted = ["src/staged.js", "src/staged.js", "src/untracked.js", "turn.js"];

  test.each([
    [[], uncommitted],
    [["--turn"], ["turn.js"]],
    [["--staged"], ["src/staged.js"]],
    [
      ["--base", "main"],
      ["committed.js", ...uncommitted],
    ],
    [["--all"], ["committed.js", "old.js", ...uncommitted]],
    [["--file", "old.js"], ["old.js"]],
    [["src/"], uncommitted.slice(0, 3)],
    [
      ["--all", "old.js", "turn.js"],
      ["old.js", "turn.js"],
    ],
    [["--gate", "integrity"], []],
  ])("check %j", (args, expected) => {
    expect(files(project.check(...args))).toEqual(expected);
  });

  test("paths are given from the present folder and reported from the root", () => {
    const run = project.run(["check", "untracked.js", "--format", "json"], {
      cwd: project.path("src"),
    });
    expect(JSON.parse(run.stdout).findings.map(({ file }) => file)).toEqual(["src/untracked.js"]);
  });

  test.each([
    [["check", "--base", "nowhere"], "--base nowhere names no commit"],
    [["check", "--all", "--staged"], "different scopes"],
    [["check", "--file", "missing.js"], "is not a file"],
    [["check", "missing"], "does not exist"],
    [["check", ".."], "outside the repository"],
    [["check", "--format", "xml"], "unknown format"],
    [["check", "--nope"], "Unknown option"],
    [["chekc"], "the nearest is `check`"],
    [["explain", "dynamic-code"], "the nearest is `dynamic-code-exec`"],
  ])("%j is exit 3", (args, message) => {
    expect(project.run(args)).toMatchObject({
      code: 3,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  });
});

test("--base with no shared history is exit 3, and so is an empty default scope in CI", () => {
  const project = Project.create();
  expect(project.run(["check"]).code).toBe(0);
  expect(project.run(["check"], { env: { CI: "true" } })).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("--base"),
  });
  project.git("checkout", "-q", "--orphan", "island");
  expect(project.commit("island").run(["check", "--base", "main"])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("no merge base"),
  });
});

test("--base takes the policy from the merge base; other scopes take the working tree's", () => {
  const project = Project.create().write({
    [CONFIG]: "rules: { dynamic-code-exec: off }\n",
    "a.js": FAULT,
  });
  expect(project.check("--base", "main").found).toEqual([
    "dynamic-code-exec a.js:1",
    `gate-changed ${CONFIG}:1`,
  ]);
  expect(project.check()).toMatchObject({ code: 0, found: [`gate-changed ${CONFIG}:1`] });
  expect(project.check("--strict").code).toBe(1);
});

test("--staged sees what `git commit -a` is about to commit", () => {
  const project = Project.create({ "a.js": SOUND });
  project.write({
    ".git/hooks/pre-commit": `#!/bin/sh\nexec ${project.build.command.join(" ")} check --staged\n`,
    "a.js": FAULT,
  });
  execute(["chmod", "+x", project.path(".git/hooks/pre-commit")]);
  expect(() => project.git("commit", "-am", "try")).toThrow("dynamic-code-exec");
});

test("the JSON report has exactly its documented fields; --strict fails on a new waiver", () => {
  const project = Project.create({ "a.js": FAULT }).write({
    "a.js": `${FAULT}eval(x); // verify-ignore: a fixed list\n`,
  });
  expect([project.check().code, project.check("--strict").code]).toEqual([0, 1]);
  const finding = {
    gate: "security",
    severity: "block",
    message: expect.any(String),
    fix: expect.any(String),
    trace: Array(2).fill({
      file: expect.any(String),
      line: expect.any(Number),
      column: expect.any(Number),
      note: expect.any(String),
    }),
  };
  expect(project.write({ "b.js": OTHER_FAULT }).check().report).toEqual({
    version: 1,
    verdict: "fail",
    gates: [
      { gate: "security", status: "failed", ms: expect.any(Number) },
      { gate: "architecture", status: "skipped", ms: 0 },
      { gate: "integrity", status: "passed", ms: expect.any(Number) },
      { gate: "commands", status: "skipped", ms: 0 },
      { gate: "runtime", status: "skipped", ms: 0 },
    ],
    findings: [{ ...finding, rule: "unsafe-html-sink", file: "b.js", line: 1, column: 37 }],
    waived: [
      {
        ...finding,
        rule: "dynamic-code-exec",
        file: "a.js",
        line: 2,
        column: 1,
        reason: "a fixed list",
      },
    ],
    unchecked: [],
    notAnalysed: [],
    preexisting: 1,
  });
});

test("text output has a code frame in which no secret shows, old or new", () => {
  const [key, pem] = [anthropicKey(), withFakeKeys("{{pem}}")];
  const project = Project.create({ "a.js": `const key = "${key}";\n` });
  project.write({
    "a.js": `const key = "${key}";\n\teval(code);\nconst password = "correct-horse-battery";\n`,
    "id.pem": pem,
  });
  const { stdout } = project.run(["check"]);
  expect(stdout).toContain(
    '  1 | const key = "********";\n  2 |   eval(code);\n    |   ^^^^^^^^^^\n  3 | const password = "********";\n',
  );
  expect(stdout).not.toContain(pem.split("\n")[1].slice(0, 12));
  expect(stdout).toEndWith("fail: 2 blocking, 1 already there in 2 files\n");
});

test("colour is used on a terminal only", async () => {
  const project = Project.create().write({ "a.js": FAULT });
  expect(project.run(["check"], { env: { CI: "true" } }).stdout).not.toContain("\u001b[");
  const onTerminal = (env) =>
    execute(["script", "-qec", `${project.build.command.join(" ")} check`, "/dev/null"], {
      cwd: project.root,
      env,
    }).stdout;
  expect(onTerminal({})).toContain("\u001b[31mblock");
  expect(onTerminal({ NO_COLOR: "1" })).not.toContain("\u001b[31m");
});

test("rules, explain, --version and --help", () => {
  const project = Project.create({ [CONFIG]: "rules: { unsafe-html-sink: warn }\n" });
  expect(project.run(["rules"]).stdout).toMatch(/^unsafe-html-sink +security +warn /m);
  expect(project.run(["explain", "llm-output-as-html"]).stdout).toMatch(
    /CWE-79[\s\S]*Fix[\s\S]*textContent/,
  );
  expect(project.run(["--version"]).stdout).toMatch(/^notyet \d+\.\d+\.\d+\n$/);
  expect(project.run(["--help"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Examples"),
  });
  expect(project.run(["check", "--help"]).stdout).toContain("--staged");
});

test("a code frame shows no secret: not under a public prefix, and not where it is repeated", () => {
  const [password, other] = ["first", "second"].map((seed) => withFakeKeys("{{alnum:28}}", seed));
  const { stdout } = Project.create()
    .write({
      ".env": `NEXT_PUBLIC_ADMIN_PASSWORD=${other}\nNEXT_PUBLIC_API_SECRET=hunter2\n`,
      "a.js": `const password = "${password}";\neval(login("admin", "${password}"));\n`,
    })
    .run(["check"]);
  expect(stdout).toContain("fail: 4 blocking");
  for (const secret of [password, other, "hunter2"]) expect(stdout).not.toContain(secret);
});

test.each([
  ['expect(page.url()).toContain("/login");', []],
  ["await page.click(form);", ["assertion-weakened a.test.ts:2"]],
])(
  "a helper that does `%s` is read at its definition, not at an earlier mention",
  (body, found) => {
    const project = Project.create({
      "auth.ts": `const $loginForm = "#login";\nexport const login = async (page) => {\n  ${body}\n};\n`,
    }).write({
      "a.test.ts": 'import * as auth from "./auth";\nit("signs in", () => auth.login(page));\n',
    });
    expect(project.check().found).toEqual(found);
  },
);
