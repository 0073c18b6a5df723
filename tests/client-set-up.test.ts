import { describe, expect, test } from "bun:test";
import { chmodSync, lstatSync, symlinkSync } from "node:fs";
import fc from "fast-check";
import { writePlugin } from "../build/plugin.ts";
import { editsOfPatch } from "../src/clients/edits.ts";
import { CLIENTS } from "../src/clients/index.ts";
import { anthropicKey } from "./support/fake-keys.ts";
import { execute, FAULT, Project, SOUND } from "./support/project.ts";

const OTHERS = CLIENTS.slice(1);
const ALL = OTHERS.flatMap(({ name }) => ["--client", name]);
const THEIRS = {
  "AGENTS.md": "# Rules\r\n\r\nBe brief.",
  ".codex/hooks.json":
    '{\n  "hooks": {\n    "Stop": [\n      {\n        "hooks": []\n      }\n    ]\n  }\n}\n',
  ".gemini/settings.json": '{\n  // Theirs.\n  "theme": "dark"\n}\n',
  ".cursor/hooks.json":
    '{\n\t"version": 1,\n\t"hooks": {\n\t\t"stop": [\n\t\t\t{\n\t\t\t\t"command": "./audit.sh"\n\t\t\t}\n\t\t]\n\t}\n}\n',
};

const installed = (files, ...flags) => {
  const project = Project.create(files);
  expect(project.run(["init", ...flags]).code).toBe(0);
  return project.commit();
};

describe("init", () => {
  test("adds the clients whose folders are there, and says what is left to do", () => {
    const project = Project.create({ ".gemini/x": "", ".github/workflows/ci.yml": "" });
    const { stdout } = project.run(["init"]);
    expect(
      OTHERS.filter(({ settingsFiles }) => project.has(settingsFiles.shared)).map(
        ({ name }) => name,
      ),
    ).toEqual(["gemini"]);
    expect(stdout).toContain("For Gemini CLI, trust this folder");
    expect([project.has("GEMINI.md"), project.has("AGENTS.md")]).toEqual([true, false]);
  });

  test("changes nothing the second time, doctor proves each client, and uninstall restores every byte", () => {
    const project = Project.create(THEIRS);
    const before = project.git("rev-parse", "HEAD");
    project.run(["init", ...ALL]);
    project.commit().run(["init"]);
    expect(project.git("status", "--porcelain")).toBe("");
    const { stdout, code } = project.run(["doctor"]);
    for (const { name } of OTHERS)
      expect(stdout).toMatch(new RegExp(`ok +${name} +a planted fault was blocked`));
    expect(code).toBe(0);
    project.run(["uninstall"]);
    expect(project.commit().git("diff", before, "HEAD")).toBe("");
  });

  test("a new AGENTS.md does not hide CLAUDE.md", () => {
    expect(
      installed({ "CLAUDE.md": "Be brief.\n" }, "--client", "opencode").read("AGENTS.md"),
    ).toContain("are in CLAUDE.md");
  });

  test("a hook that is written as one shell line is known as notyet's", () => {
    const line = { type: "command", command: '"$CLAUDE_PROJECT_DIR"/.claude/hooks/notyet.sh hook' };
    const project = installed({
      ".claude/settings.json": JSON.stringify({ hooks: { Stop: [{ hooks: [line] }] } }),
    });
    expect(JSON.parse(project.read(".claude/settings.json")).hooks.Stop).toEqual([
      { hooks: [line] },
    ]);
    expect(project.run(["doctor"]).code).toBe(0);
    project.run(["uninstall"]);
    expect(project.has(".claude/settings.json")).toBe(false);
  });

  test("uninstall leaves links as links, and empties what they lead to", () => {
    const project = Project.create({
      "dots/settings.json": "{}\n",
      "dots/skills/.keep": "",
      ".claude/x": "",
    });
    for (const name of ["settings.json", "skills"])
      symlinkSync(`../dots/${name}`, project.path(`.claude/${name}`));
    project.remove("dots/skills/.keep").commit().run(["init"]);
    expect(project.run(["uninstall"]).code).toBe(0);
    expect(
      ["settings.json", "skills"].map((name) =>
        lstatSync(project.path(`.claude/${name}`)).isSymbolicLink(),
      ),
    ).toEqual([true, true]);
    expect(project.git("status", "--porcelain")).toBe("");
  });
});

test("an agent's edit that weakens any client's hooks is disclosed", () => {
  const project = installed(undefined, ...ALL);
  const edits = {
    ".codex/hooks.json": (text) => text.replace('"timeout": 600', '"timeout": 1'),
    ".codex/config.toml": () => "[features]\nhooks = false\n",
    ".gemini/settings.json": (text) =>
      text.replace("{", '{ "hooksConfig": { "disabled": ["notyet"] },'),
    ".github/hooks/notyet.json": (text) => text.replaceAll('copilot"', 'copilot || true"'),
    ".github/copilot/settings.local.json": () => '{ "disableAllHooks": true }',
    ".opencode/plugins/notyet.js": (text) => text.replace("await stop(id, turn);", ""),
    ".cursor/hooks.json": () => "{",
  };
  const turn = project.turn();
  for (const [path, edit] of Object.entries(edits))
    project.write({ [path]: edit(project.has(path) ? project.read(path) : "") });
  expect(
    turn
      .stop()
      .found.map((one) => one.replace(/:\d+$/, ""))
      .toSorted(),
  ).toEqual(
    Object.keys(edits)
      .map((path) => `gate-changed ${path}`)
      .toSorted(),
  );
});

test("a stop's deadline follows the timeout that is registered", () => {
  const project = installed(
    { ".claude/notyet.yaml": "commands: { test: sleep 100 }\n" },
    "--client",
    "copilot",
  );
  const settings = ".github/hooks/notyet.json";
  project.write({ [settings]: project.read(settings).replace("600", "4") }).commit();
  const send = (name) =>
    project.run(["hook", "--client", "copilot"], {
      input: JSON.stringify({ hook_event_name: name, session_id: "1", cwd: project.root }),
    });
  send("UserPromptSubmit");
  project.write({ "a.js": SOUND });
  expect(JSON.parse(send("Stop").stdout)).toEqual({
    type: "progress",
    message: expect.stringContaining("NOT VERIFIED"),
  });
});

test("Cursor's whole loop, on written payloads", () => {
  const project = installed(undefined, "--client", "cursor");
  const send = (name, fields, args = ["hook", "--client", "cursor"]) => {
    const input = JSON.stringify({
      hook_event_name: name,
      conversation_id: "1",
      workspace_roots: [project.root],
      ...fields,
    });
    const { stdout, code } = project.run(args, { input });
    expect(code).toBe(0);
    return JSON.parse(stdout || "{}");
  };
  const writing = (content) => ({
    tool_name: "Write",
    tool_input: { file_path: project.path("a.js"), content },
  });
  expect(send("sessionStart").additional_context).toContain("notyet checks");
  expect(send("beforeSubmitPrompt", { prompt: "Write it." })).toEqual({ continue: true });
  expect(send("preToolUse", writing(`const key = "${anthropicKey()}";`)).permission).toBe("deny");
  project.write({ "a.js": FAULT });
  expect(send("postToolUse", writing(FAULT)).additional_context).toContain("dynamic-code-exec");
  expect(send("stop", { status: "aborted" })).toEqual({});
  expect(send("stop", { status: "completed" }, ["hook"])).toEqual({});
  for (let loop_count = 0; loop_count < 3; loop_count++) {
    const { followup_message: prompt } = send("stop", { status: "completed", loop_count });
    expect(prompt).toContain("dynamic-code-exec");
    send("beforeSubmitPrompt", { prompt });
  }
  expect(send("stop", { status: "completed", loop_count: 3 })).toEqual({});
  expect(project.read(".claude/notyet-report.md")).toContain("dynamic-code-exec");
});

test("every line that a patch adds is in the text after it, under the file's last name", () => {
  const lines = fc.array(fc.stringMatching(/^[\w @*+-]{1,12}$/), { minLength: 1, maxLength: 4 });
  const file = fc.record({
    isNew: fc.boolean(),
    moves: fc.boolean(),
    context: lines,
    added: lines,
  });
  fc.assert(
    fc.property(fc.array(file, { maxLength: 3 }), fc.constantFrom("\n", "\r\n"), (files, eol) => {
      const sections = files.flatMap(({ isNew, moves, context, added }, at) => [
        `*** ${isNew ? "Add" : "Update"} File: ${moves && !isNew ? `old${eol}*** Move to: ` : ""}f ${at}`,
        ...(isNew ? [] : ["@@", ...context.map((line) => ` ${line}`)]),
        ...added.map((line) => `+${line}`),
      ]);
      const edits = editsOfPatch(["*** Begin Patch", ...sections, "*** End Patch"].join(eol));
      expect(edits.map(({ path }) => path)).toEqual(files.map((_, at) => `f ${at}`));
      for (const [at, { added, context }] of files.entries())
        expect(edits[at].textAfter(context.join("\n"))).toContain(added.join("\n"));
    }),
    { seed: 1 },
  );
});

describe("init --git-hook", () => {
  const commits = (project, text) => {
    project.write({ "a.js": text }).git("add", "a.js");
    return execute(["git", "commit", "-qm", "change"], { cwd: project.root }).code === 0;
  };

  test.each([
    ["no hook", ".git/hooks", undefined],
    ["a shell hook that ends with exit", ".githooks", "#!/bin/sh\ntouch .git/ran\nexit 0\n"],
    [
      "a hook in another language",
      ".git/hooks",
      '#!/usr/bin/env node\nrequire("fs").writeFileSync(".git/ran", "");\n',
    ],
  ])("beside %s it refuses a fault, and uninstall restores it", (_, folder, theirs) => {
    const project = Project.create();
    const hook = `${folder}/pre-commit`;
    if (folder === ".githooks") project.git("config", "core.hooksPath", folder);
    if (theirs) chmodSync(project.write({ [hook]: theirs }).path(hook), 0o755);
    for (const _ of [1, 2]) expect(project.run(["init", "--git-hook"]).code).toBe(0);
    expect([commits(project, FAULT), commits(project, SOUND), project.has(".git/ran")]).toEqual([
      false,
      true,
      !!theirs,
    ]);
    project.run(["uninstall"]);
    expect(project.has(hook) ? project.read(hook) : undefined).toBe(theirs);
  });

  test("a folder that other repositories share is left alone", () => {
    const project = Project.create();
    project.git("config", "core.hooksPath", "../shared-hooks");
    expect(project.run(["init", "--git-hook"]).stderr).toContain("leads out of this repository");
    expect(project.has(".claude")).toBe(false);
  });
});

test("the plugin answers only where the project has no registration of its own", () => {
  const project = Project.create();
  const market = project.path(".git/market");
  writePlugin(market);
  const input = JSON.stringify({ hook_event_name: "Stop", session_id: "1", cwd: project.root });
  const stop = () =>
    execute(["sh", `${market}/notyet/hooks/notyet.sh`, "hook", "--plugin"], {
      input,
      cwd: project.root,
    }).code;
  project.write({ "a.js": FAULT });
  expect(stop()).toBe(2);
  project.remove("a.js").run(["init"]);
  project.commit().conversation("1").stop();
  project.write({ "a.js": FAULT }).conversation("1").prompt();
  project.write({ "b.js": FAULT });
  expect(stop()).toBe(0);
});
