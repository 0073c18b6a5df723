import { describe, expect, test } from "bun:test";
import { anthropicKey } from "../support/fake-keys.ts";
import { FAULT, Project, SOUND } from "../support/project.ts";

const key = anthropicKey();
const SETTINGS = ".claude/settings.json";

test("SessionStart briefs the agent, and a prompt says nothing", () => {
  const conversation = Project.create().conversation();
  expect(conversation.start().json.hookSpecificOutput).toEqual({
    hookEventName: "SessionStart",
    additionalContext: expect.stringContaining("security"),
  });
  expect(conversation.prompt()).toMatchObject({ code: 0, stdout: "" });
});

describe("PreToolUse", () => {
  test("denies a write that adds a provider's key, and the user hears of it at the stop", () => {
    const turn = Project.create().turn();
    const reply = turn.beforeWrite("src/new/a.js", `const key = "${key}";\n`);
    expect(reply).toMatchObject({ code: 2, found: ["hardcoded-secret src/new/a.js:1"] });
    expect(reply.json.hookSpecificOutput.permissionDecision).toBe("deny");
    expect(reply.stdout + reply.stderr).not.toContain(key.slice(14, 30));
    expect(turn.stop().told).toMatch(/rotate.*the write was refused/);
  });

  test("judges an edit by its result", () => {
    const project = Project.create({ "a.js": `\r\nconst key = "${key.slice(0, 30)}REST";\r\n` });
    const tool_input = {
      file_path: project.path("a.js"),
      old_string: "REST",
      new_string: key.slice(30),
    };
    expect(project.turn().send("PreToolUse", { tool_name: "Edit", tool_input }).found).toEqual([
      "hardcoded-secret a.js:2",
    ]);
  });

  test("allows ignored files, files outside, a key that was there, a key on the move and a waived one", () => {
    const old = anthropicKey("old");
    const turn = Project.create({ ".gitignore": ".env\n", "old.js": `use("${old}");\n` }).turn();
    const writes = [
      [".env", `KEY=${key}\n`],
      ["../outside.txt", key],
      ["old.js", `// edited\nuse("${old}");\n`],
      ["moved.js", `export default "${old}";\n`],
      ["revoked.js", `use("${key}"); // verify-ignore: revoked, kept for a test\n`],
    ];
    for (const [name, content] of writes)
      expect([name, turn.beforeWrite(name, content).ending]).toEqual([name, "silent"]);
  });
});

describe("PostToolUse", () => {
  test("reports the edited file alone", () => {
    const project = Project.create();
    const turn = project.turn();
    project.write({ "other.js": FAULT });
    expect(turn.write("a.js", FAULT)).toMatchObject({
      code: 2,
      found: ["dynamic-code-exec a.js:1"],
    });
    expect(turn.write("a.js", SOUND).ending).toBe("silent");
  });

  test("leaves the first half of a move to the stop", () => {
    const turn = Project.create({ "old.js": FAULT }).turn();
    expect(turn.write("new.js", FAULT).ending).toBe("silent");
    expect(turn.stop().found).toEqual(["dynamic-code-exec new.js:1"]);
  });

  test("passes over a shell command", () => {
    const project = Project.create();
    const turn = project.turn();
    project.write({ "a.js": FAULT });
    expect(
      turn.send("PostToolUse", { tool_name: "Bash", tool_input: { command: "true" } }).ending,
    ).toBe("silent");
  });
});

describe("SubagentStop", () => {
  const subagent = { agent_id: "a1", agent_type: "general-purpose", stop_hook_active: false };

  test("holds a subagent in its own worktree, under the conversation's policy, but not compaction", () => {
    const project = Project.create().write({ ".claude/notyet.yaml": "attempts: 1\n" });
    project.turn("one");
    const inside = project.worktree("agent-a1").write({ "a.js": FAULT }).conversation("one");
    expect(inside.send("SubagentStop", { ...subagent, agent_type: "" }).ending).toBe("silent");
    expect(inside.send("SubagentStop", subagent).found).toEqual(["dynamic-code-exec a.js:1"]);
    expect(inside.send("SubagentStop", subagent).told).toContain("Handed over");
  });

  test("leaves a shared tree to Stop, also when that tree is a linked worktree", () => {
    for (const project of [Project.create(), Project.create().worktree("w")]) {
      const turn = project.turn();
      project.write({ "a.js": FAULT });
      expect(turn.send("SubagentStop", subagent).ending).toBe("silent");
      expect(turn.stop().ending).toBe("blocked");
    }
  });
});

describe("ConfigChange", () => {
  function installed() {
    const project = Project.create();
    project.run(["init"]);
    const turn = project.turn();
    const announce = (name) =>
      turn.send("ConfigChange", { source: "project_settings", file_path: project.path(name) });
    return { project, turn, announce, settings: JSON.parse(project.read(SETTINGS)) };
  }

  test("refuses, in a turn, a change that drops or disables the hooks, and allows others", () => {
    const { project, announce, settings } = installed();
    const { Stop, ...withoutStop } = settings.hooks;
    const endings = [
      { hooks: withoutStop },
      { ...settings, disableAllHooks: true },
      { ...settings, env: { NOTYET: "off" } },
      { ...settings, model: "x" },
    ].map(
      (edited) =>
        project.write({ [SETTINGS]: JSON.stringify(edited) }) && announce(SETTINGS).ending,
    );
    expect(endings).toEqual(["blocked", "blocked", "blocked", "silent"]);
    project.write({ ".claude/settings.local.json": '{"disableAllHooks":true}' });
    expect(announce(".claude/settings.local.json").ending).toBe("blocked");
    project.remove(SETTINGS);
    expect(announce(SETTINGS).ending).toBe("blocked");
  });

  test("allows the same between turns", () => {
    const { project, turn, announce } = installed();
    turn.stop();
    project.write({ [SETTINGS]: "{}" });
    expect(announce(SETTINGS).ending).toBe("silent");
  });

  test("lets uninstall through and tells the user", () => {
    const { project, announce } = installed();
    project.run(["uninstall"]);
    expect(announce(SETTINGS)).toMatchObject({
      code: 0,
      told: expect.stringContaining("uninstall"),
    });
  });
});

test.each([
  { hook_event_name: "Notification" },
  { hook_event_name: "afterAgentThought", conversation_id: "1" },
  { toolName: "edit" },
])("another client's event %j passes quietly", (event) => {
  expect(Project.create().run(["hook"], { input: JSON.stringify(event) })).toEqual({
    code: 0,
    stdout: "",
    stderr: "",
  });
});
