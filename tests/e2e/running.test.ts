import { expect, test } from "bun:test";
import { spawn } from "node:child_process";
import { mkdirSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { verify } from "../support/apps.ts";
import { processesIn, until } from "../support/processes.ts";
import { ENV, Project } from "../support/project.ts";
import { scratchFolder } from "../support/scratch.ts";

const CONFIG = ".claude/notyet.yaml";
const projectWith = (config, files = {}) =>
  Project.create({ [CONFIG]: stringify(config), ".gitignore": "*.out\n", "a.txt": "a", ...files });

function start(project, args, env = {}) {
  const [program, ...own] = project.build.command;
  const child = spawn(program, [...own, ...args], {
    cwd: project.root,
    env: { ...ENV, ...project.build.env, ...env },
    stdio: "ignore",
    detached: true,
  });
  return { child, code: new Promise((resolve) => child.on("close", resolve)) };
}

// notyet gives each script a session of its own, which is all that `kill 0` reaches.
test.each([
  ["sh", "trap 'kill 0' EXIT"],
  ["bash", "trap 'kill 0' EXIT"],
  ["bash", "trap 'kill -HUP 0' EXIT"],
  ["sh", "trap 'kill -INT 0' EXIT"],
  ["bash", "trap 'trap - TERM; kill 0' INT TERM EXIT"],
  ["sh", "trap 'trap \"\" TERM; kill 0' EXIT"],
])("%s with `%s` passes or fails by its own exit code", (shell, trap) => {
  const project = projectWith(
    { commands: { test: `${shell} run.sh && true` } },
    { "run.sh": `${trap}\nsleep 60 &\nexit $(cat a.txt)\n` },
  );
  expect(project.write({ "a.txt": "0" }).check().report.verdict).toBe("pass");
  expect(project.write({ "a.txt": "4" }).check().report.findings[0].message).toEndWith(
    "exited with 4",
  );
  expect(processesIn(project.root)).toEqual([]);
});

test("a script whose exit code dies with its group is not checked, and no timeout", () => {
  const project = projectWith({ commands: { test: "trap 'kill -9 0' EXIT; true" } });
  const { report } = project.write({ "a.txt": "b" }).check();
  expect(report.findings).toEqual([]);
  expect(report.unchecked[0].cause).toContain("ends its own process group");
});

test.each(["TERM", "KILL"])("a server that crashes and sends %s to its group fails", (signal) => {
  const server = `require("http").createServer((request, response) => response.end("ok", () => request.url === "/crash" && process.exit(1))).listen(process.env.PORT);`;
  const flows = { crash: [{ request: "GET /crash" }, { exec: "sleep 0.5" }] };
  const project = projectWith(
    { apps: { web: { start: `trap 'kill -${signal} 0' EXIT; node server.js`, flows } } },
    { "server.js": server },
  );
  expect(verify(project).said).toMatch(/web exited with \d+/);
});

test("a very long {files} runs in batches, each file once, and a failure in any of them counts", () => {
  const project = projectWith(
    { commands: { lint: { run: "sh lint.sh {files}", when: ["*/**/*.txt"] } } },
    { "lint.sh": 'sh -c "true $*" && echo $# >> counts.out && ! grep -l bad "$@"' },
  );
  const folder = Array(12).fill("f".repeat(240)).join("/");
  const names = Array.from({ length: 800 }, (_, at) => `${folder}/${at}.txt`);
  project.write(Object.fromEntries(names.map((name) => [name, "good"])));
  expect(project.check().report.verdict).toBe("pass");
  expect(
    project
      .read("counts.out")
      .split("\n")
      .reduce((sum, one) => sum + Number(one), 0),
  ).toBe(800);
  expect(project.write({ [names[500]]: "bad" }).check().report.findings[0].message).toMatch(
    /failed in 1 of \d+ batches/,
  );
});

test.each([0, 1])("runs in one checkout take turns, and share exit code %i", async (code) => {
  const run = `mkdir busy.out || exit 9; echo ran >> runs.out; until [ -f go.out ]; do sleep 0.05; done; rmdir busy.out; exit ${code}`;
  const project = projectWith({ commands: { build: run } }).write({ "a.txt": "b" });
  const runs = [1, 2, 3].map(() => start(project, ["check"]));
  await until(() => project.has("runs.out"));
  const seen = new Set();
  while (seen.size < runs.length) {
    for (const ticket of readdirSync(project.path(".git/notyet/locks")))
      seen.add(ticket.split("-")[2]);
    await Bun.sleep(0);
  }
  project.write({ "go.out": "" });
  expect(await Promise.all(runs.map((one) => one.code))).toEqual([code, code, code]);
  expect(project.read("runs.out")).toBe("ran\n");
});

test("a killed run leaves no lock and no temporary folder", async () => {
  const TMPDIR = scratchFolder();
  const flows = { wait: [{ exec: "test -f runs.out || { touch runs.out; sleep 60; }" }] };
  const project = projectWith({ apps: { tool: { build: "true", flows } } });
  const left = () => readdirSync(TMPDIR).filter((name) => name.startsWith("notyet-"));
  const { child, code } = start(project, ["verify"], { TMPDIR });
  expect(await until(() => project.has("runs.out"))).toBe(true);
  child.kill("SIGKILL");
  await code;
  mkdirSync(join(TMPDIR, "notyet-grammar-abc123"));
  utimesSync(join(TMPDIR, "notyet-grammar-abc123"), 1, 1);
  expect(project.run(["verify"], { env: { TMPDIR } }).code).toBe(0);
  expect(left()).toEqual([]);
  expect(readdirSync(project.path(".git/notyet/locks"))).toEqual([]);
});

test("a goal that runs notyet does not wait for its own lock", () => {
  const project = projectWith({ commands: { test: "true" } }).write({ "a.txt": "b" });
  const { stdout } = project.run(["goal", "set", `${project.build.command.join(" ")} check`]);
  expect(stdout).toContain("It is met already");
});

test("a conversation is told when a failure is in another's file", () => {
  const project = projectWith({ commands: { test: "! grep bad *.txt" } }, { "b.txt": "b" });
  const [mine, other] = [project.turn("mine"), project.turn("other")];
  mine.write("a.txt", "good");
  other.write("b.txt", "bad");
  expect(mine.stop().told).toContain("another conversation changed b.txt");
  const own = other.stop();
  expect(own.ending).toBe("blocked");
  expect(own.json.reason).not.toContain("which this failure names");

  other.write("b.txt", "good");
  project.run(["goal", "set", "! grep bad *.txt"]);
  mine.prompt();
  other.write("b.txt", "bad again");
  expect(mine.stop().json.reason).toContain(
    "Another conversation in this checkout changed b.txt, which this failure names",
  );
});

test("a script that ends its group under npm keeps its exit code", () => {
  const project = projectWith(
    { commands: { test: "npm test" } },
    {
      "package.json": '{"scripts":{"test":"bash run.sh"}}',
      "run.sh": "trap 'kill 0' EXIT\nexit $(cat a.txt)\n",
    },
  );
  expect(project.write({ "a.txt": "0" }).check().report.verdict).toBe("pass");
  expect(project.write({ "a.txt": "4" }).check().report.findings[0].message).toEndWith(
    "exited with 4",
  );
});
