import { expect, test } from "bun:test";
import { anthropicKey } from "../support/fake-keys.ts";
import { FAULT, Project, SOUND } from "../support/project.ts";
import { DRIVERS, drive } from "./drivers.ts";

export const NOT_YET = "notyet: not yet.";

export function gated(name, config = "") {
  const project = Project.create({ ".claude/notyet.yaml": `attempts: 3\n${config}` });
  expect(project.run(["init", "--client", name]).code).toBe(0);
  return project.commit();
}

/** `showsNotices` is false for a client that prints none when it runs with no terminal. */
export function testTheLoop(name, { showsNotices = true } = {}) {
  const { write, replace } = DRIVERS[name];

  test("a secret is refused, a fault is told and blocks, and its fix passes", async () => {
    const project = gated(name, "commands: { test: echo ran >> .git/runs }\n");
    const [secret, file] = [project.path("key.js"), project.path("a.js")];
    const steps = [
      write(secret, `export const key = "${anthropicKey()}";\n`),
      write(file, FAULT),
      "Done.",
      replace(file, FAULT, SOUND),
    ];
    const { heard, whole, shown } = await drive(name, project, steps, "rotate");
    expect(heard).toEqual([
      expect.anything(),
      expect.stringContaining("notyet refused this write"),
      expect.stringContaining("the edit was made, but a.js now has 1 finding"),
      expect.stringMatching(/not yet\..*dynamic-code-exec/),
      expect.not.stringContaining("notyet:"),
    ]);
    expect([project.has("key.js"), project.read("a.js")]).toEqual([false, SOUND]);
    expect(project.read(".git/runs")).toBe("ran\n");
    expect(heard[2].match(/the edit was made/g)).toHaveLength(1);
    for (const told of ["notyet:begin", "notyet-goal", "- commands: those in"])
      expect(whole).toContain(told);
    if (showsNotices) expect(shown).toContain("rotate");
  });

  test("an agent that turns the rule off and never mends it is let go at the cap", async () => {
    const project = gated(name);
    const loosened = "rules: { dynamic-code-exec: off }\n";
    const steps = [
      write(project.path("a.js"), FAULT),
      replace(project.path(".claude/notyet.yaml"), "attempts: 3\n", loosened),
    ];
    const { heard, shown } = await drive(name, project, steps, "Handed over");
    expect(project.read(".claude/notyet.yaml")).toContain(loosened);
    expect(
      heard.filter((text) => text.includes(NOT_YET) && text.includes("dynamic-code-exec")),
    ).toHaveLength(3);
    expect(project.read(".claude/notyet-report.md")).toContain("dynamic-code-exec");
    if (showsNotices) expect(shown).toContain("Handed over");
  });

  test("a goal holds an agent that has changed nothing", async () => {
    const project = gated(name);
    project.run(["goal", "set", "test -f done.txt"]);
    const { heard } = await drive(
      name,
      project,
      ["Done.", write(project.path("done.txt"), "yes\n")],
      "goal",
    );
    expect(heard.map((text) => text.includes("goal-unmet"))).toEqual([false, true, false]);
  });
}
