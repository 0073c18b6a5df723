import { expect, test } from "bun:test";
import { readdirSync, statSync } from "node:fs";
import { execute, FAULT, Project, SOUND } from "../support/project.ts";

const IN_A = ["dynamic-code-exec src/a.js:1"];

test("notyet leaves the index, refs and objects alone, and keeps its state for the owner only", () => {
  const project = Project.create({ "src/a.js": SOUND }).write({
    "src/a.js": `${SOUND}\n`,
    "notes.txt": "private\n",
  });
  const snapshot = () =>
    execute(["sh", "-c", "find .git -type f -not -path '.git/notyet/*' | sort | xargs sha256sum"], {
      cwd: project.root,
    }).stdout;
  const before = snapshot();
  const turn = project.turn();
  turn.write("src/b.js", FAULT);
  turn.stop();
  for (const scope of [[], ["--staged"], ["--all"], ["--turn"], ["--base", "main"]])
    project.check(...scope);
  expect(snapshot()).toBe(before);
  const state = ["", ...readdirSync(project.path(".git/notyet"), { recursive: true })];
  expect(state.length).toBeGreaterThan(4);
  expect(
    state.filter((name) => statSync(project.path(`.git/notyet/${name}`)).mode & 0o077),
  ).toEqual([]);
});

test("an inherited GIT_DIR does not hide the change", () => {
  const [project, other] = [Project.create(), Project.create()];
  const turn = project.turn();
  project.write({ "src/a.js": FAULT });
  expect(
    turn.send("Stop", {}, { env: { GIT_DIR: other.path(".git"), GIT_WORK_TREE: other.root } })
      .found,
  ).toEqual(IN_A);
});

test("the whole tree is checked wherever the agent stands: a subfolder, a deleted folder, a nested clone", () => {
  const project = Project.create({ "sub/x.txt": "", ".gitignore": "clone/\n" });
  project.git("init", "-q", "clone");
  const turn = project.turn();
  project.write({ "src/a.js": FAULT });
  for (const folder of ["sub", "gone/away", "clone"])
    expect(turn.stop("done", { cwd: project.path(folder) }).found).toEqual(IN_A);
});
