import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { stringify } from "yaml";
import { edit, example, POSTGRES, testWith, verify } from "../support/apps.ts";
import { processesIn, processesNaming, until } from "../support/processes.ts";
import { ENV, Project } from "../support/project.ts";
import { openScratchFolder } from "../support/scratch.ts";

const CONFIG = ".claude/notyet.yaml";
const postgresTest = testWith(POSTGRES);
const withApps = (apps, files = {}) => Project.create({ [CONFIG]: stringify({ apps }), ...files });

postgresTest(
  "a fault behind the login, in a page that no flow names, blocks the stop at its line",
  () => {
    const project = example("notes");
    const turn = project.turn();
    edit(project, "pages/profile.mjs", "user.name", "user.account.name");
    const blocked = turn.stop();
    expect(blocked.found).toEqual(["request-failed pages/profile.mjs:4"]);
    expect(blocked.json.reason).toContain("page /profile as ada");
    edit(project, "pages/profile.mjs", "user.account.name", "user.name.toUpperCase()");
    expect(turn.stop().ending).toBe("silent");
    const report = project.read(".claude/notyet-evidence/report.html");
    expect([report.includes(">Verified<"), report.includes("open-sesame")]).toEqual([true, false]);
  },
);

postgresTest("a migration that the change broke blocks with its error", () => {
  const { rules, said } = verify(
    example("notes").write({ "migrations/3-tags.sql": "alter table note add tag text;" }),
  );
  expect([rules, said]).toEqual([
    ["app-setup-failed"],
    expect.stringContaining('relation "note" does not exist'),
  ]);
});

postgresTest(
  "a change that never ran is disclosed once, with a flow to write, and is not called verified",
  () => {
    const project = example("notes");
    const turn = project.turn();
    edit(project, "pages/notes.mjs", "body.title", "body.title.trim()");
    const held = turn.stop();
    expect(held.found).toEqual(["change-never-ran pages/notes.mjs:9"]);
    expect(held.json.reason).toMatch(/flows\/web-NAME.flow.yaml[\s\S]*- as: ada/);
    expect(project.read(".claude/notyet-evidence/report.html")).not.toContain("Verified");
    const { told } = turn.stop();
    expect([told.includes("no changed function ran in the app"), /verified/i.test(told)]).toEqual([
      true,
      false,
    ]);
  },
);

test("a test that imports the changed file spares the disclosure, though not through a type", () => {
  const project = example("items-api").write({
    "sum.mjs": "export function sum(a, b) {\n  return a + b;\n}\n",
  });
  expect(verify(project).rules).toEqual(["change-never-ran", "change-not-exercised"]);
  project.write({ "sum.test.ts": 'import type { sum } from "./sum.mjs";' });
  expect(verify(project).rules).toContain("change-never-ran");
  project.write({ "sum.test.ts": 'import { sum } from "./sum.mjs";' });
  expect(verify(project).rules).toEqual(["change-not-exercised"]);
});

test("a function of an API counts as run when only the app that needs it runs it", () => {
  const project = example("items-api");
  const tool = {
    needs: ["api"],
    when: ["tool/**"],
    flows: { reads: [{ request: "GET {url:api}/api/items/1", expect: { status: 404 } }] },
  };
  project
    .write({ [CONFIG]: stringify({ apps: { api: { start: "node server.mjs" }, tool } }) })
    .commit();
  const { rules, report } = verify(edit(project, "server.mjs", "no such item", "none"));
  expect([rules, report.apps[0].functions]).toMatchObject([[], [{ name: "find", ran: true }]]);
});

testWith(Bun.which("redis-server"))(
  "Redis is a service, whose port the app gets and whose data is gone afterwards",
  () => {
    const cache = {
      start: "redis-server --port {port} --bind 127.0.0.1 --dir {dir} --save ''",
      ready: { port: true },
    };
    const tool = {
      needs: ["my-cache"],
      setup: "redis-cli -p {port:my-cache} incr runs",
      flows: {
        reads: [
          {
            exec: 'echo "runs=$(redis-cli -p "$NOTYET_PORT_MY_CACHE" get runs)."',
            expect: { stdout: "runs=1." },
          },
        ],
      },
    };
    const project = withApps({ "my-cache": cache, tool });
    const [first, second] = [verify(project), verify(project)];
    expect([first.code, first.said, second.said]).toEqual([0, "", ""]);
    expect(second.report.apps.map(({ name }) => name)).toEqual(["tool"]);
    expect(verify(project, "my-cache").code).toBe(0);
  },
);

test("{dir} is one empty folder in env, setup and exec, and is removed afterwards", () => {
  const tool = {
    build: "echo built > order",
    setup:
      'test -z "$(ls -A {dir})" && echo set up >> order && echo seeded > {dir}/db && echo {dir} > where',
    env: { DB: "{dir}/db" },
    flows: {
      reads: [
        {
          exec: 'dir=own; cat "$DB" "{dir}/db" "$NOTYET_DIR/db"; echo ${dir}',
          expect: { stdout: "seeded\nseeded\nseeded\nown" },
        },
      ],
    },
  };
  const project = withApps({ tool });
  expect([verify(project).said, project.read("order")]).toEqual(["", "built\nset up\n"]);
  expect(() => readdirSync(project.read("where").trim())).toThrow("ENOENT");
});

postgresTest.each([
  ["the setup", "setup: node migrate.mjs", "setup: touch up; sleep 100"],
  ["a flow", "- see: Buy ink", "- exec: touch up\n        - { see: never, timeout: 100 }"],
])("after SIGKILL during %s, no service, browser or folder is left", async (_, old, fresh) => {
  const project = edit(example("notes"), CONFIG, old, fresh);
  const temp = openScratchFolder();
  const notyet = Bun.spawn([...project.build.command, "verify"], {
    cwd: project.root,
    env: { ...ENV, TMPDIR: temp },
  });
  expect(await until(() => project.has("up"))).toBe(true);
  expect(processesIn(temp).length).toBeGreaterThan(2);
  notyet.kill("SIGKILL");
  const left = () => [
    ...processesIn(project.root),
    ...processesIn(temp),
    ...processesNaming(temp),
    ...readdirSync(temp),
  ];
  await until(() => left().length === 0);
  expect(left()).toEqual([]);
});

test("the next run sweeps the folder of one that died with its remover, and no other's", async () => {
  const project = withApps({
    tool: {
      flows: { waits: [{ exec: 'touch "up$RUN"; test -z "$RUN" || sleep 100', timeout: 100 }] },
    },
  });
  const temp = openScratchFolder();
  const start = (RUN, { root } = project) =>
    Bun.spawn([...project.build.command, "verify"], {
      cwd: root,
      env: { ...ENV, RUN, TMPDIR: temp },
    });
  // Two runs in one worktree would take turns.
  const other = project.worktree("other");
  const [dead, alive] = [start("1"), start("2", other)];
  expect(await until(() => project.has("up1") && other.has("up2"))).toBe(true);
  const folderOf = ({ pid }) => readdirSync(temp).find((name) => name.includes(`-${pid}-`));
  const remover = processesIn(temp).find((id) => processesNaming(folderOf(dead)).includes(id));
  process.kill(Number(remover), "SIGKILL");
  dead.kill("SIGKILL");
  await dead.exited;
  expect(folderOf(dead)).toBeString();
  await start("").exited;
  expect(readdirSync(temp)).toEqual([folderOf(alive)]);
  alive.kill("SIGKILL");
});
