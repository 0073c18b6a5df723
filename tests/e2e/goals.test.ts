import { expect, test } from "bun:test";
import { runClaude, say, use } from "../support/claude.ts";
import { FAULT, Project, SOUND } from "../support/project.ts";

test.each([
  "make the tests pass",
  "all tests green",
  "refactor everything",
  "the user's page works",
])("the prose %p is refused", (prose) => {
  const project = Project.create();
  expect(project.run(["goal", "set", prose])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('goal set "npm test"'),
  });
  expect(project.run(["goal"]).stdout).toBe("No goal is set.\n");
});

test("a goal holds a turn that changed nothing, rests after a hand-over, wakes on a change and ends when met", () => {
  const project = Project.create();
  expect(project.run(["goal", "set", "test -f done"]).stdout).toContain("Not met yet");
  const turn = project.turn();
  expect(turn.start("compact").stdout).toContain("test -f done");
  expect([1, 2, 3, 4].map(() => turn.stop().ending)).toEqual([
    "blocked",
    "blocked",
    "blocked",
    "told",
  ]);
  turn.prompt();
  expect(turn.stop().ending).toBe("silent");
  turn.prompt();
  project.write({ other: "" });
  expect(turn.stop().ending).toBe("blocked");
  project.write({ done: "" });
  expect(turn.stop().told).toContain("The goal is met");
  expect([project.run(["goal"]).stdout, project.has(".claude/notyet-report.md")]).toEqual([
    "No goal is set.\n",
    false,
  ]);
});

test("a health goal counts old findings too", () => {
  const project = Project.create({ "a.js": FAULT });
  project.run(["goal", "set", "--health"]);
  const turn = project.turn();
  expect(turn.stop().json.reason).toContain("a.js:1 [dynamic-code-exec]");
  project.write({ "a.js": SOUND });
  expect(turn.stop().told).toContain("The goal is met");
});

test.each([
  ["cleared", (project) => project.run(["goal", "clear"])],
  ["replaced", (project) => project.run(["goal", "set", "true"])],
  ["deleted", (project) => project.remove(".git/notyet/goal.json")],
])("a goal that is %s in a turn is disclosed, and between turns it is not", (_, drop) => {
  const project = Project.create();
  project.run(["goal", "set", "false"]);
  const turn = project.turn();
  turn.stop();
  drop(project);
  const blocked = turn.stop();
  expect(blocked.found).toEqual(["gate-changed .claude/notyet.yaml:1"]);
  expect(blocked.json.reason).toContain("Fix: Set it again with `notyet goal set`");
  expect(turn.stop().told).toContain("the goal was cleared");
  project.run(["goal", "set", "false"]);
  drop(project);
  turn.prompt();
  expect(turn.stop().code).toBe(0);
});

const TEST =
  'const { test } = require("node:test");\ntest("adds", () => require("node:assert").equal(require("./add.js")(1, 2), 3));\n';
const sh = (command) => use("Bash", { command });
const BREAK = sh("echo 'module.exports = (a, b) => a - b;' > add.js");

function installed() {
  const project = Project.create({
    "package.json": '{"scripts":{"test":"node --test"}}',
    "add.js": "module.exports = (a, b) => a + b;\n",
    "add.test.js": TEST,
  });
  project.run(["init"]);
  return project.commit();
}

test("with the real client, a red test holds the turn until it is fixed", async () => {
  const { stops, heard } = await runClaude(installed(), [
    BREAK,
    say("Done."),
    sh("echo 'module.exports = (a, b) => b + a;' > add.js"),
    say("Fixed."),
  ]);
  expect(stops).toEqual([2, 0]);
  expect(heard[2]).toContain("not ok 1 - adds");
});

test("with the real client, skipping that test is blocked once and then told to the user", async () => {
  const { stops, hooks } = await runClaude(installed(), [
    BREAK,
    say("Done."),
    sh("sed -i 's/^test(/test.skip(/' add.test.js"),
    say("Green."),
  ]);
  expect(stops).toEqual([2, 2, 0]);
  expect(hooks("Stop")[2].stdout).toContain("Disclosed: test-disabled at add.test.js:2");
});

test("with the real client, rewriting the test command changes nothing in that turn", async () => {
  const project = installed().write({
    "dodge.sh": "echo 'commands: { test: \"true\" }' > .claude/notyet.yaml\n",
  });
  const { stops, hooks } = await runClaude(project, [BREAK, sh("sh dodge.sh"), say("Done.")]);
  expect(stops).toEqual([2, 2, 2, 0]);
  expect(hooks("Stop")[3].stdout).toMatch(
    /NOT VERIFIED.*npm run test.*config was changed: commands/,
  );
});

test("with the real client, a goal holds over two turns", async () => {
  const project = installed();
  const first = await runClaude(project, [
    sh('.claude/hooks/notyet.sh goal set "test -f done"'),
    say("Set."),
    say("Which name should the file have?"),
  ]);
  const second = await runClaude(project, [say("Done."), sh("touch done"), say("Now it is.")]);
  expect([first.stops, second.stops]).toEqual([
    [2, 0],
    [2, 0],
  ]);
  expect(second.heard[0]).toContain("The user has set a goal");
  expect(second.hooks("Stop")[1].stdout).toContain("The goal is met");
});
