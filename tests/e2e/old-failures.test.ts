import { expect, test } from "bun:test";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { execute, Project } from "../support/project.ts";
import { scratchFolder } from "../support/scratch.ts";

const CONFIG = ".claude/notyet.yaml";
/** Each file in checks/ is a test, which fails unless it says ok. */
const RUNNER = `echo run >> "$RUNS"; code=0
for file in checks/*; do grep -q ok "$file" || { echo "not ok 1 - $file"; code=1; }; done; exit $code`;

function suite(files, run = "sh run.sh") {
  const runs = join(scratchFolder(), "runs");
  const config = stringify({ commands: { check: { run, env: { RUNS: runs } } } });
  const project = Project.create({
    [CONFIG]: config,
    "run.sh": RUNNER,
    "checks/a": "ok",
    ...files,
  });
  return { project, count: () => readFileSync(runs, "utf8").split("\n").length - 1 };
}
const OLD = { ending: "told", told: expect.stringContaining("before this turn") };

test("a suite that is red already needs no set-up, and its baseline is run once", () => {
  const { project, count } = suite({ "checks/red": "no" });
  const turn = project.turn();
  project.write({ "checks/a": "bad" });
  expect(turn.stop().found).toEqual([`command-failed ${CONFIG}:2`]);
  project.write({ "checks/a": "ok again" });
  expect([turn.stop(), count()]).toMatchObject([OLD, 3]);
  turn.prompt();
  project.write({ "b.txt": "" });
  expect([turn.stop(), count()]).toMatchObject([OLD, 4]);
});

test("a test that was broken and mended once blocks when it is broken again", () => {
  const { project } = suite({});
  const turn = project.turn();
  for (const text of ["bad", "bad again"]) {
    project.write({ "checks/a": text });
    expect(turn.stop().ending).toBe("blocked");
    project.write({ "checks/a": "ok" });
    expect(turn.stop().ending).toBe("silent");
    turn.prompt();
  }
});

test("a recorded failure that the user has mended is no excuse", () => {
  const { project } = suite({ "checks/a": "red" });
  project.run(["init", "--record"]);
  const turn = project.write({ "checks/a": "ok" }).commit().turn();
  project.write({ "checks/a": "red" });
  expect(turn.stop().ending).toBe("blocked");
});

test("check --base excuses an old failure, and plain check does not", () => {
  const { project } = suite({ "checks/red": "no" });
  project.write({ "b.txt": "" });
  expect([project.check("--base", "HEAD").code, project.check().code]).toEqual([0, 1]);
  expect(project.write({ "checks/a": "no" }).check("--base", "HEAD").code).toBe(1);
});

test("mending one old failure of two passes", () => {
  const { project } = suite({ "checks/red": "no", "checks/too": "no" });
  const turn = project.turn();
  project.write({ "checks/too": "ok" });
  expect(turn.stop()).toMatchObject(OLD);
});

test.each([
  ["a binary file", (project) => project.write({ "checks/image": Buffer.from("\0no") })],
  ["a script's mode", (project) => chmodSync(project.path("start"), 0o644)],
])("a break in %s is not in the baseline's copy", (_, edit) => {
  const { project } = suite({ "checks/image": Buffer.from("\0ok"), start: "sh run.sh" }, "./start");
  chmodSync(project.path("start"), 0o755);
  const turn = project.commit().turn();
  edit(project);
  expect(turn.stop().ending).toBe("blocked");
});

test.each([
  [
    "the dependencies change",
    { "package.json": '{ "dependencies": { "a": "2" } }' },
    "package.json changed",
  ],
  ["an ignored .env is edited", { ".env": "A=1", "b.txt": "" }, "a .env file was edited"],
])("when %s, the baseline cannot be tried, which blocks and is said", async (_, files, words) => {
  const { project } = suite({ "checks/red": "no", ".gitignore": ".env" });
  const turn = project.turn();
  await Bun.sleep(30);
  project.write(files);
  expect(turn.stop().json.reason).toContain(`could not be tried: ${words}`);
});

test("failures that only the copying causes excuse nothing", () => {
  const { project } = suite(
    { "checks/b": "ok" },
    'test -e .cache/up || { echo "not ok 1 - checks/a"; echo "not ok 1 - checks/b"; exit 1; }; sh run.sh',
  );
  const turn = project.write({ ".gitignore": ".cache", ".cache/up": "" }).commit().turn();
  project.write({ "checks/a": "no" });
  expect(turn.stop().json.reason).toContain("fails in other ways too");
});

test("under an editable Python install, the baseline's copy runs its own source", () => {
  const files = { ".gitignore": ".venv\n__pycache__", "src/shop/__init__.py": "TAX = 1\n" };
  const { project } = suite(files, ".venv/bin/python -c 'import shop; assert shop.TAX == 1'");
  execute(["python3", "-m", "venv", "--without-pip", ".venv"], { cwd: project.root });
  const [site] = new Bun.Glob(".venv/lib/*/site-packages").scanSync({
    cwd: project.root,
    dot: true,
    onlyFiles: false,
  });
  writeFileSync(project.path(`${site}/shop.pth`), project.path("src"));
  const turn = project.turn();
  project.write({ "src/shop/__init__.py": "TAX = 22\n" });
  const { ending, json } = turn.stop();
  expect([ending, json.reason.includes("could not be tried")]).toEqual(["blocked", false]);
});

test("an app that does not start is old only if the baseline fails so too", () => {
  const serve =
    'require("http").createServer((_, r) => r.end()).listen(process.env.PORT, "127.0.0.1");\n';
  const project = Project.create({
    [CONFIG]: "apps: { api: { start: node s.cjs } }",
    "s.cjs": serve,
  });
  const turn = project.turn();
  for (const round of [1, 2]) {
    project.write({ "s.cjs": `missing(${round});` });
    expect(turn.stop().ending).toBe("blocked");
    project.write({ "s.cjs": serve });
    turn.stop();
    turn.prompt();
  }
  turn.stop();
  project.write({ "s.cjs": "missing();" }).commit();
  turn.prompt();
  project.write({ "b.txt": "" });
  expect(turn.stop()).toMatchObject(OLD);
});
