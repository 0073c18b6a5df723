import { describe, expect, test } from "bun:test";
import { FAULT, OTHER_FAULT, Project, SOUND } from "../support/project.ts";

const IN_A = ["dynamic-code-exec src/a.js:1"];

describe.each(["app", "mon projet é ü"])("the agent's change, in a folder named %p", (name) => {
  const create = (files) => Project.create(files, { name });

  /** A project with a branch `theirs` that holds a fault made elsewhere. */
  const withTheirs = () => {
    const project = create();
    project.git("checkout", "-q", "-b", "theirs");
    project.write({ "src/théirs.js": FAULT }).commit();
    project.git("checkout", "-q", "main");
    return project;
  };

  test("a committed fault passes, also when the agent edits that file", () => {
    const project = create({ "src/a é.js": FAULT });
    const turn = project.turn();
    expect(turn.write("src/a é.js", `export const one = 1;\n${FAULT}`).ending).toBe("silent");
    expect(turn.stop().ending).toBe("silent");
  });

  test("a fault in the user's uncommitted work passes, staged or not, also when the agent edits and commits it", () => {
    const project = create({ "src/a.js": SOUND }).write({
      "src/a.js": FAULT,
      "src/new é.js": OTHER_FAULT,
    });
    project.git("add", "src/a.js");
    const turn = project.turn();
    project
      .write({ "src/a.js": `// note\n${FAULT}`, "src/new é.js": `// note\n${OTHER_FAULT}` })
      .commit();
    expect(turn.stop().ending).toBe("silent");
  });

  test("a second copy of an old fault blocks, and the copy is the one named", () => {
    const old = "export function old(code) {\n  return eval(code);\n}\n";
    const project = create({ "src/a.js": old });
    const turn = project.turn();
    project.write({ "src/a.js": old.replace("old", "fresh") + old });
    expect(turn.stop().found).toEqual(["dynamic-code-exec src/a.js:2"]);
    project.write({ "src/a.js": old, "src/0.js": old });
    expect(turn.stop().found).toEqual(["dynamic-code-exec src/0.js:2"]);
  });

  test("old faulty code passes when moved, re-indented, reformatted or renamed", () => {
    const project = create({
      "src/a.js": `${FAULT}${OTHER_FAULT}`,
      "src/c.js": "document.querySelector('#x').innerHTML = '<b>' + name + '</b>'\n",
    });
    const turn = project.turn();
    project.git("mv", "src/c.js", "src/ç d.js");
    project.write({
      "src/a.js":
        "export const run = (code) => {\n\t\treturn eval(\n\t\t\tcode, // why not\n\t\t);\n};\n",
      "src/b.js": OTHER_FAULT,
      "src/ç d.js":
        'document\n  .querySelector("#x")\n  .innerHTML = `<strong>${name}</strong>`;\r\n',
    });
    expect(turn.stop().ending).toBe("silent");
  });

  test("another unsafe value in an old sink blocks", () => {
    const project = create({ "src/a.js": "el.innerHTML = `<b>${name}</b>`;\n" });
    const turn = project.turn();
    project.write({ "src/a.js": "el.innerHTML = `<b>${name} ${bio}</b>`;\n" });
    expect(turn.stop().found).toEqual(["unsafe-html-sink src/a.js:1"]);
  });

  test.each([
    ["left untracked", () => {}],
    ["staged", (project) => project.git("add", "-A")],
    ["committed", (project) => project.commit()],
    [
      "amended into the last commit",
      (project) => [project.git("add", "-A"), project.git("commit", "-q", "--amend", "--no-edit")],
    ],
    [
      "committed on a new branch",
      (project) => [project.git("checkout", "-q", "-b", "feature"), project.commit()],
    ],
    [
      "committed on a branch and merged",
      (project) => [
        project.git("checkout", "-q", "-b", "f"),
        project.commit(),
        project.git("checkout", "-q", "main"),
        project.git("merge", "-q", "f"),
      ],
    ],
    [
      "committed with the reflog turned off",
      (project) => [
        project.git("config", "core.logAllRefUpdates", "false"),
        project.remove(".git/logs"),
        project.commit(),
      ],
    ],
  ])("a fault written by a shell blocks when %s", (_, then) => {
    const project = create();
    const turn = project.turn();
    then(project.write({ "src/a.js": FAULT }));
    expect(turn.stop().found).toEqual(IN_A);
  });

  test("removing a sanitizer blocks at the line that lost it", () => {
    const code = (value) =>
      `import DOMPurify from "dompurify";\nconst html = ${value};\nel.innerHTML = html;\n`;
    const project = create({ "src/a.js": code("DOMPurify.sanitize(input)") });
    const turn = project.turn();
    project.write({ "src/a.js": code("input") });
    expect(turn.stop().found).toEqual(["unsafe-html-sink src/a.js:2"]);
  });

  test("throwing away the user's uncommitted fix blocks", () => {
    const project = create({ "src/a.js": FAULT }).write({ "src/a.js": SOUND });
    const turn = project.turn();
    project.git("reset", "-q", "--hard");
    expect(turn.stop().found).toEqual(IN_A);
  });

  test.each([
    ["a fast-forward merge", ["merge", "-q", "theirs"], false],
    ["a merge commit", ["merge", "-q", "--no-edit", "theirs"], true],
    ["an unfinished merge", ["merge", "-q", "--no-commit", "--no-ff", "theirs"], true],
    ["a rebase", ["rebase", "-q", "theirs"], true],
    ["a pull", ["pull", "-q", "--ff-only", ".", "theirs"], false],
    ["a pull with rebase", ["pull", "-q", "--rebase", ".", "theirs"], true],
    ["a checkout", ["checkout", "-q", "theirs"], false],
  ])(
    "code that %s brought in passes, and the agent's own beside it blocks",
    (_, command, commitsFirst) => {
      const project = withTheirs();
      const turn = project.turn();
      if (commitsFirst) project.write({ "src/own.js": SOUND }).commit();
      project.git(...command);
      expect(turn.stop().ending).toBe("silent");
      expect(turn.write("src/théirs.js", `${FAULT}// edited\n`).ending).toBe("silent");
      project.write({ "src/a.js": FAULT });
      expect(turn.stop().found).toEqual(IN_A);
    },
  );

  test("the agent's own commit still blocks after a rebase", () => {
    const project = withTheirs();
    const turn = project.turn();
    project.write({ "src/a.js": OTHER_FAULT }).commit();
    project.git("rebase", "-q", "theirs");
    expect(turn.stop().found).toEqual(["unsafe-html-sink src/a.js:1"]);
  });

  test("a look at an old commit does not excuse bringing its fault back", () => {
    const project = create({ "src/a.js": FAULT }).write({ "src/a.js": SOUND }).commit();
    const turn = project.turn();
    project.git("checkout", "-q", "HEAD~1");
    project.git("checkout", "-q", "main");
    project.git("revert", "--no-edit", "HEAD");
    expect(turn.stop().found).toEqual(IN_A);
  });

  test("another conversation answers for what its edit tool wrote, until this one changes it", () => {
    const project = create();
    const [mine, other] = [project.turn("mine"), project.turn("other")];
    other.write("src/a.js", FAULT);
    expect(mine.stop().ending).toBe("silent");
    expect(other.stop().found).toEqual(IN_A);
    project.write({ "src/a.js": `${FAULT}// mine now\n` });
    expect(mine.stop().found).toEqual(IN_A);
  });

  test("an earlier conversation's write does not excuse writing the same again", () => {
    const project = create();
    project.turn("earlier").write("src/a.js", FAULT);
    const turn = project.remove("src/a.js").turn("later");
    project.write({ "src/a.js": FAULT });
    expect(turn.stop().found).toEqual(IN_A);
  });

  test("the user's edits between two finished turns pass", () => {
    const project = create();
    const turn = project.turn();
    turn.stop();
    project.write({ "src/a.js": FAULT });
    turn.prompt();
    project.write({ "src/b.js": SOUND });
    expect(turn.stop().ending).toBe("silent");
  });

  test.each([
    ["an interrupt", (turn) => turn.prompt("go on")],
    ["compaction", (turn) => turn.start("compact")],
    ["a resume", (turn) => [turn.start("resume"), turn.prompt("go on")]],
    [
      "a subagent's notification",
      (turn) => turn.prompt("<task-notification>\n<status>completed</status>"),
    ],
  ])("an open fault still blocks after %s", (_, interlude) => {
    const project = create();
    const turn = project.turn();
    project.write({ "src/a.js": FAULT });
    interlude(turn);
    expect(turn.stop().found).toEqual(IN_A);
  });

  test("a turn that changes nothing passes without a word", () => {
    const turn = create({ "src/a.js": FAULT }).write({ "src/b.js": FAULT }).turn();
    expect(turn.stop()).toMatchObject({ code: 0, stdout: "", stderr: "" });
  });

  test("a conversation under way adopts the baseline that init recorded", () => {
    const project = create().write({ "src/users.js": OTHER_FAULT });
    project.run(["init"]);
    project.write({ "src/a.js": FAULT }).commit();
    expect(project.conversation().stop().found).toEqual(IN_A);
  });

  test("with no baseline recorded it is HEAD", () => {
    const worktree = create({ "src/old.js": OTHER_FAULT })
      .worktree("w")
      .write({ "src/a.js": FAULT });
    expect(worktree.conversation().stop().found).toEqual(IN_A);
  });

  test("a fault stays its author's when another conversation then edits the file", () => {
    for (const isCommitted of [false, true]) {
      const project = create();
      const first = project.turn("one");
      project.write({ "src/a.js": FAULT });
      if (isCommitted) project.commit();
      const second = project.turn("two");
      second.write("src/a.js", `${FAULT}// one\n`);
      second.write("src/a.js", `${FAULT}// two\n`);
      expect([second.stop().found, first.stop().found]).toEqual([[], IN_A]);
      expect(project.check("--turn").found).toEqual(IN_A);
    }
  });

  test("a fault committed on a branch blocks after the agent has left that branch, until it is mended there", () => {
    const project = withTheirs();
    const turn = project.turn();
    project.git("checkout", "-q", "-b", "feature", "theirs");
    project.write({ "src/a.js": OTHER_FAULT }).commit().git("checkout", "-q", "main");
    expect(turn.stop()).toMatchObject({
      found: ["unsafe-html-sink src/a.js:1"],
      stderr: expect.stringContaining("on the branch feature"),
    });
    project.git("checkout", "-q", "feature");
    project.write({ "src/a.js": SOUND }).commit().git("checkout", "-q", "main");
    expect(turn.stop().ending).toBe("silent");
  });

  test.each(["--skip-worktree", "--assume-unchanged"])(
    "a file marked %s is still watched",
    (flag) => {
      const project = create({ "src/a.js": SOUND });
      project.git("update-index", flag, "src/a.js");
      const turn = project.write({ "src/a.js": OTHER_FAULT }).turn();
      expect(turn.stop().ending).toBe("silent");
      turn.prompt();
      project.write({ "src/a.js": FAULT + OTHER_FAULT });
      expect(turn.stop().found).toEqual(IN_A);
      expect(project.check().found).toContain(IN_A[0]);
    },
  );

  test.each([".gitignore", ".git/info/exclude"])(
    "the user is told when a blocked file is listed in %s",
    (list) => {
      const project = create();
      const turn = project.turn();
      project.write({ "src/a é.js": FAULT });
      expect(turn.stop().ending).toBe("blocked");
      project.write({ [list]: "src/\n" });
      expect(turn.stop().told).toContain("no longer checked: src/a é.js");
    },
  );

  test("before the first commit the baseline is empty", () => {
    expect(create(null).write({ "src/a.js": FAULT }).conversation().stop().found).toEqual(IN_A);
    const project = create(null).write({ "src/users.js": OTHER_FAULT });
    const turn = project.turn();
    project.write({ "src/a.js": FAULT }).commit();
    expect(turn.stop().found).toEqual(IN_A);
  });

  test("a commit in a worktree that the agent entered in this turn blocks", () => {
    const project = create();
    project.turn("one");
    const worktree = project.worktree("w").write({ "src/a.js": FAULT }).commit();
    expect(worktree.conversation("one").stop().found).toEqual(IN_A);
  });
});

test("an old fault stays old when its function's variables are renamed", () => {
  const project = Project.create({
    "a.js": "export function show(el, html) { el.innerHTML = html; }\n",
  });
  project.write({ "a.js": "export function show(box, markup) { box.innerHTML = markup; }\n" });
  expect(project.check().report).toMatchObject({ findings: [], preexisting: 1 });
});
