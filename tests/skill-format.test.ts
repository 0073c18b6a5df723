import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parse, stringify } from "yaml";
import { writePlugin } from "../build/plugin.ts";
import { CLIENTS } from "../src/clients/index.ts";
import { Project } from "./support/project.ts";
import { CHECKOUT, scratchFolder } from "./support/scratch.ts";
import { CONFIG } from "./support/skill.ts";

const FIELDS = ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];

/** Holds each skill under a folder to the Agent Skills format, and gives their names. */
function checkedSkills(root) {
  const paths = readdirSync(root, { recursive: true }).filter((path) => path.endsWith("SKILL.md"));
  const names = paths.map((path) => {
    const text = readFileSync(join(root, path), "utf8");
    const [, head, body] = /^---\n([\s\S]*?)\n---\n([\s\S]*)/.exec(text);
    const { name, description, ...rest } = parse(head);
    expect(name).toBe(basename(dirname(path)));
    expect(name).toMatch(/^(?=.{1,64}$)[a-z\d]+(?:-[a-z\d]+)*$/);
    expect(description).toMatch(/^(?=\S)[^<>]{1,1024}$/);
    // YAML would cut a description at " #", and a formatter may turn a placeholder into markup.
    expect(head).not.toContain(" #");
    expect(text).not.toMatch(/%(?:app|slug|kind)%|\*\*(?:app|slug|kind)\*\*/);
    expect(FIELDS).toEqual(expect.arrayContaining(Object.keys(rest)));
    expect(body.split("\n").length).toBeWithin(2, 500);
    const links = [...body.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, link]) => link);
    expect(links.filter((link) => !existsSync(join(root, dirname(path), link)))).toEqual([]);
    return name;
  });
  return [...new Set(names)].sort();
}

const OWN = ["notyet", "notyet-goal", "notyet-review"];

test.each(readdirSync(join(CHECKOUT, "skills/presets")))(
  "init writes sound skills for every client, with the preset %s",
  (preset) => {
    const project = Project.create();
    project.run(["init", "--preset", preset, ...CLIENTS.flatMap(({ name }) => ["--client", name])]);
    expect(checkedSkills(project.root)).toEqual([...OWN, `notyet-${preset}`].sort());
  },
);

test("`skill` writes a sound skill of its own for each app, however it is named", () => {
  const long = "a".repeat(52);
  const names = ["web", "Web", "_", "__", "my--app-", "my_app", "404", "null", `${long}-${long}`];
  const all = [...names, `${long}-${long}b`, "x".repeat(1100)];
  const apps = Object.fromEntries(all.map((name) => [name, { start: "node server.js" }]));
  const project = Project.create({ [CONFIG]: stringify({ apps }) });
  expect(project.run(["skill"]).code).toBe(0);
  const skills = checkedSkills(project.root);
  expect(skills.filter((name) => name.startsWith("run-"))).toHaveLength(all.length);
  expect(skills).toEqual(expect.arrayContaining(["run-web", "verifier-notyet"]));
});

test("the plugin's skills are sound", () => {
  const folder = scratchFolder();
  writePlugin(folder);
  expect(checkedSkills(folder)).toEqual(OWN);
});
