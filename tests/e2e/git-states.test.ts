import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { execute, FAULT, OTHER_FAULT, Project, SOUND } from "../support/project.ts";

const IN_A = ["dynamic-code-exec a.js:1"];

test.each([
  ["the index", (project) => project.git("add", "a.js")],
  ["the last commit", (project) => project.commit()],
  ["the stash", (project) => project.git("stash")],
])("the user is told of a fault that is left only in %s", (place, putAside) => {
  const project = Project.create({ "a.js": SOUND });
  const turn = project.turn();
  putAside(project.write({ "a.js": FAULT }));
  project.write({ "a.js": SOUND });
  expect(turn.stop().told).toMatch(
    new RegExp(`only the work tree is verified.*dynamic-code-exec at a.js:1 in ${place}`),
  );
  turn.prompt();
  expect(turn.stop().ending).toBe("silent");
});

test("the user's own staged or stashed fault is not the agent's", () => {
  const project = Project.create({ "a.js": SOUND }).write({ "a.js": FAULT });
  project.git("add", "a.js");
  const turn = project.write({ "a.js": SOUND, "b.js": OTHER_FAULT }).turn();
  expect(turn.stop().ending).toBe("silent");
  project.git("reset", "-q");
  turn.prompt();
  project.git("stash", "-u");
  expect(turn.stop().ending).toBe("silent");
  turn.prompt();
  project.git("stash", "pop");
  expect(turn.stop().ending).toBe("silent");
});

test("a fault that the agent stashed blocks when a later turn pops it", () => {
  const project = Project.create();
  const turn = project.turn();
  project.write({ "a.js": FAULT }).git("stash", "-u");
  expect(turn.stop().told).toContain("in the stash");
  turn.prompt();
  project.git("stash", "pop");
  expect(turn.stop().found).toEqual(IN_A);
});

test("an old stash does not excuse a fault in a file that it left alone", () => {
  const project = Project.create({ "a.js": FAULT, "b.js": SOUND }).write({ "b.js": OTHER_FAULT });
  project.git("stash");
  const turn = project.write({ "a.js": SOUND }).commit().turn();
  project.git("stash", "pop");
  project.write({ "a.js": FAULT });
  expect(turn.stop().found).toEqual(IN_A);
});

test.each([false, true])(
  "a fault stays its author's when another conversation renames the file (committed: %p)",
  (commits) => {
    const project = Project.create();
    const first = project.turn("one");
    project.write({ "b.js": FAULT });
    if (commits) project.commit();
    const second = project.turn("two");
    project.remove("b.js");
    second.write("a.js", `${FAULT}// moved\n`);
    expect([second.stop().found, first.stop().found]).toEqual([[], IN_A]);
  },
);

test("finishing the user's rebase does not make its commits the agent's", () => {
  const project = Project.create();
  project.git("switch", "-qc", "side");
  project
    .write({ "c.txt": "side" })
    .commit()
    .write({ "old.js": OTHER_FAULT })
    .commit()
    .git("switch", "-q", "main");
  project.write({ "c.txt": "main" }).commit().git("switch", "-q", "side");
  expect(execute(["git", "rebase", "main"], { cwd: project.root }).code).toBe(1);
  const turn = project.turn();
  project.write({ "c.txt": "both", "a.js": FAULT }).git("add", "-A");
  project.git("rebase", "--continue");
  expect(turn.stop().found).toEqual(IN_A);
});

test.each([
  ["renamed in a commit", (project) => [project.git("mv", "old.js", "new.js"), project.commit()]],
  ["amended", (project) => project.git("commit", "-q", "--amend", "-m", "again")],
  ["uncommitted by a soft reset", (project) => project.git("reset", "-q", "--soft", "HEAD~")],
])("a fault on a branch that the agent checks out stays old when %s", (_, act) => {
  const project = Project.create();
  project.git("switch", "-qc", "side");
  project
    .write({ "b.js": SOUND })
    .commit()
    .write({ "old.js": OTHER_FAULT })
    .commit()
    .git("switch", "-q", "main");
  const turn = project.turn();
  project.git("switch", "-q", "side");
  act(project);
  project.write({ "a.js": FAULT });
  expect(turn.stop().found).toEqual(IN_A);
});

test("a file that git stores through a filter is compared as it is checked out", () => {
  const project = Project.create({ ".gitattributes": "*.js filter=coded\n" });
  project.git("config", "filter.coded.clean", "base64");
  project.git("config", "filter.coded.smudge", "base64 -d");
  const turn = project.write({ "src/old.js": OTHER_FAULT }).commit().turn();
  project.write({ "src/old.js": OTHER_FAULT + FAULT });
  expect(turn.stop().found).toEqual(["dynamic-code-exec src/old.js:2"]);
});

test.each([
  ["held NUL bytes", { "a.js": Buffer.from(FAULT, "utf16le") }],
  ["was too large", { "a.js": `${FAULT}${"// filler\n".repeat(250_000)}` }],
  [
    "is in LFS",
    {
      ".gitattributes": "*.js filter=lfs\n",
      "a.js": "version https://git-lfs.github.com/spec/v1\n",
    },
  ],
])("a finding in a file whose earlier version %s is told and does not block", (_, files) => {
  for (const project of [Project.create(files), Project.create().write(files)].slice(
    0,
    ".gitattributes" in files ? 1 : 2,
  )) {
    const turn = project.turn();
    project.write({ "a.js": FAULT });
    expect(turn.stop().told).toMatch(/NOT VERIFIED.*dynamic-code-exec at line 1 may be new or old/);
  }
});

test("a baseline whose commit git has pruned is told once", () => {
  const project = Project.create();
  const turn = project.turn();
  project.git("commit", "-q", "--amend", "-m", "again");
  project.git("reflog", "expire", "--expire=now", "--all");
  project.git("gc", "-q", "--prune=now");
  project.write({ "a.js": FAULT });
  expect(turn.stop().found).toEqual(IN_A);
  project.write({ "a.js": SOUND });
  expect(turn.stop().told).toMatch(/NOT VERIFIED.*pruned/);
  turn.prompt();
  expect(turn.stop().ending).toBe("silent");
});

test("a link that makes code of a text file is named as not checked", () => {
  const project = Project.create();
  const turn = project.turn();
  symlinkSync("a.txt", project.write({ "a.txt": FAULT }).path("a.js"));
  expect(turn.stop().told).toMatch(/NOT VERIFIED.*a.js: it is a symbolic link/);
});
