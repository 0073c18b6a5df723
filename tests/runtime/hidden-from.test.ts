import { expect, test } from "bun:test";
import { browserTest, edit, verify } from "../support/apps.ts";
import { BY_FORM, BY_SCRIPT, BY_TOKEN, twoUsers } from "../support/two-users.ts";

const ADA = { as: "ada" };
const HIDDEN = { hiddenFrom: ["bob", "anonymous"] };
const dropOwnerFilter = (project) =>
  edit(project, "server.mjs", ".filter((note) => note.owner === request.user)", "");
const blocks = ({ report }) =>
  report.findings
    .filter(({ severity }) => severity === "block")
    .map(({ rule, message }) => `${rule} ${message.replace(/^.*\): /, "")}`)
    .sort();

browserTest("taking out the owner filter fails hiddenFrom, though the pages' bytes differ", () => {
  const project = twoUsers(BY_FORM, {
    list: [ADA, { open: "/notes" }, { see: "Notes" }, HIDDEN],
    one: [
      ADA,
      { open: "/notes/1" },
      { see: { role: "heading", name: "Note" } },
      HIDDEN,
      { see: "Buy ink" },
    ],
    markup: [ADA, { request: "GET /notes/1" }, HIDDEN],
  });
  expect(verify(project)).toMatchObject({ code: 0, said: "" });
  const run = verify(dropOwnerFilter(project));
  expect(run.code).toBe(1);
  expect(blocks(run)).toEqual([
    "access-not-checked /notes gives bob what ada got",
    "access-not-checked /notes/:id gives bob what ada got",
    "access-not-checked GET /notes/:id gives bob what ada got",
  ]);
  expect(run.stdout).not.toContain("open-sesame");
});

browserTest("a single-page app is judged by what it shows, and by the data behind that", () => {
  const project = twoUsers(BY_SCRIPT, { one: [ADA, { open: "/app/notes/1" }, HIDDEN] });
  expect(verify(project)).toMatchObject({ code: 0, said: "" });
  expect(blocks(verify(dropOwnerFilter(project)))).toEqual([
    "access-not-checked the page's GET /api/notes/:id gives bob what ada got",
  ]);
  edit(project, "shell.html", "note.owner === localStorage.name", "note.text");
  expect(blocks(verify(project))).toEqual([
    "access-not-checked /app/notes/:id gives bob what ada got",
  ]);
});

test("others read and delete a record before its owner does, and without the owner's header", () => {
  const create = {
    request: "POST /api/notes",
    json: { text: "Call the bank" },
    save: { id: "id" },
  };
  const read = { request: "GET /api/notes/{id}", headers: { Authorization: "Bearer {token}" } };
  const project = twoUsers(BY_TOKEN, {
    reads: [ADA, create, read, HIDDEN],
    writes: [ADA, create, HIDDEN, { request: "GET /notes" }, HIDDEN],
    deletes: [ADA, create, { request: "DELETE /api/notes/{id}" }, HIDDEN],
  });
  expect(verify(project)).toMatchObject({ code: 0, said: "" });
  const run = verify(dropOwnerFilter(project));
  expect(blocks(run)).toEqual([
    "access-not-checked DELETE /api/notes/:id lets bob delete what is not theirs",
    "access-not-checked GET /api/notes/:id gives bob what ada got",
    "access-not-checked GET /notes gives bob what ada got",
  ]);
  expect(run.said).toContain('bob got 200, with "Call the bank"');
});

test("`text` alone decides, and an owner who got nothing proves nothing", () => {
  const project = twoUsers(BY_TOKEN, {
    kept: [ADA, { request: "GET /notes" }, { ...HIDDEN, text: "Buy ink" }],
    shared: [ADA, { request: "GET /report" }, { ...HIDDEN, text: "Sales rose" }],
    misspelt: [ADA, { request: "GET /notes" }, { ...HIDDEN, text: "Buy oil" }],
    refused: [ADA, { request: "GET /api/notes/2", expect: { status: 404 } }, HIDDEN],
    shell: [ADA, { request: "GET /app/notes/1" }, HIDDEN],
  });
  expect(blocks(verify(project))).toEqual([
    "access-not-checked GET /report gives bob what ada got",
    "step-failed GET /app/notes/:id is empty for the owner and for bob, which proves nothing",
    "step-failed the owner did not get the text either",
    "step-failed the owner was refused too",
  ]);
});

test("a list that others get without its controls blocks if the flow names a row, else warns", () => {
  const row = { request: "GET /notes", expect: { contains: "Buy ink" } };
  const project = twoUsers(BY_TOKEN, {
    named: [ADA, row, HIDDEN],
    unnamed: [ADA, { request: "GET /notes" }, HIDDEN],
  });
  edit(
    project,
    "server.mjs",
    '"<h1>Notes</h1>"',
    '(request.user === "ada" ? "<h1>Change notes</h1>" : "<h1>Read notes</h1>")',
  );
  expect(verify(project.commit())).toMatchObject({ code: 0, said: "" });
  const run = verify(dropOwnerFilter(project));
  expect(blocks(run)).toEqual(["access-not-checked GET /notes gives bob what ada got"]);
  expect(run.said).toMatch(/"unnamed".* gives bob much of what the owner got/);
});

test.each([
  [[ADA, { open: "/" }, { hiddenFrom: "eve" }], "must name logins of web: ada, bob, anonymous"],
  [[ADA, { open: "/" }, { hiddenFrom: "ada" }], "names ada, as whom the flow runs"],
  [[{ open: "/" }, ADA, HIDDEN], "needs an `open` or a `request` before it"],
  [[ADA, { open: "/" }, { hiddenFrom: [] }], "must name a login, or anonymous"],
])("a hiddenFrom that cannot work is refused: %j", (steps, complaint) => {
  expect(twoUsers(BY_TOKEN, { steps }).run(["verify"]).stderr).toContain(complaint);
});

test("a hiddenFrom that goes, or loses a user, is a weakened flow whatever takes its place", () => {
  const steps = [ADA, { request: "GET /notes" }, HIDDEN];
  const file = "own.flow.yaml";
  const project = twoUsers(BY_TOKEN, { steps }, {}, { [file]: JSON.stringify(steps) });
  const more = { request: "GET /", expect: { status: 200 } };
  project.write({ [file]: JSON.stringify([...steps.slice(0, 2), more]) });
  edit(project, ".claude/notyet.yaml", /\n +- anonymous/, "");
  const { report } = project.check("--gate", "integrity");
  expect(report.findings.map(({ message }) => message).sort()).toEqual([
    `notyet's config was changed: apps; the flow "steps" no longer checks what is hidden from anonymous`,
    'the flow "own" no longer checks what is hidden from bob',
  ]);
});
