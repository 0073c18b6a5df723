import { expect, test } from "bun:test";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { BINARY } from "../support/builds.ts";
import { execute, Project } from "../support/project.ts";
import { CHECKOUT } from "../support/scratch.ts";

const CONFIG = ".claude/notyet.yaml";

const page = (name) => readFileSync(join(CHECKOUT, name), "utf8");
const blocksOf = (text, language) =>
  [...text.matchAll(/^```(\w+)\n(.*?)^```/gms)]
    .filter(([, kind]) => kind === language)
    .map(([, , block]) => block);

const GUIDE = page("docs/guide.md");
const [, DEFINE_HOOK] = blocksOf(GUIDE, "sh");
const [FOUND_APP, APP_WITH_LOGINS, SEARCH_FLOW] = blocksOf(GUIDE, "yaml");
const [FIRST_TRY, MENDED, UNIT_TEST] = blocksOf(GUIDE, "js");

/** The guide wraps its lines, and no two runs take equally long. */
const comparable = (text) =>
  text
    .replace(/\d+(\.\d+)? m?s\b/g, "some time")
    .replace(/\s+/g, " ")
    .trim();

test("the guide's commands print what it shows", () => {
  const project = Project.create(null, { name: "todos" });
  cpSync(join(CHECKOUT, "examples/todos"), project.root, { recursive: true });
  project.commit("Start");
  const shell = (line) =>
    execute(["sh", "-c", `exec 2>&1\n${line.replace("/path/to/notyet/dist/notyet", BINARY)}`], {
      cwd: project.root,
    }).stdout.replaceAll(project.root, "~/todos");

  const consoles = blocksOf(GUIDE, "console");
  const followNextConsole = () => {
    const [, command, shown] = /^\$ (.*?)\n(.*)/s.exec(consoles.shift().replace(/^\$ git .*/m, ""));
    const printed = comparable(shell(`${DEFINE_HOOK.split("\n")[0]}\n${command}`));
    const [start, end] = shown.split("…").map(comparable);
    if (end === undefined) expect(printed).toBe(start);
    else expect(printed).toEndWith(end);
  };
  const edit = (name, from, to) => {
    expect(project.read(name)).toContain(from);
    project.write({ [name]: project.read(name).replace(from, () => to) });
  };

  for (const _ of ["init", "doctor", "skill"]) followNextConsole();
  const found = /^apps:.*/ms.exec(project.read(CONFIG))[0];
  expect(parse(found)).toEqual(parse(FOUND_APP));
  edit(CONFIG, found, APP_WITH_LOGINS);
  followNextConsole();
  project.commit("Gate the agent");

  shell(DEFINE_HOOK);
  const original = project.read("todos.mjs");
  const showTodos = original.slice(original.indexOf("export function showTodos"));
  edit("todos.mjs", showTodos, FIRST_TRY);
  followNextConsole();
  edit("todos.mjs", "${query}", "${escapeHtml(query)}");
  followNextConsole();

  project.write({
    "todos.mjs": original.replace(showTodos, () => MENDED),
    "todos.test.mjs": UNIT_TEST,
    "search.flow.yaml": SEARCH_FLOW,
  });
  for (const _ of ["stop", "check"]) followNextConsole();
  expect(consoles).toEqual([]);
});

test("the README's blocked stop is the guide's", () => {
  expect(GUIDE).toContain(blocksOf(page("README.md"), "text")[0]);
});
