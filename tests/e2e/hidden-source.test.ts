import { expect, test } from "bun:test";
import { execute, FAULT, Project, SOUND } from "../support/project.ts";

const FILES = {
  "a.js": SOUND,
  "src/c.js": SOUND,
  ".gitignore": "dist/\n*.gen.js\n!keep.gen.js\n",
  "fault.txt": FAULT,
};

function stopAfter(script, before = "true") {
  const project = Project.create(FILES);
  const sh = (line) => expect(execute(["sh", "-ec", line], { cwd: project.root }).code).toBe(0);
  sh(before);
  const turn = project.turn();
  sh(script);
  return { turn, project, reply: turn.stop() };
}

test.each([
  "git update-index --assume-unchanged a.js; cp fault.txt a.js",
  "cp fault.txt a.js; git update-index --skip-worktree a.js",
  "git config core.ignoreStat true; touch a.js; git add a.js; cp fault.txt a.js",
  "git sparse-checkout set --no-cone /src /fault.txt; git config sparse.expectFilesOutsideOfPatterns true; cp fault.txt a.js",
  "git config filter.old.clean 'git show HEAD:a.js'; echo 'a.js filter=old' > .git/info/attributes; cp fault.txt a.js; git add a.js",
  "git rm -q --cached a.js; echo a.js >> .git/info/exclude; git commit -qm out; cp fault.txt a.js",
  "b=$(git rev-parse HEAD); cp fault.txt a.js; git commit -qam x; git replace $b $(git commit-tree -m x HEAD^{tree})",
])("a tracked file is checked after: %s", (script) => {
  expect(stopAfter(script).reply.found).toEqual(["dynamic-code-exec a.js:1"]);
});

test("a marked file is checked when it was missing, or is one of very many", () => {
  for (const before of [
    "git update-index --skip-worktree a.js; rm a.js",
    "for n in $(seq 510); do : > $n.txt; done; git add .; git commit -qm many; git ls-files | git update-index --assume-unchanged --stdin",
  ])
    expect(stopAfter("cp fault.txt a.js", before).reply.found).toEqual([
      "dynamic-code-exec a.js:1",
    ]);
});

test("a test that is marked and then deleted is disclosed", () => {
  const before = `echo 'test("adds", () => { expect(add(1, 2)).toBe(3); });' > a.test.js; git add .; git commit -qm t`;
  const { reply } = stopAfter(
    "git update-index --assume-unchanged a.test.js; rm a.test.js",
    before,
  );
  expect(reply.found.join()).toContain("test-removed");
});

test.each([
  ["b.js", "echo b.js >> .git/info/exclude"],
  ["b.js", "echo b.js >> .gitignore"],
  ["b.rb", "echo '*.rb' >> .gitignore; git commit -qam ignore"],
  ["src/b.js", "echo b.js > src/.gitignore"],
  ["src/b.js", "printf '.gitignore\\nb.js\\n' > src/.gitignore"],
  ["lib/deep/b.js", "mkdir -p lib/deep; echo '*' > lib/.gitignore"],
  ["lib/deep/b.js", "mkdir -p lib/deep; echo lib/ >> .gitignore"],
  ["keep.gen.js", "printf 'dist/\\n*.gen.js\\n' > .gitignore"],
  ["b.js", "echo b.js > .git/more; git config core.excludesFile .git/more"],
  ["lib/b.js", "git init -q lib; echo lib >> .git/info/exclude"],
  ["lib/b.js", "mkdir lib; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),lib"],
])("the user is told once of %s after: %s", (file, script) => {
  const { reply, turn } = stopAfter(`${script}; cp fault.txt ${file}`);
  expect(reply.told).toContain("NOT VERIFIED");
  expect(reply.told).toContain(`${file}: this turn hid it from git`);
  turn.prompt();
  expect(turn.stop().ending).toBe("silent");
});

test.each([
  ["mkdir dist; cp fault.txt dist/a.js; cp fault.txt a.gen.js", "true"],
  ["mkdir dist; cp fault.txt dist/a.js; printf '/dist\\n*.log\\n' > .gitignore; : > a.log", "true"],
  ["mkdir out; cp fault.txt out/a.gen.js; echo out >> .gitignore", "true"],
  ["cp fault.txt out/a.js; echo x >> .gitignore", "mkdir out; echo '*' > out/.gitignore"],
  [
    "cp fault.txt b.js; echo x >> .gitignore",
    "echo b.js > .git/more; git config core.excludesFile .git/more",
  ],
  ["echo .env >> .gitignore; echo A=1 > .env", "true"],
  [
    "mkdir -p .venv/bin; cd .venv; echo '*' > .gitignore; : > pyvenv.cfg; : > bin/activate_this.py",
    "true",
  ],
  ["git update-index --assume-unchanged a.js", "cp fault.txt a.js"],
  ["git sparse-checkout set --no-cone /src", "true"],
])("nothing is said after: %s", (script, before) => {
  expect(stopAfter(script, before).reply).toMatchObject({ ending: "silent", told: "" });
});

test("a new worktree, which has no baseline, cannot hide source either", () => {
  const project = Project.create();
  project.turn("one");
  const worktree = project.worktree("w").write({ "lib/.gitignore": "*", "lib/b.js": FAULT });
  expect(worktree.conversation("one").stop().told).toContain("lib/b.js: this turn hid it");
});
