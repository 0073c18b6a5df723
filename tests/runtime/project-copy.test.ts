import { expect, test } from "bun:test";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { withProjectCopy } from "../../src/change/project-copy.ts";
import { uncommittedChange } from "../../src/change/scopes.ts";
import { findRepo } from "../../src/system/git/repo.ts";
import { execute, Project } from "../support/project.ts";

function workspace() {
  const project = Project.create({
    ".gitignore": "node_modules\n.env\n.next\n.venv\ndist\n",
    "packages/ui/index.js": "old",
    "odd 'näme'.sh": "#!/bin/sh\n",
    "gone.js": "was here",
  });
  chmodSync(project.path("odd 'näme'.sh"), 0o755);
  project.commit().write({
    ".env": "A=1",
    ".next/lock": "",
    ".venv/pyvenv.cfg": "",
    "node_modules/left/index.js": "package",
    "node_modules/.vite/deps.js": "cache",
    "node_modules/.prisma/client.js": "generated",
    "dist/earlier.js": "built before",
    "packages/ui/index.js": "new",
    "added.js": "added",
  });
  mkdirSync(project.path("node_modules/@app"));
  symlinkSync("../../packages/ui", project.path("node_modules/@app/ui"));
  symlinkSync(project.path("packages/ui"), project.path("node_modules/absolute"));
  utimesSync(project.path("dist/earlier.js"), 1, 1);
  return project.remove("gone.js").write({ "dist/later.js": "built from the change" });
}

const PATHS = [
  "node_modules/@app/ui/index.js",
  "node_modules/absolute/index.js",
  "added.js",
  "gone.js",
  "dist/later.js",
];
const read = (root, paths) =>
  paths.map((path) =>
    existsSync(join(root, path)) ? readFileSync(join(root, path), "utf8") : null,
  );

test("a copy has the project's files and packages, none of its caches, and cannot write back", async () => {
  const project = workspace();
  const root = await withProjectCopy(findRepo(project.root), undefined, async (copy) => {
    expect(read(copy, PATHS)).toEqual(["new", "new", "added", null, "built from the change"]);
    expect(
      read(copy, [
        ".env",
        "node_modules/left/index.js",
        ".next/lock",
        "node_modules/.vite/deps.js",
      ]),
    ).toEqual(["A=1", "package", null, null]);
    expect([
      realpathSync(join(copy, ".venv")),
      statSync(join(copy, "odd 'näme'.sh")).mode & 0o100,
    ]).toEqual([project.path(".venv"), 0o100]);
    expect(execute(["git", "rev-parse", "HEAD"], { cwd: copy }).stdout.trim()).toBe(
      project.git("rev-parse", "HEAD"),
    );
    for (const path of [...PATHS, "node_modules/.prisma/client.js"])
      writeFileSync(join(copy, path), "overwritten");
    return copy;
  });
  expect(read(project.root, [...PATHS, "node_modules/.prisma/client.js"])).toEqual([
    "new",
    "new",
    "added",
    null,
    "built from the change",
    "generated",
  ]);
  expect(existsSync(root)).toBe(false);
});

test("a copy of the baseline has the old files, also through a workspace's links, and nothing built since", async () => {
  const repo = findRepo(workspace().root);
  const seen = await withProjectCopy(repo, { change: uncommittedChange(repo) }, async (copy) =>
    read(copy, [...PATHS, "dist/earlier.js", ".env"]),
  );
  expect(seen).toEqual(["old", "old", null, "was here", null, "built before", "A=1"]);
});
