import { expect, test } from "bun:test";
import { mayLoseGuard } from "../src/gates/security/guards/suspicion.ts";
import { proposeGuards } from "../src/install/guard-proposal.ts";
import { findRepo } from "../src/system/git/repo.ts";
import { readChanges } from "./support/cases.ts";
import { Project } from "./support/project.ts";

const CONFIG = ".claude/notyet.yaml";
const GUARDED = "security: { auth: { guards: [requireAuth] } }\n";
const routes = (guard: string): string => `const router = require("express").Router();
router.get("/a", ${guard}list);
router.get("/b", ${guard}list);
router.get("/c", ${guard}list);
module.exports = router;
`;
const app = (guard: string): string => `const app = require("express")();
app.use("/admin", ${guard}require("./users"));
`;
const messagesOf = (project: Project): string[] =>
  project.check("--gate", "security").report.findings.map(({ message }) => message);

test.each([...readChanges("guard-removed"), ...readChanges("guards-across-files")])(
  "%s",
  (_, { before, after, deleted }, expected) => {
    const project = Project.create(Object.fromEntries(before)).write(Object.fromEntries(after));
    for (const path of deleted.keys()) project.remove(path);
    const { findings, unchecked } = project.check("--gate", "security").report;
    expect([...findings.map(({ rule }) => rule), ...unchecked]).toEqual(expected);
  },
);

test("one guard that covered several routes is one disclosure", () => {
  const project = Project.create({ "users.js": routes(""), "app.js": app("requireAuth, ") });
  expect(messagesOf(project.write({ "app.js": app("") }))).toEqual([
    "GET /admin/a, GET /admin/b, GET /admin/c had the guard `requireAuth` in app.js, and have none now",
  ]);
});

test("a remembered result gives way to a change in the file that mounts the router", () => {
  const project = Project.create({ [CONFIG]: GUARDED, "app.js": app("") });
  expect(messagesOf(project.write({ "users.js": routes("") }))).toHaveLength(3);
  expect(messagesOf(project.write({ "app.js": app("requireAuth, ") }))).toEqual([]);
  expect(messagesOf(project.write({ "app.js": app("") }))).toHaveLength(3);
});

test("a remembered result gives way to a new middleware file", () => {
  const project = Project.create({ [CONFIG]: GUARDED });
  project.write({ "app/api/a/route.ts": "export const GET = () => Response.json([]);\n" });
  expect(messagesOf(project)).toHaveLength(1);
  project.write({ "middleware.ts": "export default requireAuth();\n" });
  expect(messagesOf(project)).toEqual([]);
});

test("only an edit that takes a guard's line away is worth parsing", () => {
  const guarded = routes("requireAuth, ");
  expect(mayLoseGuard("a.js", guarded, routes(""), [])).toBe(true);
  expect(mayLoseGuard("a.js", guarded, `${guarded}log("ready");\n`, [])).toBe(false);
  expect(mayLoseGuard("a.js", routes("cache, "), routes(""), [])).toBe(false);
  expect(mayLoseGuard("a.js", routes("bouncer, "), routes(""), ["bouncer"])).toBe(true);
});

test("init proposes the guard of most routes, unless few have one or the config names it", async () => {
  const proposalFor = (files: Record<string, string>): Promise<string[]> =>
    proposeGuards(findRepo(Project.create(files).root));
  const mounted = { "users.js": routes(""), "app.js": app("requireAuth, ") };
  expect(await proposalFor(mounted)).toContain("  security: { auth: { guards: [requireAuth] } }");
  expect(await proposalFor({ ...mounted, "open.js": routes("") })).toEqual([]);
  expect(await proposalFor({ ...mounted, [CONFIG]: GUARDED })).toEqual([]);
});
