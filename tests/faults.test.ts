import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { anthropicKey } from "./support/fake-keys.ts";
import { ENV, execute, FAULT, OTHER_FAULT, Project, SOUND } from "./support/project.ts";
import { scratchFolder } from "./support/scratch.ts";

const IN_A = ["dynamic-code-exec a.js:1"];

function spawnHook(project, session_id, hook_event_name, fields = {}) {
  const stdin = Buffer.from(
    JSON.stringify({ session_id, hook_event_name, cwd: project.root, ...fields }),
  );
  return Bun.spawn([...project.build.command, "hook"], {
    cwd: project.root,
    env: ENV,
    stdin,
    stderr: "ignore",
  });
}

function expectSoundState(project) {
  const records = readdirSync(project.path(".git/notyet"), { recursive: true }).filter((name) =>
    name.endsWith(".json"),
  );
  for (const name of records)
    expect(JSON.parse(project.read(`.git/notyet/${name}`)).version).toBe(1);
}

test("killed at any moment, it leaves sound state, its goal, and a fault that still blocks", async () => {
  const project = Project.create({ ".claude/notyet.yaml": "attempts: 1000\nmaxBlocks: 1000" });
  project.run(["goal", "set", "false"]);
  const turn = project.turn();
  project.write({ "a.js": FAULT });
  for (let delay = 0; delay < 120; delay += 3) {
    const hook = spawnHook(project, turn.id, delay % 2 ? "Stop" : "UserPromptSubmit");
    await Bun.sleep(delay);
    hook.kill("SIGKILL");
    await hook.exited;
    expectSoundState(project);
  }
  expect([turn.stop().found, project.run(["goal"]).stdout]).toEqual([
    IN_A,
    "Goal: `false` exits with 0.\n",
  ]);
});

test("16 hooks at once, of two conversations, each answer for their own fault", async () => {
  const project = Project.create({ ".claude/notyet.yaml": "attempts: 100" });
  const [first, second] = [project.turn("one"), project.turn("two")];
  first.write("a.js", FAULT);
  second.write("b.js", OTHER_FAULT);
  const hooks = Array.from({ length: 16 }, (_, at) =>
    spawnHook(project, at % 2 ? "two" : "one", "Stop"),
  );
  const files = await Promise.all(
    hooks.map(async (hook) => JSON.parse(await hook.stdout.text()).reason.match(/\w\.js/g)),
  );
  expect(files).toEqual(hooks.map((_, at) => [at % 2 ? "b.js" : "a.js"]));
  expectSoundState(project);
});

const NAMESPACE = ["unshare", "--map-root-user", "--mount"];
const inNamespaces = test.skipIf(execute([...NAMESPACE, "true"]).code !== 0 && !process.env.CI);

inNamespaces.each([
  [
    "full",
    'cp -r "$1" "$2/" && mount -t tmpfs -o size=64k none "$1" && cp -r "$2/notyet/." "$1" && { cat /dev/zero > "$1/filler" 2>/dev/null; true; }',
  ],
  ["read-only", 'mount --bind "$1" "$1" && mount -o remount,bind,ro "$1"'],
])(
  "with a %s state folder a fault still blocks once, the user is told, and nothing is lost",
  (_, mount) => {
    const project = Project.create();
    project.run(["goal", "set", "false"]);
    const turn = project.turn();
    project.write({ "a.js": FAULT });
    const command = [
      ...NAMESPACE,
      "sh",
      "-c",
      `${mount} && shift 2 && exec "$@"`,
      "sh",
      project.path(".git/notyet"),
      scratchFolder(),
      ...project.build.command,
    ];
    const confined = new Project(project.root, { command, env: {} }).conversation(turn.id);
    expect([confined.stop(), confined.stop()]).toMatchObject([
      { found: IN_A },
      { code: 0, told: expect.stringMatching(/NOT VERIFIED.*cannot write/) },
    ]);
    expect(confined.project.run(["goal", "set", "true"])).toMatchObject({
      code: 3,
      stderr: expect.stringContaining("cannot write"),
    });
    expect([turn.stop().found, project.run(["goal"]).stdout]).toEqual([
      IN_A,
      "Goal: `false` exits with 0.\n",
    ]);
  },
);

inNamespaces("a turn that began on a full disk is still open once there is room", () => {
  const project = Project.create();
  const turn = project.turn();
  turn.stop();
  const script = `cp -r .git/notyet "$0/" && mount -t tmpfs -o size=64k none .git/notyet && cp -r "$0/notyet" .git/
    cat /dev/zero > .git/notyet/filler 2>/dev/null
    echo "$PROMPT" | "$@" hook; echo 'eval(x)' > a.js; rm .git/notyet/filler
    echo "$PROMPT" | "$@" hook; echo "$STOP" | "$@" hook`;
  const event = (name) =>
    JSON.stringify({ hook_event_name: name, session_id: turn.id, cwd: project.root });
  const run = execute(
    [...NAMESPACE, "sh", "-c", script, scratchFolder(), ...project.build.command],
    {
      cwd: project.root,
      env: { PROMPT: event("UserPromptSubmit"), STOP: event("Stop") },
    },
  );
  expect(run).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/cannot write.*dynamic-code-exec/s),
  });
});

test("a goal from a newer version is named and kept", () => {
  const record = { ".git/notyet/goal.json": '{"version":99,"data":{}}' };
  const project = Project.create().write(record);
  expect(project.conversation().stop().told).toMatch(/NOT VERIFIED.*newer notyet/);
  expect([project.run(["goal", "clear"]).code, project.read(".git/notyet/goal.json")]).toEqual([
    3,
    record[".git/notyet/goal.json"],
  ]);
});

function cloneOf(origin, ...flags) {
  const clone = new Project(scratchFolder());
  clone.git("clone", "-q", ...flags, `file://${origin.root}`, ".");
  return clone;
}

const withOldFault = () =>
  Project.create({ "old.js": OTHER_FAULT, "far/x.js": OTHER_FAULT })
    .write({ "b.js": SOUND })
    .commit();

function conflicted(verb) {
  const project = withOldFault();
  project.git("switch", "-qc", "side");
  project.write({ "c.txt": "side", "theirs.js": OTHER_FAULT }).commit().git("switch", "-q", "main");
  project.write({ "c.txt": "main" }).commit();
  return [
    project,
    () => {
      expect(execute(["git", verb, "side"], { cwd: project.root }).code).toBe(1);
      project.write({ "c.txt": "both" });
    },
  ];
}

function configured(settings) {
  const project = withOldFault();
  for (const [key, value] of Object.entries(settings)) project.git("config", key, value);
  return [project];
}

test.each(
  Object.entries({
    "a shallow clone": () => [cloneOf(withOldFault(), "--depth=1")],
    "a sparse clone": () => [cloneOf(withOldFault(), "--sparse")],
    "a repository with a submodule": () => {
      const project = withOldFault();
      project.git(
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        "-q",
        withOldFault().root,
        "lib",
      );
      return [project.commit()];
    },
    "a repository with LFS pointers": () => [
      withOldFault().write({
        "big.js": `version https://git-lfs.github.com/spec/v1\noid sha256:${"3f9a".repeat(16)}\nsize 12\n`,
      }),
    ],
    "a merge that stopped at a conflict": () => conflicted("merge"),
    "a rebase that stopped at a conflict": () => conflicted("rebase"),
    "an amended commit": () => {
      const project = withOldFault();
      return [project, () => project.git("commit", "-q", "--amend", "-m", "again")];
    },
    "a soft reset": () => {
      const project = withOldFault().write({ "later.js": OTHER_FAULT }).commit();
      return [project, () => project.git("reset", "-q", "--soft", "HEAD~")];
    },
    "hostile git settings": () =>
      configured({
        "diff.external": "false",
        "diff.relative": "true",
        "status.relativePaths": "true",
        "status.showUntrackedFiles": "no",
        "core.autocrlf": "true",
        "color.ui": "always",
        "core.quotePath": "true",
        "log.showSignature": "true",
        "diff.noprefix": "true",
      }),
    "a node_modules that nobody ignored": () => {
      const project = withOldFault();
      return [project, () => project.write({ "node_modules/x/index.js": FAULT })];
    },
  }),
)("in %s, only the new fault blocks", (_, prepare) => {
  const [project, act] = prepare();
  const turn = project.turn();
  act?.();
  project.write({ "old.js": `// edited\r\n${OTHER_FAULT}`, "a.js": FAULT });
  expect(turn.stop().found).toEqual(IN_A);
});

test("a change inside a submodule or a nested repository is named as not checked", () => {
  const project = Project.create();
  const turn = project.turn();
  project.git("init", "-q", "inner");
  project.write({ "inner/a.js": FAULT });
  expect(turn.stop().told).toMatch(/NOT VERIFIED.*inner: it is a repository of its own/);
});

/**
 * Runs `check` on one file under a cap on processor time, and gives its report with its peak
 * memory.
 */
function checkCapped(name, content) {
  const project = Project.create().write({ [name]: content });
  const capped = ["sh", "-c", 'ulimit -t 60; exec "$@"', "sh", ...project.build.command];
  // A child starts with its parent's peak, so a fresh process stands between the two.
  const measure = `const run = Bun.spawnSync(${JSON.stringify([...capped, "check", "--format", "json"])}, { stdout: "inherit" });
    console.error(run.resourceUsage.maxRSS);`;
  const run = Bun.spawnSync([process.execPath, "-e", measure], { cwd: project.root, env: ENV });
  expect(Number.parseInt(run.stderr.toString(), 10)).toBeLessThan(600 * 2 ** 20);
  const { findings, unchecked } = JSON.parse(run.stdout.toString());
  return [
    ...new Set([
      ...findings.map(({ rule }) => rule),
      ...unchecked.map(({ file }) => `unchecked ${file}`),
    ]),
  ];
}

const bomb = [
  "a0: &a0 [x, x, x, x, x, x, x, x, x]",
  ...Array.from({ length: 12 }, (_, at) => `a${at + 1}: &a${at + 1} [${Array(9).fill(`*a${at}`)}]`),
].join("\n");
const FOUND_OR_NAMED = [expect.stringMatching(/^dynamic-code-exec$|^unchecked a\./)];

test.each([
  ["a line of 50 MB", "a.js", () => `eval(x);${"a".repeat(50e6)}`, ["unchecked a.js"]],
  [
    "a minified bundle",
    "a.js",
    () =>
      `${Array.from({ length: 20_000 }, (_, at) => `function f${at}(e,t){return e?t:f${at + 1}(t)}`).join("")}eval(f0(x))`,
    FOUND_OR_NAMED,
  ],
  [
    "brackets 10,000 deep",
    "a.js",
    () => `eval(${"[".repeat(10_000)}x${"]".repeat(10_000)})`,
    FOUND_OR_NAMED,
  ],
  [
    "functions 10,000 deep",
    "a.ts",
    () => `${"f(() => {".repeat(10_000)}eval(x)${"})".repeat(10_000)}`,
    FOUND_OR_NAMED,
  ],
  [
    "calls 10,000 deep in Python",
    "a.py",
    () => `${"eval(".repeat(10_000)}x${")".repeat(10_000)}`,
    FOUND_OR_NAMED,
  ],
  [
    "elements 10,000 deep",
    "a.vue",
    () => `<template>${'<div v-for="a in b">'.repeat(10_000)}<i @click="eval(x)" /></template>`,
    FOUND_OR_NAMED,
  ],
  [
    "a long run of comments",
    "a.ts",
    () => `${"/* a */\n".repeat(200)}export async function f(x) { eval(x); }`,
    ["dynamic-code-exec"],
  ],
  ["UTF-16", "a.js", () => Buffer.from(`\uFEFF${FAULT}`, "utf16le"), ["dynamic-code-exec"]],
  ["Latin-1", "a.js", () => Buffer.from(`// café\n${FAULT}`, "latin1"), ["dynamic-code-exec"]],
  [
    "an alias bomb in a workflow",
    ".github/workflows/a.yml",
    () => `${bomb}\nrun: echo \${{ github.head_ref }}`,
    ["workflow-injection", "unchecked .github/workflows/a.yml"],
  ],
  [
    "a pattern of the project's that backtracks",
    "a.js",
    () => "eval(x.replace(/(.*)*(.*)*(.*)*(.*)*!/g, ''))",
    ["dynamic-code-exec"],
  ],
])("%s gets its finding, or is named as not checked", (_, name, content, expected) => {
  expect(checkCapped(name, content())).toEqual(expected);
});

const BAIT = [
  "password=",
  '"',
  " ",
  "\n",
  "a",
  "select ",
  "://a:",
  "/**\n * ",
  "-----BEGIN PRIVATE KEY-----",
  "verify-ignore ",
  "req,",
  "{{",
  "{#each ",
  "import ",
  "x.map(",
  "eslint-disable a,",
  "<a b=",
];

test.each(["a.ts", "a.py", "a.svelte", "a.html", "a.txt"])(
  "text that invites backtracking does not stall a check of %s",
  (name) => {
    const runs = BAIT.map((piece) => piece.repeat(100_000 / piece.length)).join("\n");
    expect(checkCapped(name, `${runs}\n${anthropicKey()}\n`)).toContain("hardcoded-secret");
  },
);

test("an alias bomb in the config is an error", () => {
  expect(Project.create({ ".claude/notyet.yaml": bomb }).run(["check"])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("alias"),
  });
});
