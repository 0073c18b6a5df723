import { describe, expect, test } from "bun:test";
import { chmodSync } from "node:fs";
import { availableParallelism } from "node:os";
import { stringify } from "yaml";
import { Project } from "../support/project.ts";

const CONFIG = ".claude/notyet.yaml";
const projectWith = (config, files = {}) =>
  Project.create({
    [CONFIG]: stringify(config),
    ".gitignore": "*.out\nnode_modules\ndist\n",
    "a.txt": "a",
    ...files,
  });
const linesOf = (project, name) => project.read(name).trim().split("\n");

test("init leaves out a command that another one contains, and says so", () => {
  const scripts = { build: "tsc && vite build", typecheck: "tsc --noEmit", lint: "eslint ." };
  const project = Project.create({ "package.json": JSON.stringify({ scripts }) });
  project.run(["init"]);
  const config = project.read(CONFIG);
  expect(config).toContain("`npm run typecheck` is left out, since `npm run build` does its work");
  expect(config.match(/^ {2}\w+(?=: \{ run)/gm)).toEqual(["  lint", "  build"]);
});

describe("a command that another due one contains", () => {
  const config = { commands: { types: "sh types.sh", build: "sh types.sh && sh build.sh" } };
  const files = { "types.sh": "echo ran >> types.out", "build.sh": "test $(cat a.txt) = good" };

  test("does not run again after that one has passed", () => {
    const project = projectWith(config, files).write({ "a.txt": "good" });
    expect(project.check().report.verdict).toBe("pass");
    expect(linesOf(project, "types.out")).toEqual(["ran"]);
  });

  test("is not blamed for that one's failure", () => {
    const { report } = projectWith(config, files).write({ "a.txt": "bad" }).check();
    expect(report.findings.map(({ message }) => message.split(" ")[0])).toEqual(["`build`"]);
  });
});

test("more commands than cores all run, and no more than the cores start together", () => {
  const slots = Math.max(2, availableParallelism());
  const names = Array.from({ length: slots + 2 }, (_, at) => `c${at}`);
  const line = (name) => `echo ${name} + >> order.out; sleep 0.1; echo ${name} - >> order.out`;
  const commands = Object.fromEntries(names.map((name) => [name, line(name)]));
  const project = projectWith({ commands }).write({ "a.txt": "b" });
  expect(project.check().report.verdict).toBe("pass");
  const order = linesOf(project, "order.out");
  expect(order).toHaveLength(names.length * 2);
  expect(order.slice(0, slots + 1).some((line) => line.endsWith("-"))).toBe(true);
});

describe("an app's build", () => {
  const BUILD = "echo built >> builds.out; mkdir -p dist; cp a.txt dist/";
  const flows = { reads: [{ exec: "grep -q b dist/a.txt" }] };
  const buildsWith = (command, app = {}) => {
    const config = {
      commands: { build: command },
      apps: { cli: { build: "sh b.sh", flows, ...app } },
    };
    const project = projectWith(config, { "b.sh": BUILD }).write({ "a.txt": "b" });
    expect(project.check().report.verdict).toBe("pass");
    return linesOf(project, "builds.out").length;
  };

  test("is the one that a command has just made", () => {
    expect(buildsWith("true && sh b.sh")).toBe(1);
  });

  test("is made anew when the command went on after it, or had other variables", () => {
    expect(buildsWith("sh b.sh && rm -r dist")).toBe(2);
    expect(buildsWith("sh b.sh", { env: { MODE: "app" } })).toBe(2);
  });

  test("is made anew when the command's pass is only remembered", () => {
    const config = { commands: { build: "sh b.sh" }, apps: { cli: { build: "sh b.sh", flows } } };
    const project = projectWith(config, { "b.sh": BUILD }).write({ "a.txt": "b" });
    project.check("--gate", "commands");
    project.remove("dist/a.txt");
    expect(project.check().report.verdict).toBe("pass");
  });

  test.each([
    ["--sourcemap --outDir dist", ["build --sourcemap --outDir dist"]],
    ["--minify false", ["build", "build --minify false"]],
  ])("with Vite and `%s` takes the runs %j", (flags, runs) => {
    const build = `npx vite build ${flags}`;
    const project = projectWith(
      {
        commands: { build: "npm run build" },
        apps: { cli: { build, flows: { runs: [{ exec: "true" }] } } },
      },
      { "package.json": JSON.stringify({ scripts: { build: "true && vite build" } }) },
    );
    const program = "node_modules/.bin/vite";
    const note =
      'require("fs").appendFileSync("vite.out", process.argv.slice(2).join(" ") + "\\n")';
    project.write({ [program]: `#!/usr/bin/env node\n${note}`, "a.txt": "b" });
    chmodSync(project.path(program), 0o755);
    expect(project.check().report.verdict).toBe("pass");
    expect(linesOf(project, "vite.out")).toEqual(runs);
  });
});

describe("the tests nearest to a change", () => {
  const source = (value) => `exports.value = ${value};\n`;
  const testOf = (name, extra = "") => `const { test } = require("node:test");
const assert = require("node:assert");
const { value } = require("../src/${name}.js");
require("node:fs").appendFileSync("ran.out", "${name}\\n");
test("${name} is one", () => { ${extra} assert.equal(value, 1); });
`;
  const suite = (more = {}) =>
    projectWith(
      { commands: { test: "node --test", lint: "sh lint.sh" } },
      {
        "lint.sh": "grep -q slow a.txt && sleep 60 && touch linted.out; true",
        ...Object.fromEntries(
          ["a", "b", "c", "d"].flatMap((name) => [
            [`src/${name}.js`, source(1)],
            [`test/${name}.test.js`, testOf(name)],
          ]),
        ),
        ...more,
      },
    );

  test("block at once, and the whole suite has the last word on the same files", () => {
    const project = suite();
    const turn = project.turn();
    project.write({ "src/c.js": source(2) });
    const { reason } = turn.stop().json;
    expect(reason).toContain("in the tests nearest to the change");
    expect(reason).toContain("c is one");
    expect(linesOf(project, "ran.out")).toEqual(["c"]);
    expect(turn.stop().json.reason).not.toContain("nearest");
    expect(new Set(linesOf(project, "ran.out")).size).toBe(4);
  });

  test("end the other commands when they fail", () => {
    const project = suite();
    const turn = project.turn();
    project.write({ "src/c.js": source(2), "a.txt": "slow" });
    expect(turn.stop().json.reason).not.toContain("`lint`");
    expect(project.has("linted.out")).toBe(false);
  });

  test("never stand in for the whole suite", () => {
    const project = suite({ "test/d.test.js": testOf("d", 'assert(!require("../src/a.js").x);') });
    const turn = project.turn();
    project.write({ "src/a.js": `${source(1)}exports.x = 1;\n` });
    expect(turn.stop().json.reason).toContain("d is one");
  });

  test("do not block for a failure that was there before", () => {
    const project = suite({ "src/c.js": source(2) });
    const turn = project.turn();
    project.write({ "src/c.js": `${source(2)}exports.other = 1;\n` });
    const { ending, told } = turn.stop();
    expect(ending).toBe("told");
    expect(told).toContain("as it did before this turn");
  });
});
