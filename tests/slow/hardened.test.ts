import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { BUILDS } from "../support/builds.ts";
import { pathWith } from "../support/launcher.ts";
import { execute, FAULT, Project, SOUND } from "../support/project.ts";
import { scratchFolder } from "../support/scratch.ts";

const UNSHARE = [
  Bun.which("unshare") ?? "unshare",
  "--user",
  "--map-root-user",
  "--net",
  "--mount",
];
const isAllowed = execute([...UNSHARE, "true"]).code === 0;
if (!isAllowed && !process.env.CI)
  console.warn(
    "SKIPPED: this machine allows no user namespaces, so tests/hardened.test.ts cannot run.",
  );

/**
 * A command's prefix that runs it with no network interface up, and with these folders mounted
 * noexec.
 */
function confined(folders) {
  const mount = Bun.which("mount");
  const script = `while [ "$1" != -- ]; do ${mount} --bind "$1" "$1" && ${mount} -o remount,bind,noexec "$1" || exit 99; shift; done; shift; cd "$PWD" && exec "$@"`;
  return [...UNSHARE, "/bin/sh", "-c", script, "sh", ...folders, "--"];
}

/** Starts the hook as the client does, from what the settings register. */
function asRegistered(project, prefix, env) {
  const { command, args } = JSON.parse(project.read(".claude/settings.json")).hooks.Stop[0]
    .hooks[0];
  const words = [command, ...args.slice(0, -1)].map((word) =>
    word.replace("${CLAUDE_PROJECT_DIR}", project.root),
  );
  return new Project(project.root, { command: [...prefix, ...words], env });
}

function expectLoop(project) {
  const turn = project.turn();
  project.write({ "a.ts": FAULT });
  const blocked = turn.stop();
  expect(blocked.found).toEqual(["dynamic-code-exec a.ts:1"]);
  project.write({ "a.ts": SOUND });
  expect(turn.stop().ending).toBe("silent");
  return blocked;
}

describe.skipIf(!isAllowed && !process.env.CI)("in a namespace", () => {
  test("there is no route out, and a noexec folder runs nothing", () => {
    const folder = scratchFolder();
    execute(["cp", Bun.which("true"), folder]);
    expect(
      execute([...confined([]), "cat", "/proc/net/route"])
        .stdout.trim()
        .split("\n").length,
    ).toBeLessThan(2);
    expect(execute([...confined([]), join(folder, "true")]).code).toBe(0);
    expect(execute([...confined([folder]), join(folder, "true")]).code).toBe(126);
  });

  describe.each([
    ["binary", []],
    ["node", ["node"]],
    ["deno", ["deno"]],
    ["bun", ["bun"]],
  ])("%s", (build, runtimes) => {
    function install(noexecOf) {
      const [home, temp] = [scratchFolder("home-"), scratchFolder("temp-")];
      const env = {
        HOME: home,
        TMPDIR: temp,
        PATH: pathWith(...(runtimes.length > 0 ? runtimes : ["node"])),
      };
      const { root } = Project.create();
      const prefix = confined(noexecOf({ home, temp, root }));
      const project = new Project(root, { command: [...prefix, ...BUILDS[build].command], env });
      expect(project.run(["init"])).toMatchObject({ code: 0 });
      return asRegistered(project, prefix, env);
    }

    test("installs and plays the loop with no network", () => {
      const project = install(() => []);
      expect(project.run(["doctor"])).toMatchObject({ code: 0 });
      expectLoop(project);
    });

    test("does so with noexec temp and home folders, on the WASM scanner", () => {
      const project = install(({ home, temp }) => [home, temp]);
      const why = build === "binary" ? "the addon cannot load" : "this is the portable build";
      expect(project.run(["doctor"])).toMatchObject({
        code: 0,
        stdout: expect.stringContaining(`WASM, because ${why}`),
      });
      expectLoop(project);
    });

    test("does so when the repository is on a noexec mount too", () => {
      const project = install(({ home, temp, root }) => [home, temp, root]);
      expect(project.run(["doctor"])).toMatchObject({ code: 0 });
      expect(expectLoop(project).stderr).toContain("To check again: sh ");
    });
  });
});
