import { expect, test } from "bun:test";
import { chmodSync, symlinkSync } from "node:fs";
import { parse } from "yaml";
import { timingLines } from "../src/cli/timings.ts";
import { commandsSection } from "../src/install/find-commands.ts";
import { findRepo } from "../src/system/git/repo.ts";
import { Project } from "./support/project.ts";

const sectionOf = (project) => commandsSection(findRepo(project.root));
const linesOf = (project) =>
  Object.fromEntries(
    Object.entries(parse(sectionOf(project))?.commands ?? {}).map(([name, { run }]) => [name, run]),
  );
const found = (files) => linesOf(Project.create(files));
const DJANGO = { "manage.py": "", "shop/tests.py": "" };

test.each([
  [".venv", ".venv/pyvenv.cfg", ".venv/bin/python"],
  ["venv", "venv/pyvenv.cfg", "venv/bin/python"],
  ["my env", "my env/pyvenv.cfg", "'my env/bin/python'"],
  ["conda", "conda/conda-meta/history", "conda/bin/python"],
])("the ignored environment %p runs the project's tools", (folder, mark, python) => {
  const files = { ...DJANGO, ".gitignore": folder, [mark]: "", [`${folder}/bin/python`]: "" };
  expect(found(files)).toEqual({ test: `${python} manage.py test` });
});

test("a virtualenv counts when it is a link, or stands above the project's folder", () => {
  const outside = Project.create({ "bin/python": "" });
  const project = Project.create({
    "api/manage.py": "",
    "api/shop/tests.py": "",
    ".gitignore": ".venv",
  });
  symlinkSync(outside.root, project.path(".venv"));
  expect(linesOf(project)).toEqual({ "api-test": "../.venv/bin/python manage.py test" });
});

test.each([
  [{ "mypy.ini": "[mypy]\n" }, { typecheck: "python3 -m mypy ." }],
  [{ ".mypy.ini": "\uFEFF[mypy]\r\nfiles = shop\r\n" }, { typecheck: "python3 -m mypy" }],
  [
    { "setup.cfg": "[mypy]\nstrict = 1\n[options]\npackages = shop\n" },
    { typecheck: "python3 -m mypy ." },
  ],
  [{ "pyrightconfig.json": "{}" }, { typecheck: "python3 -m pyright" }],
  [{ ".ruff.toml": "" }, { lint: "python3 -m ruff check ." }],
  [{ "pyproject.toml": "[tool.ruff.lint]\n" }, { lint: "python3 -m ruff check ." }],
  [{ "tox.ini": "[flake8]\n" }, { lint: "python3 -m flake8 manage.py shop" }],
  [{ "conftest.py": "" }, { test: "python3 -m pytest" }],
  [{ "requirements/dev.txt": "pytest-django\n" }, { test: "python3 -m pytest" }],
])("a tool is found by its config in %j", (files, expected) => {
  expect(found({ ...DJANGO, ...files })).toEqual({ test: "python3 manage.py test", ...expected });
});

test.each([
  [
    "its own recipe",
    "build:\n\tfor os in linux darwin; do \\\n\t  GOOS=$$os go build; done\n",
    "builds for other platforms",
  ],
  ["a prerequisite", "build: one\r\none:\r\n\r\n\tdocker build .\r\n", "builds images"],
  [
    "a pattern rule",
    "ALL = $(addprefix to-,a b)\nbuild: $(ALL)\nto-%:\n\tGOARCH=$* go build\n",
    "builds for other platforms",
  ],
  ["a variable", "TOOL := goreleaser\nbuild:\n\t$(TOOL) --snapshot\n", "makes a release"],
  ["a nested make", "build:\n\t$(MAKE) image\nimage:\n\t$(DOCKER) buildx bake\n", "builds images"],
  ["a script", "build:\n\t./scripts/all.sh\n", "builds for other platforms"],
])("a make target is left out for %s", (_, Makefile, reason) => {
  const project = Project.create({
    Makefile: `${Makefile}test:\n\t./check\n`,
    "scripts/all.sh": "gox ./...",
  });
  expect(linesOf(project)).toEqual({ test: "make test" });
  expect(sectionOf(project)).toContain(`# \`make build\` is left out, since it ${reason}.`);
});

test("a plain make target stays, whatever its neighbours and comments do", () => {
  const Makefile =
    ".PHONY: build release\nbuild: a.o\n\t# not docker build\n\tGOOS= cc a.o\nrelease: build\n\tgoreleaser\n";
  expect(found({ Makefile })).toEqual({ build: "make build" });
});

test.each([
  [{ build: "prisma migrate deploy && next build" }, {}],
  [{ prebuild: "npm run db", db: "drizzle-kit push", build: "vite build" }, {}],
  [{ build: "run-s build:*", "build:image": "docker build ." }, {}],
  [
    { build: "prisma generate && next build", db: "prisma migrate deploy" },
    { build: "npm run build" },
  ],
])("of the scripts %j, only a harmless build is taken", (scripts, expected) => {
  expect(found({ "package.json": JSON.stringify({ scripts }) })).toEqual(expected);
});

test("init --record says how long each command took", () => {
  const project = Project.create({ Makefile: "test:\n\ttrue\nlint:\n\tfalse\n" });
  expect(project.run(["init", "--record"]).stdout).toMatch(
    /^commands\.test took \d+\.\d s\.\ncommands\.lint took \d+\.\d s\.$/m,
  );
});

test("only a command of more than a minute is called too slow", () => {
  const said = (seconds) => timingLines({ key: "commands.test", seconds }).join("\n");
  expect(said(59)).toBe("commands.test took 59.0 s.");
  expect(said(61)).toMatch(/too slow for a stop.*Narrow its `when`/);
});

const MAVEN = "-B -q -nsu -fae";
const GRADLE = "--console=plain --continue test";
const FAILSAFE = "<artifactId>maven-failsafe-plugin</artifactId>";

test.each([
  [{ "pom.xml": "<module>a</module>", "a/pom.xml": "" }, { test: `mvn ${MAVEN} test` }],
  [
    { "pom.xml": "<!-- <module>a</module> -->", "a/pom.xml": "", mvnw: "" },
    { test: `sh mvnw ${MAVEN} test`, "a-test": `sh ../mvnw ${MAVEN} test` },
  ],
  [{ "pom.xml": "<module>a</module>", "a/pom.xml": FAILSAFE }, { test: `mvn ${MAVEN} verify` }],
  [{ "pom.xml": `<profiles>${FAILSAFE}</profiles>` }, { test: `mvn ${MAVEN} test` }],
  [{ "pom.xml": `${FAILSAFE} jib-maven-plugin` }, { test: `mvn ${MAVEN} test` }],
  [{ "pom.xml": "", "build.gradle": "" }, { test: `mvn ${MAVEN} test` }],
  [{ "pom.xml": "", "build.gradle": "", gradlew: "" }, { test: `sh gradlew ${GRADLE}` }],
  [
    { "api/settings.gradle.kts": "", "api/core/build.gradle.kts": "" },
    { "api-test": `gradle ${GRADLE}` },
  ],
  [{ "android/settings.gradle": "", "android/app/build.gradle": "" }, {}],
])("a Java build gets one command: %j", (files, expected) => {
  expect(found(files)).toEqual(expected);
});

test("a wrapper that may be executed runs by itself", () => {
  const project = Project.create({ "build.gradle": "", gradlew: "#!/bin/sh\n" });
  chmodSync(project.path("gradlew"), 0o755);
  expect(linesOf(project)).toEqual({ test: `./gradlew ${GRADLE}` });
});

test("a Go module inside another has its own commands, unless it has no code", () => {
  const files = { "go.mod": "", "sdk/go.mod": "", "sdk/a.go": "", "tools/go.mod": "" };
  expect(Object.keys(found(files)).filter((name) => name.endsWith("test"))).toEqual([
    "test",
    "sdk-test",
  ]);
});
