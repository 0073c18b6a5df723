import { expect, test } from "bun:test";
import { chmodSync, statSync, utimesSync } from "node:fs";
import { parse, stringify } from "yaml";
import { processesIn, until } from "../support/processes.ts";
import { ENV, FAULT, Project } from "../support/project.ts";

const CONFIG = ".claude/notyet.yaml";
const withCommands = (commands, files = {}) =>
  Project.create({
    [CONFIG]: stringify({ commands }),
    ".gitignore": "*.out\n",
    "a.txt": "a",
    ...files,
  });
const rulesOf = ({ report }) => report.findings.map(({ rule }) => rule);

/** A suite of node:test whose tests fail when they are listed in `failing`. */
const SUITE = {
  "suite.js": `const failing = require("node:fs").readFileSync("failing", "utf8");
for (const name of ["one", "two", "three", "four", "five"]) require("node:test")(name, () => require("node:assert").ok(!failing.includes(name)));\n`,
  failing: "",
};

test("a command runs only when its files changed, and once for the same content", () => {
  const project = withCommands({ count: { run: "echo ran >> runs.out", when: ["*.txt"] } });
  project.write({ "README.md": "x" }).check();
  expect(project.has("runs.out")).toBe(false);
  project.write({ "a.txt": "b" }).check();
  utimesSync(project.path("a.txt"), 1, 1);
  project.git("add", "-A");
  project.write({ "README.md": "y" }).check();
  expect(project.read("runs.out")).toBe("ran\n");
  project.write({ "a.txt": "c" });
  utimesSync(project.path("a.txt"), 1, 1);
  expect(project.check().report.gates).toContainEqual(
    expect.objectContaining({ gate: "commands", status: "passed" }),
  );
  expect(project.read("runs.out")).toBe("ran\nran\n");
});

test("commands wait for the static gates, and --quick leaves them out", () => {
  const project = withCommands({ fails: "false" });
  expect(project.write({ "a.txt": "b" }).check("--quick").code).toBe(0);
  expect(rulesOf(project.write({ "a.js": FAULT }).check())).toEqual(["dynamic-code-exec"]);
});

test("commands run side by side unless `after` orders them", () => {
  const meet = (own, other) => ({
    run: `touch ${own}.out; until [ -f ${other}.out ]; do sleep 0.05; done; touch ${own}-done.out`,
    timeout: 60,
  });
  const project = withCommands({
    last: { run: "test -f a-done.out -a -f b-done.out", after: ["a", "b"] },
    a: meet("a", "b"),
    b: meet("b", "a"),
  });
  expect(project.write({ "a.txt": "b" }).check().code).toBe(0);
});

test("a pass on files that another command then rewrote does not count", () => {
  const project = withCommands({
    test: "grep -q good a.txt",
    format: { run: "echo bad > a.txt", after: ["test"] },
  });
  expect(rulesOf(project.write({ "a.txt": "good" }).check())).toEqual(["command-failed"]);
});

test("{files} gives the changed files as plain arguments", () => {
  const names = ["-rf.txt", "$(touch pwned.out).txt", "it's é.txt"];
  const project = withCommands({
    list: { run: "printf '%s\\n' {files} > list.out", when: ["*.txt"] },
  });
  project
    .write(Object.fromEntries(names.map((name) => [name, ""])))
    .remove("a.txt")
    .check();
  expect(project.read("list.out").trim().split("\n")).toEqual([names[1], "./-rf.txt", names[2]]);
  expect(project.has("pwned.out")).toBe(false);
});

test("a command has CI=1, a closed stdin and a working /dev/stderr, and none of the client's messaging", () => {
  const project = withCommands({
    probe: 'cat; echo fine > /dev/stderr && test "$CI$CLAUDE_CODE_MESSAGING_TOKEN" = 1',
  }).write({
    "a.txt": "b",
  });
  expect(project.run(["check"], { env: { CLAUDE_CODE_MESSAGING_TOKEN: "x" } }).code).toBe(0);
});

test.each([
  ["a pass", "", 0],
  ["a timeout", "trap '' TERM; sleep 300", 1],
])("after %s nothing is left of a command's tree", (_, rest, code) => {
  const project = withCommands({
    leaky: { run: `sleep 300 & setsid sleep 300 & ${rest}`, timeout: code ? 1 : 60 },
  });
  expect(project.write({ "a.txt": "b" }).check().code).toBe(code);
  return expect(until(() => processesIn(project.root).length === 0)).resolves.toBe(true);
});

test.each(["SIGTERM", "SIGKILL"])("nothing is left when notyet gets %s", async (signal) => {
  const project = withCommands({ leaky: "setsid sleep 300 & touch up.out; sleep 300" }).write({
    "a.txt": "b",
  });
  const notyet = Bun.spawn([...project.build.command, "check"], { cwd: project.root, env: ENV });
  expect(await until(() => project.has("up.out"))).toBe(true);
  notyet.kill(signal);
  expect(await until(() => processesIn(project.root).length === 0)).toBe(true);
});

test("a flood of output leaves a short report and a bounded log that holds the end", () => {
  const project = withCommands({
    loud: "yes 'a line of output that says nothing, again and again' | head -c 300000000; echo; echo the last word; exit 1",
  });
  const [{ detail }] = project.write({ "a.txt": "b" }).check().report.findings;
  expect(detail).toContain("the last word");
  expect(detail.length).toBeLessThan(4000);
  expect(statSync(project.path(".git/notyet/logs/loud.log")).size).toBeLessThan(40e6);
});

test("a missing program could not be checked", () => {
  const { code, report } = withCommands({ test: "no-such-runner run" })
    .write({ "a.txt": "b" })
    .check();
  expect([code, report.unchecked]).toEqual([
    3,
    [{ check: "command test", cause: "`no-such-runner` was not found; install it" }],
  ]);
});

test("a failure that passes on the same files is flaky, at the next run or at a retry", () => {
  const run = "test -f seen.out || { touch seen.out; false; }";
  const project = withCommands({ test: run }).write({ "a.txt": "b" });
  expect([project.check(), project.check()].map(rulesOf)).toEqual([
    ["command-failed"],
    ["command-flaky"],
  ]);
  expect(
    rulesOf(
      withCommands({ test: { run, retries: 1 } })
        .write({ "a.txt": "b" })
        .check(),
    ),
  ).toEqual(["command-flaky"]);
});

test.each([
  [{ a: { run: "true", after: ["b"] } }, "`a` waits for `b`, which is not defined"],
  [{ a: { run: "true", after: ["a"] } }, "`a` waits for itself"],
  [
    { a: { run: "true", timeut: 1 } },
    ":4: unknown key `commands.a.timeut`; the nearest valid one is `timeout`",
  ],
])("a broken command is named", (commands, message) => {
  expect(withCommands(commands).run(["check"])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining(message),
  });
});

test("fewer failing tests are progress", () => {
  const project = withCommands({ test: "node --test suite.js" }, SUITE);
  const turn = project.turn();
  const endings = [
    "one two three four five",
    "one two three four",
    "one two three",
    "one two",
    "one",
    "-",
  ].map((failing) => {
    project.write({ failing });
    return turn.stop().ending;
  });
  expect(endings).toEqual([...Array(5).fill("blocked"), "silent"]);
});

test("a suite that was red at init only warns, and a new failing test beside it blocks", () => {
  const project = withCommands({ test: "node --test suite.js" }, { ...SUITE, failing: "one" });
  expect(project.run(["init", "--record"]).stdout).toContain("Recorded: `test`");
  const turn = project.turn();
  project.write({ failing: "one two" });
  expect(turn.stop().ending).toBe("blocked");
  project.write({ failing: "one " });
  expect(turn.stop()).toMatchObject({
    ending: "told",
    told: expect.stringContaining("as it did before this turn"),
  });
});

test("a failure left by a pause has no excuse in the next turn, and a handed-over one stays in the report", () => {
  const project = withCommands({ test: "node --test suite.js" }, SUITE);
  const turn = project.turn();
  project.write({ failing: "one" });
  turn.stop();
  expect(turn.stop("Shall I change the test?").told).toContain("paused");
  turn.prompt();
  project.write({ "a.txt": "b" });
  expect([1, 2, 3, 4].map(() => turn.stop().ending)).toEqual([
    "blocked",
    "blocked",
    "blocked",
    "told",
  ]);
  turn.prompt();
  project.write({ "a.txt": "c" });
  expect(turn.stop().ending).toBe("told");
  expect(project.read(".claude/notyet-report.md")).toContain("not ok");
});

test.each([
  [
    {
      "package.json": '{"scripts":{"test":"vitest","lint":"eslint . --fix","type-check":"tsc"}}',
      "pnpm-lock.yaml": "",
    },
    { test: "pnpm run test", typecheck: "pnpm run type-check" },
  ],
  [
    {
      "package.json": '{"scripts":{"test":"echo \\"Error: no test specified\\""}}',
      "apps/web/package.json": '{"scripts":{"build":"vite build"}}',
      "yarn.lock": "",
    },
    { "web-build": "yarn run build" },
  ],
  [
    { "pyproject.toml": "[tool.ruff]", "uv.lock": "", "tests/test_a.py": "" },
    { test: "uv run python -m pytest", lint: "uv run python -m ruff check ." },
  ],
  [
    { "go.mod": "", Makefile: "build:\n\tgo build\n", "cli/Cargo.toml": "" },
    {
      test: "go test ./...",
      lint: "go vet ./...",
      build: "go build -o /dev/null ./...",
      "cli-test": "cargo test",
    },
  ],
  [
    { "deno.json": '{"tasks":{"lint":"deno lint"}}' },
    { test: "deno test", lint: "deno task lint" },
  ],
])("init finds the project's commands", (files, expected) => {
  const project = Project.create(files);
  expect(project.run(["init"]).stdout).toContain("init --record");
  expect(
    Object.fromEntries(
      Object.entries(parse(project.read(CONFIG)).commands).map(([name, { run }]) => [name, run]),
    ),
  ).toEqual(expected);
});

test("a script of the project that is gone, or may no longer run, fails", () => {
  const project = withCommands({ test: "./run.sh" }, { "run.sh": "#!/bin/sh\n" });
  chmodSync(project.path("run.sh"), 0o755);
  expect(project.commit().write({ "a.txt": "b" }).check().code).toBe(0);
  chmodSync(project.path("run.sh"), 0o644);
  expect([project.check().code, project.remove("run.sh").check().code]).toEqual([1, 1]);
});

test("the secrets of an ignored .env stay out of the report and the log", () => {
  const project = withCommands({ test: "cat .env; false" }, { ".gitignore": ".env" });
  const { stdout } = project
    .write({
      "a.txt": "b",
      ".env": "DB_PASSWORD=hunter2-zebra\nDB=postgres://bob:hunter3-zebra@localhost/db\n",
    })
    .check();
  expect(stdout).toContain("DB_PASSWORD=***");
  expect(stdout + project.read(".git/notyet/logs/test.log")).not.toContain("zebra");
});
