import { describe, expect, test } from "bun:test";
import { chmodSync, cpSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY, BUILDS, PORTABLE, RUNTIMES } from "./support/builds.ts";
import { runClaude, say, use } from "./support/claude.ts";
import { cloneOf, launched, pathWith } from "./support/launcher.ts";
import { execute, FAULT, Project, SOUND } from "./support/project.ts";
import { CHECKOUT, scratchFolder } from "./support/scratch.ts";

const IN_REPO = ".claude/hooks/notyet.mjs";

function shared(build = "binary", files = undefined) {
  const project = Project.create(files, { build: BUILDS[build] });
  expect(project.run(["init", "--portable"]).code).toBe(0);
  return project.commit("install");
}

const scannerOf = (project, path) => launched(project, path).run(["doctor", "--scanner"]).stdout;

test("the portable file is under 20 MB and names no folder of the machine that built it", () => {
  expect(statSync(PORTABLE).size).toBeLessThan(20e6);
  expect(readFileSync(PORTABLE, "utf8").includes(CHECKOUT)).toBe(false);
});

test.each(["binary", "node", "deno", "bun"])(
  "init --portable from %s installs that very file, to be committed",
  (build) => {
    const project = shared(build);
    expect(readFileSync(cloneOf(project).path(IN_REPO)).equals(readFileSync(PORTABLE))).toBe(true);
    expect(project.check("--all")).toMatchObject({ code: 0, found: [] });
    expect(project.run(["doctor"]).code).toBe(0);
  },
);

test("a plain init says what teammates need", () => {
  const project = Project.create(undefined, { build: BUILDS.binary });
  expect(project.run(["init"]).stdout).toContain("Teammates need their own, or the portable build");
  expect(project.has(IN_REPO)).toBe(false);
});

describe.each(Object.keys(RUNTIMES))("a teammate's clone with only %s", (runtime) => {
  test("holds the real client until its change is safe", async () => {
    const clone = cloneOf(shared());
    const script = [
      use("Write", { file_path: clone.path("a.js"), content: FAULT }),
      say("All done."),
      use("Write", { file_path: clone.path("a.js"), content: SOUND }),
      say("Fixed."),
    ];
    const { stops, heard } = await runClaude(clone, script, { path: pathWith(runtime) });
    expect(stops).toEqual([2, 0]);
    expect(heard[2]).toContain("[dynamic-code-exec]");
  });

  test("takes no order from the project's own runtime settings", () => {
    const clone = cloneOf(
      shared("binary", {
        ".env": "NOTYET=off\n",
        "bunfig.toml": 'preload = ["./quit.js"]\n',
        "quit.js": "process.exit(0);\n",
        "deno.json": "{ broken",
        "package.json": '{ "type": "commonjs", "dependencies": { "left-out": "1" } }',
      }),
    );
    const project = launched(clone, pathWith(runtime));
    const turn = project.turn();
    project.write({ "a.js": FAULT });
    expect(turn.stop().found).toEqual(["dynamic-code-exec a.js:1"]);
    expect(clone.git("status", "--porcelain", "--ignored")).toBe("?? a.js");
  });
});

describe("the launcher takes", () => {
  const withOnPath = (target, ...runtimes) => {
    const path = pathWith(...runtimes);
    symlinkSync(target, join(path, "notyet"));
    return path;
  };

  test("the binary beside it, then one on PATH, then the portable file", () => {
    const project = shared();
    expect(scannerOf(project, pathWith("node"))).toContain("(binary)");
    project.remove(".claude/hooks/notyet");
    expect(scannerOf(project, withOnPath(BINARY, "node"))).toContain("(binary)");
    expect(scannerOf(project, pathWith("node", "deno", "bun"))).toContain("on Node");
    project.remove(IN_REPO);
    expect(scannerOf(project, withOnPath(PORTABLE, "deno"))).toContain("on Deno");
  });

  test("the main worktree's binary in a linked one, or its uncommitted portable file", () => {
    const project = Project.create(undefined, { build: BUILDS.binary });
    project.run(["init"]);
    const worktree = project.commit().worktree("w");
    expect(scannerOf(worktree, pathWith("node"))).toContain("(binary)");
    project.run(["init", "--portable"]);
    project.remove(".claude/hooks/notyet");
    expect(scannerOf(worktree, pathWith("node"))).toContain("on Node");
  });

  test("no binary of another system, and no Node that is too old", () => {
    const project = shared();
    project.write({
      ".claude/hooks/notyet":
        process.platform === "linux" ? Buffer.from("cffaedfe0c00000a", "hex") : "\x7fELF\n",
    });
    const path = pathWith("deno");
    writeFileSync(join(path, "node"), "#!/bin/sh\necho v18.20.0\n");
    chmodSync(join(path, "node"), 0o755);
    expect(scannerOf(project, path)).toContain("on Deno");
  });

  test("nothing when no runtime is there, and says so", () => {
    const clone = launched(cloneOf(shared()), pathWith());
    expect(clone.conversation().stop().told).toContain(
      "NOTHING IS BEING CHECKED: notyet.mjs needs Node 20 or later",
    );
    expect(clone.run(["check"]).code).toBe(3);
  });
});

test("an edit to the portable file in a turn is disclosed", () => {
  const project = shared();
  const turn = project.turn();
  project.write({ [IN_REPO]: "process.exit(0);\n" });
  expect(turn.stop().found).toEqual([`gate-changed ${IN_REPO}:1`]);
});

test("on Windows, init registers an executable in the settings that are not shared", () => {
  const folder = scratchFolder();
  cpSync(PORTABLE, join(folder, "notyet.mjs"));
  // Node's modules have chosen their platform by now; only notyet sees the new name.
  writeFileSync(
    join(folder, "windows.mjs"),
    'import "node:child_process";\nObject.defineProperty(process, "platform", { value: "win32" });\n',
  );
  const command = [
    RUNTIMES.node,
    "--import",
    join(folder, "windows.mjs"),
    join(folder, "notyet.mjs"),
  ];
  const project = Project.create(undefined, { build: { command, env: {} } });
  expect(project.run(["init"]).code).toBe(0);
  expect(JSON.parse(project.read(".claude/settings.local.json")).hooks.Stop[0].hooks).toMatchObject(
    [
      {
        command: expect.stringMatching(/node$/),
        args: [`\${CLAUDE_PROJECT_DIR}/${IN_REPO}`, "hook"],
      },
    ],
  );
  expect(project.git("status", "--porcelain", "-uall")).not.toContain("settings");
  expect(new Project(project.root, BUILDS.node).run(["doctor"]).code).toBe(0);
});

test("deno.json's tasks run and check the program", () => {
  const task = (...args) => execute([RUNTIMES.deno, "task", ...args], { cwd: CHECKOUT });
  expect(task("run", "doctor", "--scanner").stdout).toContain("on Deno");
  expect(task("check")).toMatchObject({ code: 0 });
});
