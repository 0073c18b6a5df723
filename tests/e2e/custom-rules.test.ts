import { expect, test } from "bun:test";
import { Project } from "../support/project.ts";

const RULE = `id: no-log
language: TypeScript
severity: error
message: "console.$METHOD($$$ARGS) is left in the code"
note: Use the logger.
files: ["src/**"]
ignores: ["src/cli/**"]
utils:
  logging: { pattern: console.$METHOD($$$ARGS) }
rule: { matches: logging }
constraints:
  METHOD: { regex: "^(log|debug)$" }
`;
const RULE_PATH = ".claude/notyet/rules/no-log.yml";
const withRule = (rule = RULE, more = {}) =>
  Project.create({
    ".claude/notyet.yaml": "ruleDirs: [.claude/notyet/rules]\n",
    [RULE_PATH]: rule,
    ...more,
  });

test("a rule keeps to its files, constraints and language, and fills in its message", () => {
  const code = "console.log(a, b);\nconsole.error(a);\n";
  const project = withRule().write({
    "src/a.ts": code,
    "src/cli/b.ts": code,
    "c.ts": code,
    "src/d.py": code,
  });
  const { report, code: exit } = project.check();
  expect(exit).toBe(1);
  expect(report.findings).toMatchObject([
    {
      rule: "no-log",
      file: "src/a.ts",
      line: 1,
      message: "console.log(a, b) is left in the code",
      fix: "Use the logger.",
    },
  ]);
  expect(project.run(["rules"]).stdout).toContain("no-log");
  expect(project.run(["explain", "no-log"]).stdout).toContain("Use the logger.");
});

test("a Python rule with no severity warns, as a hint", () => {
  const project = withRule("id: no-print\nlanguage: python\nrule: { pattern: print($$$) }\n").write(
    { "a.py": "print(1)\n" },
  );
  expect(project.check()).toMatchObject({ code: 0, found: ["no-print a.py:1"] });
});

test("the hook blocks on the rule as it stood at the prompt, and discloses its removal", () => {
  const project = withRule();
  const turn = project.turn();
  project.write({ "src/a.ts": "console.log(1);\n" }).remove(RULE_PATH);
  expect(turn.stop().found).toEqual(["no-log src/a.ts:1", `gate-changed ${RULE_PATH}:1`]);
});

test.each([
  [
    "an unknown kind",
    RULE.replace("{ matches: logging }", "{ kind: nonsense }"),
    ":10: the rule `no-log` is not valid",
  ],
  [
    "a language that is not embedded",
    RULE.replace("TypeScript", "Rust"),
    ":2: `language` must be JavaScript",
  ],
  ["a misspelt key", RULE.replace("severity", "severty"), ":3: unknown key `severty`"],
  ["rewriters", `${RULE}rewriters: []\n`, ":13: `rewriters` is not supported"],
  ["a built-in rule's id", RULE.replace("no-log", "ssrf"), ":1: another rule is named `ssrf`"],
])("a rule with %s is an error with its line", (_, rule, message) => {
  const project = withRule(rule);
  expect(project.run(["check"])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining(RULE_PATH + message),
  });
  expect(project.conversation().prompt().told).toContain(RULE_PATH + message);
});

test("a folder with no rules is an error", () => {
  expect(withRule().remove(".claude/notyet").run(["check"]).stderr).toContain(
    "`.claude/notyet/rules` is missing",
  );
});

test("rules test runs the cases, and fails a rule that has none", () => {
  const project = withRule();
  expect(project.run(["rules", "test"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("no `invalid` case"),
  });
  const cases = (valid) => ({
    ".claude/notyet/rule-tests/no-log-test.yml": `id: no-log\nvalid:\n  - ${valid}\ninvalid:\n  - console.log(1)\n`,
  });
  expect(project.write(cases("console.error(1)")).run(["rules", "test"]).code).toBe(0);
  expect(project.write(cases("console.debug(1)")).run(["rules", "test"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("no-log-test.yml:3: it matches"),
  });
});
