import { expect, test } from "bun:test";
import { FAULT, SOUND } from "../support/project.ts";
import { DRIVERS, drive } from "./drivers.ts";
import { gated, NOT_YET, testTheLoop } from "./loop.ts";

const { write, replace } = DRIVERS.copilot;

testTheLoop("copilot");

test("Claude Code's settings and the first release's launcher are enough to hold it", async () => {
  const project = gated("claude-code");
  const launcher = ".claude/hooks/notyet.sh";
  project.write({ [launcher]: project.read(launcher).replace(/.*set -- hook\n/, "") }).commit();
  const file = project.path("a.js");
  const { heard } = await drive("copilot", project, [
    write(file, FAULT),
    "Done.",
    replace(file, FAULT, SOUND),
  ]);
  expect(heard.map((text) => text.includes(NOT_YET))).toEqual([false, false, true, false]);
  expect(project.read("a.js")).toBe(SOUND);
});

test("what a subagent writes holds the main agent", async () => {
  const project = gated("copilot");
  const task = [
    "task",
    { agent_type: "general-purpose", prompt: "Write it.", description: "code", name: "coder" },
  ];
  const { heard } = await drive("copilot", project, [task, write(project.path("a.js"), FAULT)]);
  expect(heard.map((text) => text.includes(NOT_YET))).toEqual([
    false,
    false,
    false,
    false,
    true,
    true,
    true,
  ]);
});

test("a turn is handed over before the client stops asking", async () => {
  const project = gated("copilot");
  project.write({ ".claude/notyet.yaml": "attempts: 50\n" }).commit();
  const { shown } = await drive("copilot", project, [write(project.path("a.js"), FAULT)]);
  expect(shown).toContain("Handed over to you after 7 blocks");
});
