import { expect, test } from "bun:test";
import { parse } from "yaml";
import { inputMatcher } from "../src/config/globs.ts";
import { Project } from "./support/project.ts";

const json = JSON.stringify;

function inputsAfterInit(files, name) {
  const project = Project.create(files);
  project.run(["init"]);
  const { when } = parse(project.read(".claude/notyet.yaml")).commands[name];
  return Object.keys(files).filter(inputMatcher(when));
}

test.each([
  ["package-lock.json", "*"],
  ["pnpm-lock.yaml", "workspace:*"],
  ["yarn.lock", "workspace:^"],
])("with %s, a package's command depends on all that the package reaches", (lockfile, range) => {
  const inputs = {
    "package.json": json({ workspaces: ["packages/**"] }),
    [lockfile]: "",
    "tsconfig.base.json": json({ compilerOptions: { paths: { "@shared/*": ["./shared/*"] } } }),
    "shared/a.ts": "",
    "vitest.config.ts": "",
    "configs/strict.json": "{}",
    "packages/web/tsconfig.json": json({
      extends: ["../../tsconfig.base.json", "../../configs/strict"],
    }),
    "packages/web/package.json": json({
      name: "web",
      scripts: { test: "node --test" },
      dependencies: { "@x/ui": range, react: "19", other: "workspace:aliased@*" },
      devDependencies: { linked: "file:../linked" },
    }),
    "packages/ui/package.json": json({ name: "@x/ui", peerDependencies: { core: range } }),
    "packages/deep/down/(core)/package.json": json({
      name: "core",
      dependencies: { "@x/ui": range },
    }),
    "packages/aliased/package.json": json({ name: "aliased" }),
    "packages/linked/package.json": "{}",
  };
  const others = {
    "packages/admin/package.json": json({ name: "admin", dependencies: { web: range } }),
    "packages/ui/README.md": "",
    "configs/other.json": "{}",
    LICENSE: "",
  };
  expect(inputsAfterInit({ ...inputs, ...others }, "web-test")).toEqual(Object.keys(inputs));
});

test("a Go module's command depends on the modules that it requires", () => {
  const inputs = {
    "go.work": "use ./api\nuse ./lib\n",
    "api/go.mod": "module example.com/api\nrequire example.com/lib v0.0.0\n",
    "api/main.go": "package main\n",
    "lib/go.mod": "module example.com/lib\n",
  };
  const files = { ...inputs, "tool/go.mod": "module example.com/tool\n" };
  expect(inputsAfterInit(files, "api-test")).toEqual(Object.keys(inputs));
});
