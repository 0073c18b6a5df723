import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { browserTest, site, verify } from "../support/apps.ts";
import { anthropicKey, withFakeKeys } from "../support/fake-keys.ts";
import { Project } from "../support/project.ts";

const CONFIG = ".claude/notyet.yaml";
const fake = (seed, shape = "{{alnum:40}}") => withFakeKeys(shape, seed);

function written(project) {
  return [".git/notyet", ".claude/notyet-evidence"]
    .filter((folder) => project.has(folder))
    .flatMap((folder) =>
      readdirSync(project.path(folder), { recursive: true, withFileTypes: true }),
    )
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"))
    .concat(project.has(".claude/notyet-report.md") ? project.read(".claude/notyet-report.md") : [])
    .join("\n");
}

const piecesIn = (text, secrets) =>
  secrets.filter((secret) =>
    Array.from({ length: secret.length - 11 }, (_, at) => secret.slice(at, at + 12)).some((piece) =>
      text.includes(piece),
    ),
  );

function printedBy(script, files, cwd = ".") {
  const project = Project.create({
    [CONFIG]: stringify({ commands: { test: { run: "node print.js", cwd } } }),
    ".gitignore": ".env*\n*.env\nprivate/\n",
    [`${cwd}/print.js`]: `${script}\nprocess.exitCode = 1;`,
    ...files,
  });
  const { stdout } = project.write({ "a.txt": "b" }).check();
  return { log: project.read(".git/notyet/logs/test.log"), all: stdout + written(project) };
}

test("the values of every .env file are masked, wherever the command runs", () => {
  const paths = [
    ".env",
    "apps/.env.local",
    "apps/web/.env",
    "packages/db/.env.test",
    "private/prod.env",
  ];
  const files = Object.fromEntries(
    paths.map((path) => [path, `  export DB_PASSWORD = ${fake(path)} # note\r\n`]),
  );
  const secrets = paths.map((path) => fake(path));
  const script = `for (const path of ${JSON.stringify(paths)}) console.log("got", require("fs").readFileSync("../../" + path, "utf8").split(" ")[5]);`;
  const { log, all } = printedBy(script, files, "apps/web");
  expect(log).toBe("got ********\n".repeat(paths.length));
  expect(piecesIn(all, secrets)).toEqual([]);
});

test("a quoted value is masked however it is escaped, encoded or cut", () => {
  const value = `blue "horse" & é/${fake("odd", "{{alnum:8}}")} <it's>`;
  const long = fake("long", "/{{b64:63}}");
  const forms = [
    "value",
    "JSON.stringify(value)",
    "JSON.stringify(JSON.stringify(value))",
    String.raw`JSON.stringify(value).replace("é", "\\u00e9").replace("/", "\\/")`,
    "require('util').inspect(value)",
    "encodeURIComponent(value)",
    "encodeURI(value)",
    "new URLSearchParams({ q: value }).toString().slice(2)",
    "value.replace(/[&<>\"']/g, (one) => '&#' + one.charCodeAt(0) + ';')",
    "Buffer.from(value).toString('base64')",
    "Buffer.from(value).toString('hex')",
    "long",
    "long.slice(0, 20)",
    "long.slice(-13)",
  ];
  const script = `const [value, long] = JSON.parse(require("fs").readFileSync("private/values", "utf8"));
${forms.map((form) => `console.log(${form});`).join("\n")}
for (const user of ["a:", "ab:", "abc:"]) console.log(Buffer.from(user + long + "!").toString("base64"));`;
  const { log } = printedBy(script, {
    ".env": `APP_SECRET="${value.replaceAll('"', '\\"')}"\nSTRIPE_KEY='${long}'\n`,
    "private/values": JSON.stringify([value, long]),
  });
  const lines = log.trimEnd().split("\n");
  expect(lines.slice(0, forms.length).map((line) => line.replace(/["'`\\]/g, ""))).toEqual(
    forms.map(() => "********"),
  );
  for (const line of lines.slice(forms.length)) expect(line).toMatch(/^.{2,6}\*{8}.{0,6}$/);
});

test("settings, paths and the words inside a secret stay readable", () => {
  const text = "development-server postgres http://localhost:3000 /etc/app/key.json";
  const { log } = printedBy(`console.log("${text}");`, {
    ".env":
      "SECRET=development-secret\nDB_PASSWORD=postgres\nURL=http://localhost:3000\nCREDENTIALS=/etc/app/key.json\n",
  });
  expect(log).toBe(`${text}\n`);
});

test("a key in a run line or a goal is used, and is neither shown nor stored plain", () => {
  const [key, token, inGoal] = [anthropicKey(), fake("token"), fake("goal")];
  const run = `API_TOKEN=${token} sh use.sh ${key}`;
  const project = Project.create({
    [CONFIG]: stringify({ attempts: 1, commands: { test: run } }),
    ".gitignore": "*.out\n",
    "use.sh": 'echo "$API_TOKEN $1" | tee used.out; test ! -f broken',
  });
  project.write({ [CONFIG]: `${project.read(CONFIG)}# not committed\n` });
  const said = [project.run(["init"])];
  said.push(
    project.run(["goal", "set", `sh -c 'echo $1 | tee goal.out; false' --password ${inGoal}`]),
  );
  const turn = project.turn();
  project.remove("goal.out").write({ broken: "" });
  const stops = [turn.stop(), turn.stop(), turn.stop()];
  expect(stops[0].found.toSorted()).toEqual([
    `command-failed ${CONFIG}:3`,
    `goal-unmet ${CONFIG}:1`,
  ]);
  expect(project.read("used.out")).toBe(`${token} ${key}\n`);
  expect(project.read("goal.out")).toBe(`${inGoal}\n`);
  said.push(...stops, project.run(["goal"]), turn.start(), turn.prompt());
  const before = written(project);
  said.push(project.run(["goal", "clear"]));
  const all =
    said.map(({ stdout, stderr }) => stdout + stderr).join("") + before + written(project);
  expect(piecesIn(all, [key.slice(13), token, inGoal])).toEqual([]);
});

test("records without a secret are not sealed", () => {
  const project = Project.create({ "package.json": '{"scripts":{"test":"true"}}' });
  project.run(["init"]);
  project.turn().stop();
  expect(written(project)).toContain("npm run test");
  expect(project.has(".git/notyet/seal.key")).toBe(false);
});

browserTest("text from an app is masked before it is shortened", () => {
  const secret = fake("page", "{{hex:64}}");
  const flows = {
    page: [{ open: "/" }, { see: "nothing like it" }],
    api: [{ request: "GET /index.html", expect: { contains: "nothing like it" } }],
  };
  const page = `<p>${"word ".repeat(48)}${secret} ${"word ".repeat(7)}${secret} and more</p>`;
  const project = site(
    { ".gitignore": ".env\n", "server/.env": `SESSION_SECRET=${secret}\n`, "index.html": page },
    { flows },
  );
  const { report, stdout } = verify(project);
  expect(report.findings.map(({ rule }) => rule)).toEqual(["step-failed", "step-failed"]);
  expect(piecesIn(stdout + written(project), [secret])).toEqual([]);
});
