import { expect, test } from "bun:test";
import { BUILDS } from "./support/builds.ts";
import { readChanges } from "./support/cases.ts";
import { Project } from "./support/project.ts";

const FIRST = "supabase/migrations/1_a.sql";
const SECOND = "supabase/migrations/2_b.sql";
const TABLE = "create table notes (id int);\n";
const ENABLE = "alter table notes enable row level security;\n";

const reportOn = (files) => Project.create().write(files).check("--gate", "security").report;

test.each(readChanges("row-security-off"))("%s", (_, { before, after, deleted }, expected) => {
  const project = Project.create(Object.fromEntries(before)).write(Object.fromEntries(after));
  for (const path of deleted.keys()) project.remove(path);
  const { findings, unchecked } = project.check("--gate", "security").report;
  expect([...findings.map(({ rule }) => rule), ...unchecked]).toEqual(expected);
});

test.each(Object.keys(BUILDS))("%s places a finding after a BOM, CRLF and emoji", (build) => {
  const lines = ["\uFEFF-- 😀é", "select '😀';", "do $$ begin", `  ${TABLE.trim()}`, "end $$;"];
  const project = Project.create({}, { build: BUILDS[build] }).write({
    [FIRST]: lines.join("\r\n"),
  });
  const { report, stderr } = project.check("--gate", "security");
  expect(report.findings).toMatchObject([{ rule: "row-security-off", line: 4, column: 3 }]);
  expect(stderr).toBe("");
});

test.each([
  ["a table", FIRST, "select 1;\ncreate table notes (id int,);\n"],
  ["two tables on a line", FIRST, "select 1;\ncreate table a (id int,); create table b (,);\n"],
  ["an enabling statement", FIRST, `${TABLE}alter table notes enable row level securty;\n`],
  ["a block", FIRST, `${TABLE}do $$ begin alter table notes enable row level security end $$;\n`],
  [
    "a loop over rows",
    FIRST,
    `${TABLE}do $$ declare t text; begin for t in select name from wanted loop
      execute format('alter table %I enable row level security', t); end loop; end $$;\n`,
  ],
  ["Firestore's rules", "firestore.rules", "service cloud.firestore {\n  alow write;\n}\n"],
  ["JSON rules", "database.rules.json", '{ "rules": {\n  ".write" true } }\n'],
])("%s that cannot be followed is neither a pass nor a finding", (_, file, text) => {
  expect(reportOn({ [file]: text })).toMatchObject({
    findings: [],
    unchecked: [{ file, cause: expect.stringContaining("line 2") }],
  });
});

test("a broken statement does not hide another table", () => {
  const report = reportOn({ [FIRST]: "create table (;\n", [SECOND]: TABLE });
  expect(report).toMatchObject({ findings: [{ file: SECOND }], unchecked: [{ file: FIRST }] });
});

test("an edit is held for what it opens, and only the stop for what is still missing", () => {
  const turn = Project.create().turn();
  expect(turn.write(FIRST, TABLE).ending).toBe("silent");
  expect(turn.write(SECOND, "create policy open on notes using (true);\n").found).toEqual([
    `row-security-off ${SECOND}:1`,
  ]);
  turn.write(SECOND, "");
  expect(turn.stop().found).toEqual([`row-security-off ${FIRST}:1`]);
  turn.write(SECOND, ENABLE);
  expect(turn.stop().code).toBe(0);
});

test("a stop blocks at the unchanged table whose protection was deleted, and tells of a waiver", () => {
  const project = Project.create({ [FIRST]: TABLE, [SECOND]: ENABLE });
  const turn = project.turn();
  project.remove(SECOND);
  expect(turn.stop().found).toEqual([`row-security-off ${FIRST}:1`]);
  turn.write(FIRST, `-- verify-ignore(row-security-off): a public scratch pad\n${TABLE}`);
  expect(turn.stop()).toMatchObject({ code: 0, told: expect.stringContaining("scratch pad") });
});

test("--staged judges the index, not the work tree", () => {
  const project = Project.create().write({ [FIRST]: TABLE, [SECOND]: ENABLE });
  project.git("add", FIRST);
  expect(project.check("--staged").report.findings).toMatchObject([{ file: FIRST }]);
});
