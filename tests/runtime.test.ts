import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { stringify } from "yaml";
import { browserTest, edit, example, site, verify } from "./support/apps.ts";
import { runClaude, say, use } from "./support/claude.ts";
import { processesIn, processesNaming, until } from "./support/processes.ts";
import { ENV, Project } from "./support/project.ts";
import { scratchFolder } from "./support/scratch.ts";

const CONFIG = ".claude/notyet.yaml";
const GREETER = "src/greeter.jsx";
const PAGE = { "index.html": "<h1>Hi</h1>" };
const withApps = (apps, files = {}) => Project.create({ [CONFIG]: stringify({ apps }), ...files });

test.each([
  [
    "a failing build",
    { build: "echo 'error: no entry'; false", start: "true" },
    "build-failed",
    "no entry",
  ],
  ["a crash at launch", { start: "node -e 'missing()'" }, "start-failed", "missing is not defined"],
  [
    "a server that never gets ready",
    { start: "echo warming up; sleep 300", timeout: 1 },
    "start-failed",
    /nothing listened on port \d+[\s\S]*warming up/,
  ],
  [
    "a server on a port of its own",
    { start: 'node -e \'require("net").createServer().listen(0, "127.0.0.1")\'', timeout: 3 },
    "start-failed",
    "Make it use $PORT",
  ],
])("%s is caught", async (_, app, rule, words) => {
  const project = withApps({ web: app });
  const { code, rules, said } = verify(project);
  expect([code, rules]).toEqual([1, [rule]]);
  expect(said).toMatch(words);
  expect(await until(() => processesIn(project.root).length === 0)).toBe(true);
});

browserTest.each([
  ["a blank page", "src/main.jsx", "<Greeter />", "null", /^blank-page /],
  [
    "an error on render",
    GREETER,
    "{greeting}",
    "{greeting.text.length}",
    /^page-error src\/greeter.jsx:\d+ .*reading 'length'/,
  ],
  [
    "a rejection after a click",
    GREETER,
    "function greet() {",
    "async function greet() {\n await Promise.reject(new Error('no token'));",
    /^page-error src\/greeter.jsx:8 .*step 4.*no token/,
  ],
  [
    "a wrong handler",
    GREETER,
    "onClick={greet}",
    "onClick={clear}",
    /^step-failed greets.flow.yaml:5 [\s\S]*expected: text "Hello, Ada"[\s\S]*button "Greet"[\s\S]*Screenshot: \S+png/,
  ],
  [
    "a covered button",
    GREETER,
    "</main>",
    '<div id="veil" style={{ position: "fixed", inset: 0 }} /></main>',
    /^step-failed .*is covered[\s\S]*<div id="veil">/,
  ],
])("%s is caught in a React app", (_, file, old, fresh, words) => {
  const { code, rules, said } = verify(edit(example("greeter"), file, old, fresh));
  expect([code, rules.length]).toEqual([1, 1]);
  expect(said).toMatch(words);
});

browserTest.each([
  [
    "a 500 from an API",
    '<h1>Hi</h1><script>fetch("/boom")</script>',
    1,
    /^request-failed .*GET \/boom answered 500/,
  ],
  [
    "a missing script",
    '<h1>Hi</h1><script src="/gone.js"></script>',
    1,
    /^request-failed .*GET \/gone.js answered 404/,
  ],
  [
    "a hydration error",
    '<h1>Hi</h1><script>console.error("Hydration failed because the HTML differs")</script>',
    1,
    /^page-error .*Hydration/,
  ],
  [
    "an error overlay",
    "<h1>Hi</h1><vite-error-overlay>bad import</vite-error-overlay>",
    1,
    /^page-error .*error overlay/,
  ],
  [
    "console.error, which only warns",
    '<h1>Hi</h1>\n<script>console.error("careful")</script>',
    0,
    /^page-error index.html:2 .*careful/,
  ],
  [
    "nothing in an allowed error or an API's 404",
    '<h1>Hi</h1><script>fetch("/none"); throw new Error("known noise")</script>',
    0,
    /^$/,
  ],
])("with no flow written, it finds %s", (_, html, code, words) => {
  expect(verify(site({ "index.html": html }, { allow: ["known noise"] }))).toMatchObject({
    code,
    said: expect.stringMatching(words),
  });
});

browserTest(
  "every kind of step works, on either loopback, and a request that would leave the machine is blocked",
  () => {
    const html = `<form action="/done.html"><select aria-label="Size" name="s"><option>S<option>L</select><input type="checkbox" name="g" data-testid="gift">
<input placeholder="Note" name="n"></form><img src="http://images.invalid/a.png"><p hidden>Secret</p>`;
    const steps = [
      { open: "/" },
      { select: { label: "Size", option: "L" } },
      { check: { testId: "gift" } },
      { fill: { placeholder: "Note", with: 7 } },
      { notSee: "Secret" },
      { press: "Enter" },
      { url: "/done.html?s=L&g=on&n=7" },
      { see: { css: "h1" } },
    ];
    const env = {
      BIND: readFileSync("/proc/net/if_inet6", "utf8").includes("lo") ? "::1" : "127.0.0.1",
    };
    const { said, app } = verify(
      site(
        { "index.html": html, "done.html?s=L&g=on&n=7": "<h1>Done</h1>" },
        { env, flows: { orders: steps } },
      ),
    );
    expect([said, app.flows[0].status, app.blockedHosts]).toEqual([
      "",
      "passed",
      ["images.invalid"],
    ]);
  },
);

test("an API's wrong answer, and its crash, are caught", () => {
  expect(verify(edit(example("items-api"), "server.mjs", ".name }", ".title }")).said).toMatch(
    /differs at json.name\nexpected: "pen"\nactual: +\(absent\)/,
  );
  expect(verify(edit(example("items-api"), "server.mjs", "items.push", "item.push")).said).toMatch(
    /^app-crashed server.mjs:8 [\s\S]*item.push is not a function/,
  );
});

test("wrong command output is caught", () => {
  expect(verify(edit(example("word-count"), "cli.mjs", ".length", ".length + 1")).said).toMatch(
    /^step-failed .claude\/notyet.yaml:5 [\s\S]*expected: "2"\nactual: +"3\\n"/,
  );
});

test("an app gets the address of one that it needs, and a saved value stays text in a shell", () => {
  const project = example("items-api");
  const steps = [
    {
      request: "POST {url:api}/api/items",
      json: { name: "$(touch pwned)" },
      save: { name: "name" },
    },
    {
      exec: 'echo {name} "$NOTYET_URL_API"',
      expect: { stdout: "$(touch pwned) http://localhost:" },
    },
  ];
  project.write({
    [CONFIG]: stringify({ apps: { api: { start: "node server.mjs" }, tool: { needs: ["api"] } } }),
    "a.flow.yaml": stringify({ app: "tool", steps }),
  });
  expect([verify(project, "tool").said, project.has("pwned")]).toEqual(["", false]);
});

test("with no browser, requests still run and the verdict is incomplete", () => {
  const project = site(PAGE, { flows: { page: [{ open: "/" }], api: [{ request: "GET /" }] } });
  const run = project.run(["verify"], { env: { NOTYET_BROWSER: "/no/such/browser" } });
  expect(run).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/skipped page[\s\S]*passed +api[\s\S]*NOTYET_BROWSER names/),
  });
});

test.each([
  ["- open: /\n- clik: Save\n", "a.flow.yaml:2: `1` is no step; the nearest to `clik` is `click`"],
  [
    "steps:\n  - click: { rol: button }\n",
    "a.flow.yaml:2: unknown key `steps.0.click.rol`; the nearest valid one is `role`",
  ],
  ["app: nope\nsteps: [{ open: / }]\n", "`app` must name one of web"],
])("a broken flow is named with its line, and blocks the agent that wrote it", (text, message) => {
  const project = site(PAGE);
  const turn = project.turn();
  expect(project.write({ "a.flow.yaml": text }).run(["verify"])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining(message),
  });
  expect(turn.stop().json.reason).toContain("the flow is not valid");
});

test("a stop verifies an app only when it is due, remembers a pass, and discloses a cut flow", () => {
  const project = withApps(
    { tool: { when: ["src/**"] } },
    { ".gitignore": "runs", "a.flow.yaml": "- exec: echo ran >> runs\n- exec: 'true'\n" },
  );
  const turn = project.turn();
  expect([project.write({ "README.md": "x" }).check().code, project.has("runs")]).toEqual([
    0,
    false,
  ]);
  project.write({ "src/a.txt": "x" }).check();
  expect([turn.stop().ending, project.read("runs")]).toEqual(["silent", "ran\n"]);
  turn.prompt();
  project.write({ "a.flow.yaml": "- exec: echo ran >> runs\n" });
  expect(turn.stop().json.reason).toContain('the flow "a" was cut');
});

test("a flow that failed before the turn only warns", () => {
  const project = withApps({ tool: { flows: { old: [{ exec: "false" }] } } });
  verify(project);
  const turn = project.turn();
  project.write({ "a.txt": "" });
  expect(turn.stop()).toMatchObject({
    ending: "told",
    told: expect.stringContaining("as before this turn"),
  });
});

browserTest.each(["SIGINT", "SIGTERM", "SIGKILL"])(
  "after %s neither the server nor the browser is left",
  async (signal) => {
    const project = site(PAGE, {
      flows: { waits: [{ open: "/" }, { exec: "touch up" }, { see: "never", timeout: 100 }] },
    });
    const temp = scratchFolder();
    const notyet = Bun.spawn([...project.build.command, "verify"], {
      cwd: project.root,
      env: { ...ENV, TMPDIR: temp },
    });
    expect(await until(() => project.has("up"))).toBe(true);
    expect(processesNaming(temp)).not.toEqual([]);
    notyet.kill(signal);
    expect(
      await until(() => processesIn(project.root).length + processesNaming(temp).length === 0),
    ).toBe(true);
  },
);

browserTest("two runs at once in two worktrees do not meet, and leave nothing", async () => {
  const main = site({ "index.html": "<h1>one</h1>", "a.flow.yaml": "- see: one" });
  const other = main
    .worktree("other")
    .write({ "index.html": "<h1>two</h1>", "a.flow.yaml": "- see: two" });
  const runs = [main, other].map(
    ({ root, build }) => Bun.spawn([...build.command, "verify"], { cwd: root, env: ENV }).exited,
  );
  expect(await Promise.all(runs)).toEqual([0, 0]);
  expect(await until(() => processesIn(main.root).length === 0)).toBe(true);
});

browserTest(
  "--open and --steps show the page, and the report is one inert file that git ignores",
  () => {
    const project = site({ "index.html": "<h1>&lt;script&gt;x&lt;/script&gt;</h1>" });
    const { stdout } = project.run(["verify", "--open", "/"]);
    expect(stdout).toContain('heading "<script>x</script>"');
    expect(project.has(/screenshot: (\S+)/.exec(stdout)[1])).toBe(true);
    expect(project.run(["verify", "--steps", "-"], { input: "- see: Bye" }).code).toBe(1);
    expect(project.read(".claude/notyet-evidence/report.html")).toMatch(
      /^(?![\s\S]*<script)[\s\S]*data:image\/png;base64,iVBOR/,
    );
    expect(project.git("status", "--porcelain")).toBe("");
  },
);

browserTest.each([
  [
    "express",
    {
      "package.json": '{"dependencies":{"express":"5"},"scripts":{"start":"node s.cjs"}}',
      "s.cjs":
        'require("http").createServer((_, r) => r.end("ok")).listen(process.env.PORT, "127.0.0.1")',
    },
    "api",
  ],
  [
    "a package's bin",
    { "packages/tool/package.json": '{"bin":"cli.js"}', "packages/tool/cli.js": "" },
    "tool",
  ],
  ["static HTML", PAGE, "web"],
])("init suggests skill for %s, and skill then verify work", (_, files, name) => {
  const project = Project.create(files);
  expect(project.run(["init"]).stdout).toContain("notyet.sh skill");
  expect([
    project.run(["skill"]).code,
    project.run(["skill"]).code,
    verify(project).app.name,
  ]).toEqual([0, 0, name]);
  expect(
    [`run-${name}`, "verifier-notyet"].map((skill) =>
      project.has(`.claude/skills/${skill}/SKILL.md`),
    ),
  ).toEqual([true, true]);
});

browserTest(
  "with the real client, a change that breaks the page is held until it is mended",
  async () => {
    const project = example("greeter");
    project.run(["init"]);
    const replace = (old, fresh) =>
      use("Bash", { command: `sed -i 's/${old}/${fresh}/' ${GREETER}` });
    const { stops, heard } = await runClaude(project.commit(), [
      replace("<h1>Greeter", "<h1>{title}"),
      say("Done."),
      replace("{title}", "Welcome"),
      say("Mended."),
    ]);
    expect(stops).toEqual([2, 0]);
    expect(heard[2]).toContain("title is not defined");
  },
);

browserTest("the first page that skill found must stay there", () => {
  const project = Project.create(PAGE);
  project.run(["skill"]);
  expect(verify(edit(project, CONFIG, "open: /", "open: /gone")).said).toMatch(
    /^request-failed .*answered 404/,
  );
});

test.each(["node serve.cjs", "npm run serve"])(
  "a server that `%s` starts gets one SIGTERM, and time to clean up",
  (start) => {
    const server = `let signals = 0;
process.on("SIGTERM", () => {
  signals++;
  setTimeout(() => process.exit(require("node:fs").writeFileSync("signals", String(signals)) ?? 0), 200);
});
require("node:http").createServer((_, response) => response.end("{}")).listen(process.env.PORT, "127.0.0.1");`;
    const project = withApps(
      { api: { start } },
      { "serve.cjs": server, "package.json": '{ "scripts": { "serve": "exec node serve.cjs" } }' },
    );
    verify(project);
    expect(project.read("signals")).toBe("1");
  },
);
