import { describe, expect, test } from "bun:test";
import { chmodSync, cpSync, lstatSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { BINARY } from "./support/builds.ts";
import { execute, FAULT, Project } from "./support/project.ts";
import { scratchFolder } from "./support/scratch.ts";

const SETTINGS = ".claude/settings.json";
const LAUNCHER = ".claude/hooks/notyet.sh";
const USERS = {
  permissions: { allow: ["Bash(ls)"] },
  hooks: { Stop: [{ hooks: [{ type: "command", command: "say done" }] }] },
  model: "x",
};
const create = (files, name = "my äpp") =>
  Project.create(files, { name, build: { command: [BINARY], env: {} } });
const state = (project) =>
  execute(
    ["sh", "-c", "find . -path ./.git -prune -o -type f -print0 | sort -z | xargs -0 cksum"],
    { cwd: project.root },
  ).stdout;

function installed(files) {
  const project = create(files);
  expect(project.run(["init"]).code).toBe(0);
  return project;
}

describe("init", () => {
  test("writes the committed files, and ignores the binary and the report", () => {
    const project = installed().write({ ".claude/notyet-report.md": "" });
    expect(project.git("ls-files", "--others", "--exclude-standard").split("\n")).toEqual([
      ".claude/hooks/.gitattributes",
      LAUNCHER,
      ".claude/notyet.schema.json",
      ".claude/notyet.yaml",
      SETTINGS,
      ".claude/skills/notyet-goal/SKILL.md",
      ".claude/skills/notyet-review/SKILL.md",
      ".claude/skills/notyet/SKILL.md",
      ".gitignore",
    ]);
    expect(JSON.parse(project.read(SETTINGS)).hooks.Stop).toEqual([
      {
        hooks: [
          {
            type: "command",
            command: `\${CLAUDE_PROJECT_DIR}/${LAUNCHER}`,
            args: ["hook"],
            timeout: 600,
          },
        ],
      },
    ]);
    expect(project.check("--strict")).toMatchObject({ code: 0, found: [] });
  });

  test("changes nothing when run again, from outside or by the installed copy", () => {
    const project = installed();
    const before = state(project);
    for (const program of [BINARY, project.path(".claude/hooks/notyet")]) {
      expect(execute([program, "init"], { cwd: project.root }).stdout).not.toMatch(
        /^(created|updated)/m,
      );
    }
    expect(state(project)).toBe(before);
  });

  test("--dry-run changes nothing", () => {
    const project = create();
    expect(project.run(["init", "--dry-run"]).stdout).toContain(`would create  ${SETTINGS}`);
    expect([project.git("status", "--porcelain", "--ignored"), project.has(".git/notyet")]).toEqual(
      ["", false],
    );
  });

  test("keeps every other setting, the file's style and mode, and a link", () => {
    const project = create({
      "dotfiles/settings.json": `\uFEFF${JSON.stringify(USERS, null, "\t").replaceAll("\n", "\r\n")}`,
      ".claude/x": "",
    });
    chmodSync(project.path("dotfiles/settings.json"), 0o600);
    symlinkSync("../dotfiles/settings.json", project.path(SETTINGS));
    project.run(["init"]);
    const text = project.read(SETTINGS);
    expect(JSON.parse(text)).toMatchObject({
      ...USERS,
      hooks: { Stop: [USERS.hooks.Stop[0], {}] },
    });
    expect(text).not.toMatch(/[^\r]\n|^ /m);
    expect([
      lstatSync(project.path(SETTINGS)).isSymbolicLink(),
      statSync(project.path(SETTINGS)).mode & 0o777,
    ]).toEqual([true, 0o600]);
  });

  test.each(['{"a": 1,}', "[]", '{"hooks": []}', '{"hooks": {"PreToolUse": [{"command": "x"}]}}'])(
    "leaves everything untouched for settings %p",
    (text) => {
      const project = create({ [SETTINGS]: text });
      expect(project.run(["init"])).toMatchObject({
        code: 3,
        stderr: expect.stringMatching(/settings\.json is .*Nothing was changed/),
      });
      expect(project.git("status", "--porcelain", "--ignored")).toBe("");
    },
  );

  test("writes no file when one of them cannot be written", () => {
    const project = create({ ".claude/skills": "a file in a folder's place" });
    expect(project.run(["init"])).toMatchObject({
      code: 3,
      stderr: expect.stringContaining("cannot write"),
    });
    expect(project.git("status", "--porcelain", "--ignored")).toBe("");
  });
});

describe("uninstall", () => {
  test.each([
    [{ "README.md": "" }],
    [{ [SETTINGS]: `${JSON.stringify(USERS, null, 2)}\n`, ".gitignore": "dist/\r\n" }],
  ])("undoes init", (files) => {
    const project = installed(files);
    project.turn().stop();
    expect(execute([project.path(LAUNCHER), "uninstall"], { cwd: project.root }).code).toBe(0);
    expect(project.git("status", "--porcelain", "--ignored")).toBe("");
    expect([project.has(".git/notyet"), project.has(".claude/hooks")]).toEqual([false, false]);
  });

  test("keeps a config that the user edited", () => {
    const project = installed();
    project
      .write({ ".claude/notyet.yaml": `${project.read(".claude/notyet.yaml")}attempts: 5\n` })
      .run(["uninstall"]);
    expect(project.git("status", "--porcelain", "-uall")).toBe("?? .claude/notyet.yaml");
  });
});

describe("doctor", () => {
  test("proves a sound install", () => {
    expect(installed().run(["doctor"])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("a planted fault was blocked"),
    });
  });

  test.each([
    ["no install", (project) => project.run(["uninstall"]), "No working hook is registered"],
    [
      "a missing binary",
      (project) => project.remove(".claude/hooks/notyet"),
      "NOTHING IS BEING CHECKED",
    ],
    [
      "a launcher that cannot run",
      (project) => chmodSync(project.path(LAUNCHER), 0o644),
      "is not executable",
    ],
    [
      "a launcher that does nothing",
      (project) => project.write({ [LAUNCHER]: "#!/bin/sh\nexit 0\n" }),
      "A planted fault was not blocked",
    ],
    [
      "disabled hooks",
      (project) => project.write({ ".claude/settings.local.json": '{"disableAllHooks":true}' }),
      "sets disableAllHooks",
    ],
    [
      "a broken config",
      (project) => project.write({ ".claude/notyet.yaml": "nope: 1\n" }),
      "notyet.yaml:1: unknown key",
    ],
  ])("names %s", (_, damage, message) => {
    const project = installed();
    damage(project);
    expect(project.run(["doctor"])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(message),
    });
  });
});

test("the binary works with nothing on the machine but git, whatever Bun's variables say", () => {
  const tools = scratchFolder();
  symlinkSync(Bun.which("git"), join(tools, "git"));
  const copy = join(scratchFolder(), "notyet");
  cpSync(BINARY, copy);
  const project = create();
  execute([copy, "init"], { cwd: project.root, env: { PATH: tools } });
  project.write({ "a.js": FAULT });
  const env = { PATH: tools, BUN_BE_BUN: "1", BUN_OPTIONS: "--version" };
  expect(execute([project.path(LAUNCHER), "check"], { cwd: project.root, env })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("dynamic-code-exec"),
  });
});
