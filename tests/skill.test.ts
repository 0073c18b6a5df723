import { describe, expect, test } from "bun:test";
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parse, stringify } from "yaml";
import { PRESET_NAMES } from "../src/install/presets.ts";
import { browserTest, edit, verify } from "./support/apps.ts";
import { Project } from "./support/project.ts";
import { CHECKOUT } from "./support/scratch.ts";
import { appsOf, CONFIG, express, SERVER } from "./support/skill.ts";

test.each(PRESET_NAMES)(
  "every skill that is written with the preset %s keeps the format's rules",
  (preset) => {
    const names = ["web", "My_App", "my-app", "_", `a${"-b".repeat(40)}`];
    const apps = Object.fromEntries(names.map((name) => [name, { start: "true" }]));
    const project = Project.create({
      [CONFIG]: stringify({ apps }, { aliasDuplicateObjects: false }),
    });
    expect([project.run(["init", "--preset", preset]).code, project.run(["skill"]).code]).toEqual([
      0, 0,
    ]);
    const folders = readdirSync(project.path(".claude/skills"));
    expect(folders.filter((folder) => folder.startsWith("run-"))).toHaveLength(names.length);
    for (const folder of folders) {
      const text = project.read(`.claude/skills/${folder}/SKILL.md`);
      const { name, description } = parse(/^---\n(\S[\s\S]*?)\n---\n/.exec(text)[1]);
      expect(name).toBe(folder);
      expect(name).toMatch(/^(?=.{1,64}$)[a-z\d]+(?:-[a-z\d]+)*$/);
      expect(description).toMatch(/^[^<>]{1,1024}$/);
      expect(text).not.toMatch(/%\w+%|\*\*app\*\*/);
    }
  },
);

test.each(["b", "apps/b/", "@shop/b"])(
  "skill %s tries that app of a monorepo alone, and shows its progress",
  (given) => {
    const project = Project.create({
      ...express('require("fs").writeFileSync("ran", "")', "apps/a"),
      ...express(SERVER, "apps/b"),
    });
    expect(project.run(["skill", given])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("b: starting node server.js"),
    });
    expect([Object.keys(appsOf(project)), project.has("apps/a/ran")]).toEqual([["b"], false]);
  },
);

test.each([
  [["c"], "choose from a"],
  [["--timeout", "soon"], "--timeout takes a number"],
])("skill refuses %j", (args, said) => {
  const run = Project.create(express(SERVER, "apps/a")).run(["skill", ...args]);
  expect(run).toMatchObject({ code: 3, stderr: expect.stringContaining(said) });
});

describe("a draft", () => {
  test.each(["\n", "\r\n"])("is written once, and goes when the app is proven (%j)", (eol) => {
    const own = `# mine${eol}attempts: 5${eol}`;
    const project = Project.create({
      ...express('require("absent")'),
      ".env.example": "",
      [CONFIG]: own,
    });
    expect(project.run(["skill"]).code).toBe(1);
    const drafted = project.read(CONFIG);
    expect(drafted).toMatch(
      /# Failed: api exited with 1[\s\S]*# Try: It has \.env\.example[\s\S]*# Try: Install[\s\S]*# +start: node/,
    );
    expect(parse(drafted)).toEqual({ attempts: 5 });
    expect([project.run(["skill"]).code, project.read(CONFIG)]).toEqual([1, drafted]);

    expect(project.write({ "server.js": SERVER }).run(["skill"]).code).toBe(0);
    expect(project.read(CONFIG)).toStartWith(`${own}${eol}apps:${eol}`);
    expect(project.read(CONFIG)).not.toContain("Draft");
  });

  test("stays while another app is added, and works once its comment marks are gone", () => {
    const project = Project.create({ ...express("oops", "apps/a"), ...express(SERVER, "apps/b") });
    project.run(["skill", "a"]);
    const drafted = project.read(CONFIG);
    expect(project.run(["skill", "b"]).code).toBe(0);
    expect([Object.keys(appsOf(project)), project.read(CONFIG).endsWith(drafted)]).toEqual([
      ["b"],
      true,
    ]);

    project.write({
      [CONFIG]: drafted.replace(/^# (?=apps:| )/gm, ""),
      "apps/a/server.js": SERVER,
    });
    expect([
      project.run(["skill"]).code,
      Object.keys(appsOf(project)),
      verify(project, "a").code,
    ]).toEqual([0, ["a", "b"], 0]);
  });

  test("of an app that stays silent names the way to wait longer", () => {
    const project = Project.create(express("setInterval(() => {}, 1000)"));
    expect(project.run(["skill", "--timeout", "1"]).stdout).toContain(
      "notyet skill api --timeout 5",
    );
  });

  browserTest("is what an app gets whose first page throws before it shows anything", () => {
    const project = Project.create({
      "index.html": "<script>throw new Error('no key\\napps: {}')</script>",
    });
    expect([project.run(["skill"]).code, parse(project.read(CONFIG))]).toEqual([1, null]);
    expect(project.read(CONFIG)).toMatch(/^# Failed: .*no key/m);
  });
});

test("skill waits beyond its limit while the log moves", () => {
  const slow = `let left = 40; const timer = setInterval(() => { console.log(left); if (--left) return; clearInterval(timer); ${SERVER} }, 200);`;
  expect(Project.create(express(slow)).run(["skill", "--timeout", "4"]).code).toBe(0);
});

browserTest("a nested page is proven with the project's own build flags", () => {
  const project = Project.create({
    "package.json": JSON.stringify({
      scripts: { build: "vite build --base=/" },
      dependencies: { vite: "8", "vue-router": "4" },
    }),
    ".gitignore": "node_modules",
    "vite.config.mjs": 'export default { base: "./" };',
    "index.html": '<script type="module" src="/main.js"></script>',
    "main.js": "document.body.append(location.pathname);",
    "Page.vue": "<template>Hi</template>",
    "router.js": `import { createRouter } from "vue-router";
import Page from "./Page.vue";
export default createRouter({ routes: [{ path: "/auth/logout", component: Page }, { path: "/shop/cart", component: Page }] });`,
  });
  project.write({ "node_modules/.bin/.keep": "" });
  symlinkSync(join(CHECKOUT, "node_modules/.bin/vite"), project.path("node_modules/.bin/vite"));
  expect(project.run(["skill"]).code).toBe(0);
  expect(appsOf(project).web).toMatchObject({
    build: expect.stringContaining("--base=/"),
    flows: { nested: [{ open: "/shop/cart" }] },
  });

  // Without that flag the build loses its assets two levels down, so the dev server is taken.
  expect(edit(project.remove(CONFIG), "package.json", " --base=/", "").run(["skill"]).code).toBe(0);
  expect(appsOf(project).web).toMatchObject({
    start: expect.stringContaining("vite --port"),
    flows: { nested: [{}] },
  });
});
