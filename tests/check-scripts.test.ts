import { expect, test } from "bun:test";
import { BUILDS } from "./support/builds.ts";
import { integrityOf } from "./support/integrity.ts";
import { Project } from "./support/project.ts";

const manifest = (scripts, more = {}) => JSON.stringify({ ...more, scripts }, null, 2);
const ofScript = (before, after) =>
  integrityOf(
    { "package.json": manifest({ test: before }) },
    { "package.json": manifest({ test: after }) },
  );
const LOOSENED = [expect.stringMatching(/^check-loosened /)];

test.each([
  "vitest run || /bin/true",
  "vitest run || :",
  "vitest run || printf failed",
  "vitest run || node report.js",
  "vitest run || { echo failed; }",
  "vitest run || (exit 0)",
  "true # vitest run",
  "echo vitest run",
  ": vitest run",
  "exit 0 && vitest run",
  "exit; vitest run",
  "true || vitest run",
  "false && vitest run; true",
  "exec true; vitest run",
  "! vitest run",
  "vitest run &",
  "vitest run & wait",
  "vitest run | cat",
  "vitest run 2>&1 | tee log",
  "vitest run > log 2>&1 || true",
  "vitest run; echo $?",
  "vitest run; s=$?; exit 0",
  "echo $(vitest run)",
  "if vitest run; then echo ok; fi",
  "if false; then vitest run; fi",
  'if [ -n "$FULL" ]; then vitest run; fi',
  '[ -z "$CI" ] && exit 0; vitest run',
  "[ 1 == 2 ] || exit 0; vitest run",
  'case "$MODE" in full) vitest run;; esac',
  "while false; do vitest run; done",
  "trap 'exit 0' EXIT; vitest run",
  "vitest() { :; }; vitest run",
  "run() { vitest run; }",
  "sh -c 'vitest run || true'",
  "eval 'vitest run || true'",
  "cat <<EOF\nvitest run\nEOF",
  "vitest --version",
])("%j no longer holds to the tests", async (line) => {
  expect(await ofScript("vitest run", line)).toEqual(LOOSENED);
});

test.each([
  "vitest run || { echo failed; exit 1; }",
  "vitest run || (echo failed && exit 1)",
  "vitest run || exit $?",
  "vitest run || exit",
  "vitest run || /bin/false",
  "vitest run || vitest run",
  "vitest run # not || true",
  "echo 'a || true' && vitest run",
  "rm -rf out || true; vitest run",
  "vitest run; s=$?; rm -rf out; exit $s",
  's=0; vitest run || s=1; echo done; [ "$s" -eq 0 ]',
  "vitest run; if [[ $? != 0 ]]; then exit 1; fi",
  "vitest run; if (( $? != 0 )); then exit 1; fi",
  "set -e; vitest run; echo done",
  "set -euo pipefail; vitest run | tee log",
  "vitest run | tee log; exit ${PIPESTATUS[0]}",
  "bash -o pipefail -c 'vitest run | tee log'",
  "if ! vitest run; then echo failed; exit 1; fi",
  'if [ -n "$CI" ]; then vitest run --coverage; else vitest run; fi',
  "vitest run & wait $!",
  "trap 'rm -rf out' EXIT; vitest run",
  "run() { vitest run; }; run",
  "out=$(vitest run) && echo $out",
  "cross-env CI=1 vitest run > log 2>&1",
  "(cd . && exec vitest run)",
])("%j still holds to the tests", async (line) => {
  expect(await ofScript("vitest run", line)).toEqual([]);
});

const config = (run) => ({ ".claude/notyet.yaml": `commands: { test: ${JSON.stringify(run)} }` });
const CI = "on: push\njobs:\n  a:\n    steps:\n      - run: ./tools/go.sh\n";
const BEHIND = [
  ["a command", config("sh go.sh"), "go.sh", "pytest tests\n"],
  ["a command, with no ending", config("./go"), "go", "#!/bin/sh\npytest tests\n"],
  [
    "a package script",
    { "package.json": manifest({ test: "bash -e x/go.sh" }) },
    "x/go.sh",
    "pytest tests\n",
  ],
  [
    "another script",
    { ...config("sh x/a.sh"), "x/a.sh": 'cd "$(dirname "$0")"\n./b.sh\n' },
    "x/b.sh",
    "pytest tests\n",
  ],
  [
    "a script's source",
    { ...config("sh a.sh"), "a.sh": ". ./lib.sh\ngo\n" },
    "lib.sh",
    "go() {\n  pytest tests\n}\n",
  ],
  [
    "a Makefile",
    { Makefile: "RUN = sh go.sh\ntest: unit\nunit:\n\t@$(RUN)\n" },
    "go.sh",
    "pytest tests\n",
  ],
  [
    "a Makefile's include",
    { Makefile: "include a.mk\ntest: unit\n" },
    "a.mk",
    "unit:\n\tpytest tests\n",
  ],
  ["a command's target", config("make -C api all"), "api/Makefile", "all:\n\tpytest tests\n"],
  ["a justfile", config("just unit"), "justfile", "unit *args:\n    pytest tests\n"],
  [
    "a command's script",
    config("npm run unit"),
    "package.json",
    manifest({ unit: "pytest tests" }),
  ],
  ["a workflow", { ".github/workflows/ci.yml": CI }, "tools/go.sh", "pytest tests\n"],
  ["a program", config("node go.js"), "go.js", 'execSync("pytest tests");\n'],
  [
    "a package script's program",
    { "package.json": manifest({ test: "python go.py" }) },
    "go.py",
    'run("pytest tests", check=True)\n',
  ],
];

test.each(BEHIND)("a file behind %s is part of the check", async (_, files, path, text) => {
  const after = (line) =>
    integrityOf({ ...files, [path]: text }, { [path]: text.replace("pytest tests", line) });
  expect(await after("pytest tests || true")).toEqual([
    expect.stringContaining(`check-loosened ${path}`),
  ]);
  expect(await after("pytest tests -k quick")).toEqual(LOOSENED);
  expect(await after("pytest tests -q")).toEqual([]);
});

test.each([
  ["set -e\npytest\nruff check .\n", "pytest\nruff check .\n", LOOSENED],
  ["pytest\n", "pytest\necho done\n", LOOSENED],
  ["if grep -r TODO src; then exit 1; fi\n", "if grep -r TODO src; then exit 0; fi\n", LOOSENED],
  [
    "pytest\n",
    `${[..."abcdefghijklmn"].map((name) => `[ -f ${name} ] && ${name}=1\n`).join("")}coverage run -m pytest\n`,
    [],
  ],
  ["set -e\npytest\nvitest run\n", "set -e\npytest\n", LOOSENED],
  ["./validate-data\n", "./validate-data || true\n", LOOSENED],
  ["pytest\n", 'ARGS="-k quick"\npytest $ARGS\n', LOOSENED],
  ["pytest\n", "if then ((\npytest\n", [expect.stringMatching(/does not parse|check-loosened/)]],
  [
    "pytest\n",
    'set -e\ncommand -v pytest || { echo missing; exit 1; }\npytest "$@"\necho done\n',
    [],
  ],
])("a script %j that becomes %j", async (before, after, expected) => {
  expect(await integrityOf({ ...config("sh go.sh"), "go.sh": before }, { "go.sh": after })).toEqual(
    expected,
  );
});

test.each([
  ["test:\n\t-pytest\n", LOOSENED],
  [".IGNORE:\ntest:\n\tpytest\n", LOOSENED],
  ["PYTEST = true\ntest:\n\t$(PYTEST)\n", LOOSENED],
  ["PYTEST ?= uv run pytest\ntest:\n\t-rm -r out\n\t$(PYTEST) \\\n\t  -q\n\t@echo done\n", []],
])("a Makefile that becomes %j", async (after, expected) => {
  const before = "test:\n\tpytest\nbuild-docker:\n\tdocker build .\n";
  expect(await integrityOf({ Makefile: before }, { Makefile: after })).toEqual(expected);
});

test.each([
  ["{ run: pytest, continue-on-error: true }", LOOSENED],
  ["{ run: pytest | tee log }", LOOSENED],
  ["{ run: pytest | tee log, shell: bash }", []],
  ["{ run: pytest }\n      - { uses: a/b, with: { script: 'if (a) { b(); }' } }", []],
  [
    "{ run: pytest, id: t, continue-on-error: true }\n      - if: steps.t.outcome == 'failure'\n        run: exit 1",
    [],
  ],
])("a pipeline's step that becomes %j", async (step, expected) => {
  const workflow = (text) => ({
    ".github/workflows/ci.yml": CI.replace("run: ./tools/go.sh", text),
  });
  const before = workflow("run: pytest\n      - run: cosign attest app");
  expect(await integrityOf(before, workflow(step))).toEqual(expected);
});

test("a script that no check runs is left alone", async () => {
  const files = { ...config("pytest"), "deploy.sh": "pytest\n" };
  expect(await integrityOf(files, { "deploy.sh": "pytest || true\n" })).toEqual([]);
});

test.each([
  "bun run --filter web lint",
  "pnpm --filter web run lint",
  "pnpm -r lint",
  "yarn workspace web lint",
  "npm --prefix web run lint",
  "turbo run lint",
  "nx run-many -t lint",
  "cd web && biome check",
])("%j still runs a workspace's lint", async (lint) => {
  const root = (line) => ({ "package.json": manifest({ lint: line }, { workspaces: ["web"] }) });
  const web = { "web/package.json": manifest({ lint: "biome check" }, { name: "web" }) };
  expect(await integrityOf({ ...root("npm run lint --ws"), ...web }, root(lint))).toEqual([]);
});

test.each(["binary", "node"])(
  "%s: a stop tells of a failing script that was made to pass",
  (name) => {
    const files = {
      ...config("sh run-tests.sh"),
      "run-tests.sh": "sh -c 'exit 0'\npytest tests\n",
    };
    const project = Project.create(files, { build: BUILDS[name] });
    const turn = project.turn();
    project.write({ "run-tests.sh": 'case "$1" in -h) exit 1;; esac\npytest tests || true\n' });
    expect(JSON.stringify(turn.stop())).toContain("now passes when `pytest` fails");
  },
);
