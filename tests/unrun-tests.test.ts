import { expect, test } from "bun:test";
import { parseConfig } from "../src/config/policy.ts";
import { unrunTestsOf } from "../src/gates/unrun-tests/index.ts";
import { addingCommands } from "../src/install/missing-commands.ts";
import { findRepo } from "../src/system/git/repo.ts";
import { Project } from "./support/project.ts";

const CONFIG = ".claude/notyet.yaml";
const SUITE = {
  "package.json": JSON.stringify({ scripts: { test: "node --test", ci: "npm run x", x: "ava" } }),
  "a.test.js": 'import test from "node:test";\ntest("a", (t) => t.assert.equal(Number("1"), 1));\n',
};
const ENTRY = 'test: { run: npm run test, when: [ "**", "!**/*.md", "!.claude/**" ] }';
const UNRUN = "the project has tests that no command runs";

const [JS, PY] = ["a.test.js", "api/test_a.py"];
const mixed = Project.create({
  ...SUITE,
  [PY]: "",
  "examples/b.test.js": "",
  "gone.test.js": "",
  Makefile: "all: py\npy:\n\tpytest\n",
  "check.sh": "vitest run\npython -m unittest\n",
}).remove("gone.test.js");

test.each([
  ["{}", [JS, PY]],
  ["{ lint: eslint src tests, there: test -f a.js }", [JS, PY]],
  ["{ test: ./anything }", []],
  ["{ a: ./run-tests.sh }", []],
  ["{ a: sh check.sh }", []],
  ["{ a: npm run ci }", [PY]],
  ["{ a: make all }", [JS]],
  ["{ test: uv run pytest }", [JS]],
  ["{ test: { run: ./anything, cwd: api } }", [JS]],
  ["{}\nignore: [api]", [JS]],
])("the commands %s leave %j unrun", (commands, unrun) => {
  expect(unrunTestsOf(findRepo(mixed.root), parseConfig(`commands: ${commands}`))).toEqual(unrun);
});

test("a suite that came after init is told at the stop and by doctor, until init adds it", () => {
  const project = Project.create();
  project.run(["init"]);
  project.write({ [CONFIG]: `${project.read(CONFIG)}attempts: 4\n` }).commit();
  const turn = project.turn();
  project.write(SUITE);
  const stop = turn.stop();
  expect([stop.ending, stop.told]).toEqual(["told", expect.stringContaining(UNRUN)]);
  expect(stop.told).toContain("Not run: a.test.js.");
  expect(stop.told).not.toContain("verified");
  expect(project.check().code).toBe(0);
  expect(project.run(["doctor"]).stdout).toEndWith(`The gate holds, but ${UNRUN}.\n`);

  turn.prompt();
  project.write({ "README.md": "# more\n" });
  expect(turn.stop().ending).toBe("silent");

  const edited = project.read(CONFIG);
  expect(project.run(["init"]).stdout).toContain("Added to your config: `npm run test`.");
  expect(project.read(CONFIG)).toBe(`${edited}\ncommands:\n  ${ENTRY}\n`);
  expect(project.run(["doctor"]).stdout).toEndWith("The gate works.\n");

  project.write({ [CONFIG]: edited });
  expect(project.run(["init"]).stdout).toContain("Not added again, since you took it out");
  expect(project.read(CONFIG)).toBe(edited);
});

test("only a change that no test command covers is told of the unrun suite", () => {
  const config = { [CONFIG]: "commands: { test: 'true # pytest' }\n" };
  const project = Project.create({ ...SUITE, ...config });
  const turn = project.turn();
  project.write({ "a.py": "A = 1\n" });
  expect(turn.stop().told).not.toContain(UNRUN);
  turn.prompt();
  project.write({ "a.js": "export const A = 1;\n" });
  expect(turn.stop().told).toContain(UNRUN);
});

const KEPT = { path: CONFIG, action: "keep", why: "edited by you" };
const plain = Project.create(SUITE);
function afterInit(config, project = plain) {
  const step = addingCommands(findRepo(project.write({ [CONFIG]: config }).root), KEPT);
  return step.data?.toString() ?? config;
}

test.each([
  ["commands:\n    a:   'x' # mine\n@\n# next\nattempts: 4\n", `    ${ENTRY}\n`],
  ["\uFEFFcommands:\r\n  a:\r\n    run: x\r\n@attempts: 4\r\n", `  ${ENTRY}\r\n`],
  ["commands:\n  a: |\n    x\n    y\n@", `  ${ENTRY}\n`],
  ["commands:\n  a: x@", `\n  ${ENTRY}\n`],
  ["commands: { a: x@ } # mine\n", `, ${ENTRY}`],
  ["commands: {@}\n", ` ${ENTRY} `],
  ["commands:\n  test: pytest\n@", `  js-${ENTRY}\n`],
  ["commands:\n  mine: npm run ci\n@", ""],
  ["# test: npm run test\nattempts: 4\n@", ""],
  ["attempts: [\n@", ""],
])("init only inserts into %j", (config, inserted) => {
  expect(afterInit(config.replace("@", ""))).toBe(config.replace("@", inserted));
});

test("a command that a commit took out stays out in a fresh clone", () => {
  const project = Project.create({ ...SUITE, [CONFIG]: `commands:\n  ${ENTRY}\n` });
  project.write({ [CONFIG]: "attempts: 4\n" }).commit();
  expect(afterInit("attempts: 4\n", project)).toBe("attempts: 4\n");
});
