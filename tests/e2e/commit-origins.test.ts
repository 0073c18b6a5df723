import { expect, test } from "bun:test";
import { execute, FAULT, OTHER_FAULT, Project } from "../support/project.ts";

function sh(project, line) {
  const run = execute(["sh", "-ec", line], { cwd: project.root });
  if (run.code !== 0) throw new Error(`${line}: ${run.stderr}`);
}

function cloneOf(origin, ...flags) {
  origin.git("config", "uploadpack.allowFilter", "true");
  origin.git("config", "receive.denyCurrentBranch", "updateInstead");
  origin.git("clone", "-q", ...flags, `file://${origin.root}`, "../clone");
  return new Project(`${origin.root}/../clone`);
}

const OWN = "echo 1 > own.txt; git add .; git commit -qm own";
const PLUMB = "git add .; c=$(git commit-tree -p HEAD -m x $(git write-tree))";

test.each([
  "git pull -q origin main:other",
  "git fetch -q; git checkout -qB main origin/main",
  "git fetch -q; git switch -qC main origin/main",
  "git fetch -q; git update-ref HEAD origin/main; git reset -q --hard",
  "git fetch -q; GIT_REFLOG_ACTION=sync git merge -q origin/main",
  "git fetch -q ../app main; git checkout -qB main FETCH_HEAD",
  "git pull -q file://$PWD/../app main",
  "git config core.logAllRefUpdates false; rm -r .git/logs; git pull -q",
  `${OWN}; git pull -q --rebase origin main:other`,
  `${OWN}; git pull -q --no-rebase origin main:other`,
  "git pull -q; git push -q origin HEAD:copy",
  "git -C ../app push -q ../clone main:theirs; git reset -q --hard theirs",
  "git worktree add -q ../w -b w; cp ../app/theirs.js ../w; git -C ../w add .; git -C ../w commit -qm w; git worktree remove ../w; git checkout -qB main w",
])("a teammate's commit is not the agent's after: %s", (script) => {
  const origin = Project.create();
  const project = cloneOf(origin);
  const turn = project.turn();
  origin.write({ "theirs.js": OTHER_FAULT }).commit();
  sh(project, script);
  expect(project.has("theirs.js")).toBe(true);
  project.write({ "a.js": FAULT });
  expect(turn.stop().found).toEqual(["dynamic-code-exec a.js:1"]);
});

test.each([
  "git add .; git commit -qm x; git push -q; git fetch -q; git checkout -qB main origin/main",
  "git add .; git commit -qm x; git push -q ../app main; git reset -q --hard HEAD~; git pull -q",
  "git add .; GIT_REFLOG_ACTION=checkout git commit -qm x",
  "git add .; git commit -qm fast-forward",
  "git add .; git commit -qm x; git commit -q --amend -m y; git gc -q",
  "git switch -qc f; git add .; git commit -qm x; git switch -q main; git cherry-pick f; git branch -qD f",
  `${PLUMB}; git update-ref HEAD $c`,
  `${PLUMB}; git reset -q --hard $c`,
  `${PLUMB}; git reset -q --hard $(git commit-tree -p $c -m y $c^{tree})`,
  `${PLUMB}; git branch f $c; git reset -q --hard; git pull -q . f`,
  `${PLUMB}; git push -q origin $c:main; git reset -q --hard; git pull -q`,
  `${PLUMB}; git push -q origin $c:main; git reset -q --hard; git -C ../app commit -q --allow-empty -m more; git pull -q`,
  `export GIT_COMMITTER_DATE=2001-01-01T00:00:00; ${PLUMB}; unset GIT_COMMITTER_DATE; git reset -q --hard $c`,
])("the agent's commit is its own after: %s", (script) => {
  const project = cloneOf(Project.create());
  const turn = project.turn();
  sh(project.write({ "a.js": FAULT }), script);
  expect(turn.stop().found).toEqual(["dynamic-code-exec a.js:1"]);
});

test("a teammate who builds on the agent's pushed commit answers only for their own lines", () => {
  const filler = "// one\n// two\n// three\n";
  const origin = Project.create({ "a.js": filler });
  const project = cloneOf(origin);
  const turn = project.turn();
  project
    .write({ "a.js": FAULT + filler })
    .commit()
    .git("push", "-q");
  origin.write({ "a.js": FAULT + filler + OTHER_FAULT }).commit();
  project.git("pull", "-q");
  expect(turn.stop().found).toEqual(["dynamic-code-exec a.js:1"]);
});

test.each([
  ["--filter=blob:none", "partial clone"],
  ["--filter=tree:0", "partial clone"],
  ["--depth=1", "shallow clone"],
])("in a clone with %s, check --base names the cause, and its advice works", (flag, cause) => {
  const origin = Project.create({ "a.js": OTHER_FAULT });
  origin.git("branch", "target");
  const project = cloneOf(origin.write({ "a.js": OTHER_FAULT + FAULT }).commit(), flag);
  const { code, stderr } = project.run(["check", "--base", "origin/target"]);
  expect([code, stderr]).toEqual([3, expect.stringContaining(cause)]);
  sh(project, /Run `(git [^`]+)`/.exec(stderr)[1]);
  expect(project.check("--base", "origin/target").found).toEqual(["dynamic-code-exec a.js:2"]);
});
