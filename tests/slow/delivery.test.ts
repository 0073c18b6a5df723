import { beforeAll, describe, expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buildBinary } from "../../build/bundle.ts";
import { addonPackage, hostTarget, TARGETS } from "../../build/targets.ts";
import { BUILDS, RUNTIMES } from "../support/builds.ts";
import { copyOfCheckout, npm, withDependencies } from "../support/checkout.ts";
import { launched, pathWith } from "../support/launcher.ts";
import { execute, FAULT, Project } from "../support/project.ts";
import { CHECKOUT, scratchFolder } from "../support/scratch.ts";

const SLOW = 1_200_000;

function expectGate(program) {
  const project = Project.create(undefined, { build: { command: [program], env: {} } });
  expect(project.run(["init"]).code).toBe(0);
  const gated = launched(project, pathWith("node"));
  const turn = gated.turn();
  gated.write({ "a.js": FAULT });
  expect(turn.stop().found).toEqual(["dynamic-code-exec a.js:1"]);
}

test.each([
  ["npm pack", (copy) => copy.path(npm(withDependencies(copy).root, "pack", "--silent"))],
  ["a git URL", (copy) => `git+file://${copy.root}`],
])(
  "the npm package, installed from %s, runs init and blocks a fault",
  (_, sourceOf) => {
    const folder = Project.create({ "package.json": "{}" }).root;
    npm(folder, "install", "--no-audit", "--prefer-offline", sourceOf(copyOfCheckout()));
    expect(
      readdirSync(join(folder, "node_modules")).filter((name) => !name.startsWith(".")),
    ).toEqual(["notyet"]);
    expectGate(join(folder, "node_modules/.bin/notyet"));
  },
  SLOW,
);

test("a binary of bytecode, as every other platform gets, gates a repository", async () => {
  const target = hostTarget();
  const outfile = join(scratchFolder(), "notyet");
  const addon = Bun.resolveSync(addonPackage(target), CHECKOUT);
  await buildBinary({ outfile, target: { ...target, name: "another" }, addon });
  expectGate(outfile);
  const project = Project.create(undefined, { build: { ...BUILDS.wasm, command: [outfile] } });
  expect(project.write({ "a.js": FAULT }).check().found).toEqual(["dynamic-code-exec a.js:1"]);
});

describe("npm run release", () => {
  const folders = [];
  const read = (name) => readFileSync(join(folders[0], name), "utf8");
  beforeAll(() => {
    for (const copy of [
      withDependencies(copyOfCheckout(), { linked: false }),
      withDependencies(copyOfCheckout(), { linked: false }),
    ]) {
      npm(copy.root, "run", "release");
      folders.push(copy.path("dist/release"));
    }
  }, SLOW);

  test("gives the same checksums twice, from two folders, and they are true", () => {
    expect(read("SHA256SUMS")).toBe(readFileSync(join(folders[1], "SHA256SUMS"), "utf8"));
    const checked = execute(["sha256sum", "--check", "SHA256SUMS"], { cwd: folders[0] });
    expect([checked.code, checked.stdout.match(/: OK/g).length]).toEqual([0, TARGETS.length + 11]);
  });

  test.each(TARGETS.map((target) => [target.name, target]))(
    "%s is of its platform and holds only its own addon",
    (name, target) => {
      const bytes = readFileSync(
        join(
          folders[0],
          readdirSync(folders[0]).find((file) => file.replace(".exe", "") === `notyet-${name}`),
        ),
      );
      expect(bytes.includes(join(folders[0], "../.."))).toBe(false);
      const [system, processor] = name.split("-");
      const isArm = processor === "arm64";
      if (system === "linux")
        expect([bytes.toString("latin1", 1, 4), bytes[18]]).toEqual(["ELF", isArm ? 0xb7 : 0x3e]);
      if (system === "linux")
        expect(bytes.subarray(0, 4096).includes("ld-musl")).toBe(name.endsWith("musl"));
      if (system === "darwin")
        expect(bytes.toString("hex", 0, 5)).toBe(isArm ? "cffaedfe0c" : "cffaedfe07");
      if (system === "windows") expect(bytes.toString("latin1", 0, 2)).toBe("MZ");
      // Bytecode names it with a hash, and machine code by its path.
      const holdsAddon = (addon) =>
        ["-", ".node"].some((end) => bytes.includes(`ast-grep-napi.${addon}${end}`));
      expect(TARGETS.filter(({ addon }) => holdsAddon(addon))).toEqual([target]);
    },
  );

  test("lists each bundled package in the SBOM, with its licence's text", () => {
    const { components, dependencies } = JSON.parse(read("notyet.cdx.json"));
    const libraries = components.filter(({ type }) => type === "library");
    expect(libraries.map(({ name }) => name)).toEqual(
      expect.arrayContaining([
        "valibot",
        "yaml",
        "@ast-grep/wasm",
        "tree-sitter-typescript",
        "@oven/bun-windows-x64",
      ]),
    );
    expect(libraries.map(({ name }) => name)).not.toContain("typescript");
    for (const { name, version } of libraries)
      expect(read("LICENSES.txt")).toContain(`=== ${name} ${version}`);
    const known = components.map((component) => component["bom-ref"]);
    expect(
      dependencies.flatMap(({ dependsOn }) => dependsOn).filter((ref) => !known.includes(ref)),
    ).toEqual([]);
  });

  test("this machine's binary gates a repository", () => {
    expectGate(join(folders[0], `notyet-${process.platform}-${process.arch}`));
  });
});

describe("init from a newer build", () => {
  const newer = withDependencies(copyOfCheckout());
  beforeAll(() => {
    const append = (path, text) => newer.write({ [path]: newer.read(path) + text });
    newer.write({
      "package.json": JSON.stringify({
        ...JSON.parse(newer.read("package.json")),
        version: "99.0.0",
      }),
    });
    append("src/install/templates/notyet.sh", "# newer\n");
    append("src/install/templates/notyet.yaml", "# newer\n");
    npm(newer.root, "run", "build");
  }, SLOW);

  function installed() {
    const project = Project.create(undefined, { build: BUILDS.binary });
    project.run(["init", "--portable"]);
    return project;
  }
  const versionIn = (project) =>
    launched(project, pathWith("node")).run(["--version"]).stdout.trim();

  test("replaces both programs and what is unedited, and keeps the user's edits and the open turn", () => {
    const project = installed();
    const edited = {
      ".claude/notyet.yaml": "attempts: 7\n",
      ".claude/skills/notyet/SKILL.md": `${project.read(".claude/skills/notyet/SKILL.md")}Ask first.\n`,
      ".claude/settings.json": project
        .read(".claude/settings.json")
        .replace('"timeout": 600', '"timeout": 900'),
    };
    project.write(edited).commit().turn();
    project.write({ "a.js": FAULT });
    expect(execute([newer.path("dist/notyet"), "init"], { cwd: project.root }).code).toBe(0);
    for (const [path, text] of Object.entries(edited)) expect(project.read(path)).toBe(text);
    expect(project.read(".claude/hooks/notyet.sh")).toContain("# newer");
    expect(launched(project, pathWith()).conversation().stop().found).toContain(
      "dynamic-code-exec a.js:1",
    );
    expect([versionIn(project), versionIn(project.remove(".claude/hooks/notyet"))]).toEqual([
      "notyet 99.0.0",
      "notyet 99.0.0",
    ]);
  });

  test("of the portable file leaves no older binary in front of it", () => {
    const project = installed();
    execute([RUNTIMES.node, newer.path("dist/notyet.mjs"), "init"], { cwd: project.root });
    expect(versionIn(project)).toBe("notyet 99.0.0");
  });

  test("is not undone by an older binary, which doctor names", () => {
    const project = installed();
    execute([newer.path("dist/notyet"), "init"], { cwd: project.root });
    expect(project.run(["init"]).stdout).toContain("notyet.mjs (it is newer)");
    expect(project.run(["doctor"])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("notyet.mjs is 99.0.0"),
    });
  });
});
