import { expect, test } from "bun:test";
import { uncommittedChange } from "../src/change/scopes.ts";
import { readPolicy } from "../src/config/policy.ts";
import { ALL_GATES } from "../src/gates/index.ts";
import { runGates } from "../src/pipeline/index.ts";
import { findRepo } from "../src/system/git/repo.ts";
import { Store } from "../src/system/storage/store.ts";
import { notes } from "./sixth-gate/gate.ts";
import { Project } from "./support/project.ts";

function verdictOn(project, config, options) {
  const repo = findRepo(project.root);
  const policy = readPolicy({ ".claude/notyet.yaml": config });
  return runGates(uncommittedChange(repo), policy, {
    repo,
    store: new Store(repo.gitDir),
    ...options,
  });
}
const statuses = ({ gates }) => Object.fromEntries(gates.map(({ gate, status }) => [gate, status]));

test("a sixth gate is one folder and one entry, and gets baselines, waivers and stages", async () => {
  const project = Project.create({ "a.js": "// TODO old\n" });
  project.write({
    "a.js": "// TODO fresh\n// TODO old\n// verify-ignore: planned\n// TODO later\n",
  });
  const verdict = await verdictOn(project, "commands: { test: 'true' }", {
    list: [...ALL_GATES, notes],
  });
  const lists = [verdict.findings, verdict.preexisting, verdict.waived];
  expect(lists.map((list) => list.map(({ message }) => message))).toEqual([
    ["TODO fresh"],
    ["TODO old"],
    ["TODO later"],
  ]);
  expect(statuses(verdict)).toMatchObject({
    security: "passed",
    notes: "failed",
    commands: "skipped",
  });
});

test("past the deadline, no static gate passes", async () => {
  const project = Project.create({ "a.test.js": 'test("a", () => expect(1).toBe(1));\n' }).write({
    "a.test.js": "\n",
  });
  const config = "architecture: { boundaries: [{ from: '**', deny: [fs] }] }";
  const verdict = await verdictOn(project, config, { deadline: 1 });
  expect(statuses(verdict)).toMatchObject({
    security: "errored",
    architecture: "errored",
    integrity: "errored",
  });
});
