import { describe, expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import fc from "fast-check";
import { changedFunctions } from "../src/gates/runtime/coverage/changed-functions.ts";
import { PythonCoverage } from "../src/gates/runtime/coverage/python.ts";
import { scratchFolder } from "./support/scratch.ts";

function changedIn(files, before = {}) {
  const contentIn = (tree, path) =>
    path in tree ? { kind: "text", text: tree[path] } : { kind: "absent" };
  const reference = (paths) => new Map(paths.map((path) => [path, contentIn(before, path)]));
  return changedFunctions(
    { paths: Object.keys(files), read: (path) => contentIn(files, path), references: [reference] },
    () => true,
  );
}

const namesOf = (functions) => [...functions].map(({ name }) => name).sort();

function written(files, root = join(scratchFolder(), "mön app")) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

async function run(python, files, { env = {}, root = written(files), flags = [] } = {}) {
  const coverage = new PythonCoverage(scratchFolder(), await changedIn(files), root, env);
  const options = {
    cwd: root,
    env: { ...process.env, ...env, ...coverage.env },
    encoding: "utf8",
    timeout: 60_000,
  };
  const { stdout, stderr } = spawnSync(python, [...flags, "main.py"], options);
  const { ran, isComplete } = await coverage.collect();
  expect(stderr).toBe("");
  return {
    ran: namesOf(ran),
    lines: [...ran].map(({ line }) => line),
    isComplete,
    stdout: stdout.trim(),
    root,
  };
}

const PROGRAM = `import asyncio, functools, threading
def logged(fn):
    @functools.wraps(fn)
    def wrapper(*args):
        return fn(*args)
    return wrapper
@logged
@functools.lru_cache(
    maxsize=2,
)
def decorated():
    return 1
@logged
def decorated_idle():
    return 2
def in_thread():
    return 3
async def awaited():
    await asyncio.sleep(0)
def outer():
    def inner(): return 4
    def inner_idle(): return 5
    return inner()
class A:
    def go(self): return 6
    @property
    def größe(self): return 7
class B:
    def go(self): return 8
decorated(); outer(); A().go(); A().größe
thread = threading.Thread(target=in_thread); thread.start(); thread.join()
asyncio.run(awaited())
`;
const RAN = [
  "A.go",
  "A.größe",
  "awaited",
  "decorated",
  "in_thread",
  "inner",
  "logged",
  "outer",
  "wrapper",
];

// Python has had two ways to watch calls. NOTYET_TEST_PYTHONS lists more interpreters to try.
const pythons = ["python3", ...(process.env.NOTYET_TEST_PYTHONS?.split(delimiter) ?? [])].filter(
  (one) => Bun.which(one),
);

describe.each(pythons)("with %s", (python) => {
  test("threads, coroutines, decorators, methods and nested functions are told apart", async () => {
    expect(await run(python, { "main.py": PROGRAM })).toMatchObject({ ran: RAN, isComplete: true });
  });

  test("a BOM and CRLF change nothing", async () => {
    expect(
      (await run(python, { "main.py": `\uFEFF${PROGRAM.replaceAll("\n", "\r\n")}` })).ran,
    ).toEqual(RAN);
  });

  test("forked, spawned and killed processes lose nothing", async () => {
    const main = `import os, signal, subprocess, sys, work
if os.fork() == 0:
    work.forked()
    os._exit(0)
os.wait()
subprocess.run([sys.executable, "-c", "import work; work.spawned()"])
work.last()
os.kill(os.getpid(), signal.SIGKILL)`;
    const work = ["forked", "spawned", "last", "idle"]
      .map((name) => `def ${name}(): return 1\n`)
      .join("");
    expect((await run(python, { "main.py": main, "work.py": work })).ran).toEqual([
      "forked",
      "last",
      "spawned",
    ]);
  });

  test("twins in two files, or in one, are not mixed up", async () => {
    const twin = "def f(): return 1\n";
    const files = { "main.py": "import a\na.f()", "a.py": twin + twin, "b.py": twin + twin };
    expect((await run(python, files)).lines).toEqual([2]);
  });

  test("the app keeps its own PYTHONPATH and sitecustomize", async () => {
    const PYTHONPATH = written({ "sitecustomize.py": "OWN = 'mine'" });
    const main = "import sitecustomize\ndef f(): print(sitecustomize.OWN)\nf()";
    expect(await run(python, { "main.py": main }, { env: { PYTHONPATH } })).toMatchObject({
      ran: ["f"],
      stdout: "mine",
    });
  });

  test("a virtualenv behind a link is measured, and nothing is put into the project", async () => {
    const files = { "main.py": "def f(): return 1\nf()" };
    const [venv, root] = [join(scratchFolder(), "venv"), join(scratchFolder(), "link")];
    spawnSync(python, ["-m", "venv", "--without-pip", venv]);
    symlinkSync(written(files), root);
    expect((await run(join(venv, "bin/python"), files, { root })).ran).toEqual(["f"]);
    expect(readdirSync(root)).toEqual(["main.py"]);
  });

  test("an interpreter that ignores its environment is not taken for one that ran nothing", async () => {
    const result = await run(python, { "main.py": "def f(): return 1\nf()" }, { flags: ["-I"] });
    expect(result).toMatchObject({ ran: [], isComplete: false });
  });

  test("exactly the functions that are called are told as run", async () => {
    const shapes = fc.array(
      fc.record({ isCalled: fc.boolean(), decorators: fc.nat(2), gap: fc.nat(2) }),
      { minLength: 1 },
    );
    const property = fc.asyncProperty(shapes, async (all) => {
      const parts = all.map(({ isCalled, decorators, gap }, at) => {
        const head = "\n".repeat(gap) + "@same\n".repeat(decorators);
        return `${head}def f${at}():\n    return ${at}\n${isCalled ? `f${at}()\n` : ""}`;
      });
      const { ran } = await run(python, { "main.py": `same = lambda f: f\n${parts.join("")}` });
      expect(ran).toEqual(all.flatMap(({ isCalled }, at) => (isCalled ? `f${at}` : [])).sort());
    });
    await fc.assert(property, { seed: 1, numRuns: 5 });
  });
});

test("with no changed Python function, the app's processes are left alone", () => {
  expect(
    new PythonCoverage(scratchFolder(), [{ name: "f", file: "a.js", line: 1 }], "/app", {}).env,
  ).toEqual({});
});

test("migrations, settings, commands, tests and stubs are not the app's functions", async () => {
  const paths = [
    "shop/migrations/0001_a.py",
    "site/settings.py",
    "site/settings/dev.py",
    "manage.py",
    "shop/tests.py",
  ];
  const files = Object.fromEntries(
    [...paths, "shop/views.py"].map((path) => [path, "def f(): return 1\ndef stub(): ...\n"]),
  );
  expect(await changedIn(files)).toMatchObject([{ name: "f", file: "shop/views.py", line: 1 }]);
});

test.each([
  ["a comment", "a()", "a()  # why", []],
  ["a docstring", "def outer():\n", 'def outer():\n    """Words."""\n', []],
  ["a nested function", "return 1", "return 2", ["inner"]],
  ["indentation", "        b()", "    b()", ["outer"]],
])("a change to %s", async (_, from, to, expected) => {
  const before =
    "def outer():\n    def inner():\n        return 1\n    if x:\n        a()\n        b()\n";
  expect(
    namesOf(await changedIn({ "a.py": before.replace(from, to) }, { "a.py": before })),
  ).toEqual(expected);
});
