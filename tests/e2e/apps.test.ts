import { expect, test } from "bun:test";
import { browserTest, edit, example, verify } from "../support/apps.ts";
import { processesIn, until } from "../support/processes.ts";

test.each(["items-api", "word-count"])("the example %s passes", (name) => {
  expect(verify(example(name))).toMatchObject({ code: 0, said: "" });
});

browserTest("the React example passes, is approved, and then fails on a change of style", () => {
  const project = example("greeter");
  expect(verify(project, "--approve")).toMatchObject({ code: 0, said: "" });
  expect(project.check("--quick").found).toEqual([
    `gate-changed .claude/notyet/screenshots/web/greets.greeting.${process.platform}.png:1`,
  ]);
  expect(verify(project.commit()).said).toBe("");
  const { rules, said } = verify(edit(project, "src/style.css", "#1a4f8b", "#8b1a1a"));
  expect([rules, project.has(/Difference: (\S+)/.exec(said)[1])]).toEqual([
    ["screenshot-changed"],
    true,
  ]);
});

test("run --detach keeps an app up until run --stop", async () => {
  const project = example("items-api");
  const [url] = /http:\S+/.exec(project.run(["run", "--detach"]).stdout);
  expect((await fetch(url)).status).toBe(404);
  expect(project.run(["run", "--stop"]).stdout).toBe("api is stopped.\n");
  expect(await until(() => processesIn(project.root).length === 0)).toBe(true);
  expect(
    edit(project, "server.mjs", "const items", "oops; const items").run(["run", "--detach"]),
  ).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("oops"),
  });
});
