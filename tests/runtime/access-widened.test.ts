import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { browserTest, edit, verify } from "../support/apps.ts";
import { scratchFolder } from "../support/scratch.ts";
import { BY_FORM, BY_SCRIPT, BY_TOKEN, twoUsers } from "../support/two-users.ts";

const ADA = { as: "ada" };
const REPORT = { report: [ADA, { request: "GET /report" }] };
const unguard = (project, path) =>
  edit(project, "server.mjs", new RegExp(`(get\\("${path}", )require\\w+, `), "$1");
const access = ({ report }) =>
  report.findings
    .filter(({ rule }) => rule === "access-widened")
    .map(({ severity, message }) => `${severity} ${message}`);
const widened = (what) =>
  `block web: ${what} needed a login at the last verified run, and is now served without one`;
const recordOf = (project) =>
  `.git/notyet/access/${readdirSync(project.path(".git/notyet/access"))[0]}`;

browserTest("taking out the login middleware gives access-widened, with no step for it", () => {
  const project = twoUsers(BY_FORM, { report: [ADA, { open: "/report" }, { see: "Sales rose" }] });
  const first = verify(project);
  expect(first).toMatchObject({ code: 0, said: "" });
  expect(first.app.withoutLogin).toEqual({ tried: 2, refused: 1, untried: 0 });
  const run = verify(unguard(project, "/report"));
  expect(run.code).toBe(1);
  expect(access(run)).toEqual([widened("the page /report")]);
});

test("it blocks each stop until it is mended, and the agent's `public` is told to the user", () => {
  const project = twoUsers(BY_TOKEN, REPORT);
  verify(project);
  const turn = project.turn();
  unguard(project, "/report");
  expect(turn.stop().json.reason).toContain("[access-widened]");
  project.write({ "README.md": "# Notes\n" });
  expect(turn.stop().json.reason).toContain("[access-widened]");
  expect(turn.stop("Should the report be open to all?").told).toContain("NOT VERIFIED");
  turn.prompt("Go on");
  project.write({ "README.md": "# Notes, again\n" });
  expect(turn.stop().json.reason).toContain("[access-widened]");

  edit(project, ".claude/notyet.yaml", "    logins:", "    public: [/rep*]\n    logins:");
  expect(turn.stop().json.reason).toContain("web now lists /rep* as public");
  expect(turn.stop()).toMatchObject({ code: 0, told: expect.stringContaining("as public") });
  project.git("checkout", ".claude/notyet.yaml");
  expect(access(verify(project))).toEqual([widened("GET /report")]);
});

test("what the user opened before the turn only warns", () => {
  const project = twoUsers(BY_TOKEN, REPORT);
  verify(project);
  const turn = unguard(project, "/report").commit().turn();
  project.write({ "README.md": "# Notes\n" });
  expect(turn.stop().code).toBe(0);
});

browserTest("an address is tried again when no flow leads there any more", () => {
  const project = twoUsers(BY_TOKEN, REPORT);
  verify(project);
  edit(project, ".claude/notyet.yaml", "GET /report", "GET /notes");
  expect(access(verify(unguard(project, "/report")))).toEqual([widened("the page /report")]);
});

test("a record is known by its route when its id is new, and is tried before it is deleted", () => {
  const project = twoUsers(BY_TOKEN, {
    note: [
      ADA,
      { request: "POST /api/notes", json: { text: "Call the bank" }, save: { id: "id" } },
      { request: "GET /api/notes/{id}" },
      { request: "DELETE /api/notes/{id}" },
    ],
  });
  expect(verify(project).code).toBe(0);
  edit(unguard(project, "/api/notes/:id"), "server.mjs", "mine(request).find", "notes.find");
  expect(access(verify(project))).toEqual([widened("GET /api/notes/:id")]);
});

test("a page that opens without the user's content warns, and another refusal is none", () => {
  const project = twoUsers(BY_TOKEN, { note: [ADA, { request: "GET /api/notes/1" }] });
  verify(project);
  edit(
    project,
    "server.mjs",
    'status(401).json({ error: "who?" })',
    'json({ error: "Unauthorized" })',
  );
  expect(access(verify(project))).toEqual([]);
  edit(project, "server.mjs", '{ error: "Unauthorized" }', "{ text: null }");
  expect(access(verify(project))).toEqual([
    "warn web: GET /api/notes/:id no longer asks for a login, though it does not show what ada got",
  ]);
});

browserTest("a page's own guard counts, and nobody sends anything but harmless GETs", () => {
  const requests = join(scratchFolder(), "requests");
  const flows = { plans: [ADA, { open: "/app/plans" }, { open: "/logout" }] };
  const project = twoUsers(BY_SCRIPT, flows, { env: { REQUESTS: requests } });
  edit(project, "shell.html", '"POST" });', '"POST" }).catch(() => {});').commit();
  expect(verify(project)).toMatchObject({ code: 0, said: "" });
  const [, ...afterFlows] = readFileSync(requests, "utf8").split("GET /logout\n");
  expect(afterFlows).toEqual([expect.stringContaining("nobody GET /app/plans")]);
  expect(afterFlows[0]).not.toContain("POST");
  edit(project, "shell.html", "!localStorage.token", "false");
  expect(access(verify(project))).toEqual([widened("the page /app/plans")]);
});

test("the record is versioned, holds no content, keeps what it does not know, and mends", () => {
  const flows = { report: [...REPORT.report, { request: "GET /notes?for=ada@example.com" }] };
  const project = twoUsers(BY_TOKEN, flows);
  verify(project);
  const record = recordOf(project);
  expect(project.read(record)).not.toMatch(/Sales|example\.com|sesame/);
  const { version, data } = JSON.parse(project.read(record));
  expect(version).toBe(1);
  project.write({ [record]: JSON.stringify({ version, data: { ...data, later: [1] } }) });
  expect(verify(project).code).toBe(0);
  expect(JSON.parse(project.read(record)).data).toEqual({ ...data, later: [1] });
  project.write({ [record]: "{" });
  expect(verify(project).stdout).toContain("the record of what needed a login is damaged");
  expect(verify(project).code).toBe(0);
});

test("a handler that trips over the missing user warns", () => {
  const project = twoUsers(BY_TOKEN, REPORT);
  verify(project);
  edit(
    project,
    "server.mjs",
    '"/report", requireUser',
    '"/report", (r, _, next) => r.user.at(0) && next()',
  );
  expect(access(verify(project))).toEqual([
    "warn web: GET /report refused a visitor with no login before, and now answers 500",
  ]);
});

test("a route with a private record and a public one is not widened by a look at the other", () => {
  const project = twoUsers(BY_TOKEN, { note: [ADA, { request: "GET /api/notes/1" }] });
  const shared = 'app.get("/api/notes/7", (_, response) => response.json({ text: "For all" }));';
  edit(project, "server.mjs", 'app.get("/api/config"', `${shared}\n$&`);
  verify(project);
  edit(project, ".claude/notyet.yaml", "notes/1", "notes/7");
  expect(verify(project)).toMatchObject({ code: 0, said: "" });
});

browserTest("a changed page that now lets everybody in is caught with no flow at all", () => {
  const project = twoUsers(
    BY_TOKEN,
    {},
    {},
    { "package.json": '{ "dependencies": { "express": "5" } }' },
  );
  edit(project, "server.mjs", "by a third", "by half");
  expect(verify(project).app.withoutLogin).toMatchObject({ refused: 1 });
  expect(access(verify(unguard(project.commit(), "/report")))).toEqual([
    widened("the page /report"),
  ]);
});
