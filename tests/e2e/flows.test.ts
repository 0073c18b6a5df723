import { describe, expect, test } from "bun:test";
import { Project } from "../support/project.ts";

const STORE =
  'import fs from "node:fs";\n\nexport function read(name) {\n  return fs.readFileSync("/data/" + name);\n}\n';
const route = (path, value = "req.query.name") =>
  `app.get("${path}", (req, res) => {\n  const name = ${value};\n  res.json(read(name));\n});\n`;
const routes = (...all) => `import { read } from "./store.js";\n${all.join("")}`;
const withStore = (files = {}) => Project.create({ "store.js": STORE, ...files });

describe("a new route into an old helper", () => {
  const project = withStore().write({ "routes.js": routes(route("/a")) });
  const way = ["routes.js:3", "routes.js:4", "store.js:3", "store.js:4"];

  test("stands at the call, with its way in the JSON", () => {
    const { found, report } = project.check();
    expect(found).toEqual(["path-traversal routes.js:4"]);
    expect(report.findings[0].trace.map(({ file, line }) => `${file}:${line}`)).toEqual(way);
    expect(report.findings[0].message).toBe(
      "request data at routes.js:3, reaches a file path at store.js:4",
    );
  });

  test("has its way in the text, and as a code flow in SARIF", () => {
    expect(project.run(["check"]).stdout.match(/(?<=\| )\w+\.js:\d+/g)).toEqual(way);
    const [result] = JSON.parse(project.run(["check", "--format", "sarif"]).stdout).runs[0].results;
    const places = result.codeFlows[0].threadFlows[0].locations.map(
      ({ location: { physicalLocation: at } }) =>
        `${at.artifactLocation.uri}:${at.region.startLine}`,
    );
    expect(places).toEqual(way);
  });

  test("stands at its sink in a check of all files", () => {
    expect(project.check("--all").found).toEqual(["path-traversal store.js:4"]);
  });

  test("is found with no record and no shortcut", () => {
    const run = project.run(["check"], { env: { NOTYET_SHORTCUTS: "off" } });
    expect(run.stdout).toContain("routes.js:4:");
  });
});

test("a second way into a faulty sink is new, and the first stays old", () => {
  const project = withStore({ "routes.js": routes(route("/a")) });
  project.check("--all");
  expect(project.write({ "routes.js": routes(route("/b"), route("/a")) }).check().found).toEqual([
    "path-traversal routes.js:4",
  ]);
  expect(
    project.write({ "routes.js": routes(route("/b", '"fixed"'), route("/a")) }).check().found,
  ).toEqual([]);
});

test("each stop of a turn sees the flow, until it is gone", () => {
  const project = withStore({ "routes.js": routes(route("/a", '"fixed"')) });
  const turn = project.turn();
  project.write({ "other.js": "export const one = 1;\n" });
  expect(turn.stop().ending).toBe("silent");
  turn.prompt();
  project.write({ "routes.js": routes(route("/a")) });
  expect(turn.stop().found).toEqual(["path-traversal routes.js:3"]);
  project.write({ "other.js": "export const one = 2;\n" });
  expect(turn.stop().found).toEqual(["path-traversal routes.js:3"]);
  project.write({ "routes.js": routes(route("/a", "Number(req.query.name)")) });
  expect(turn.stop().ending).toBe("silent");
});

test("a flow that a question paused blocks in the next turn", () => {
  const project = withStore();
  const turn = project.turn();
  project.write({ "routes.js": routes(route("/a")) });
  expect(turn.stop().ending).toBe("blocked");
  expect(turn.stop("Should the name be checked?").ending).toBe("told");
  turn.prompt();
  project.write({ "notes.md": "Yes.\n" });
  expect(turn.stop().found).toEqual(["path-traversal store.js:4"]);
});

describe.each([
  [
    "weakened in another file",
    { "names.js": "export const isPlain = (name) => name.length > 0;\n" },
    "names.js:1",
  ],
  [
    "given a wider pattern",
    { "pattern.js": "export const PLAIN = /^[\\w./]+$/;\n" },
    "pattern.js:1",
  ],
  [
    "taken out",
    {
      "service.js":
        'import { read } from "./store.js";\nexport function load(name) {\n  return read(name);\n}\n',
    },
    "service.js:3",
  ],
])("a check that is %s", (_, edit, place) => {
  const base = {
    "pattern.js": "export const PLAIN = /^\\w+$/;\n",
    "names.js":
      'import { PLAIN } from "./pattern.js";\nexport const isPlain = (name) => PLAIN.test(name);\n',
    "service.js":
      'import { read } from "./store.js";\nimport { isPlain } from "./names.js";\nexport function load(name) {\n  if (!isPlain(name)) throw new Error("odd");\n  return read(name);\n}\n',
    "routes.js":
      'import { load } from "./service.js";\napp.get("/a", (req, res) => res.json(load(req.query.name)));\n',
  };

  test.each([false, true])("stands at that edit (with a record: %p)", (hasRecord) => {
    const project = withStore(base);
    if (hasRecord) expect(project.check("--all").found).toEqual([]);
    expect(project.write(edit).check().found).toEqual([`path-traversal ${place}`]);
  });
});

test("the record follows commits that no check saw", () => {
  const project = withStore();
  project.check("--all");
  project
    .write({
      "service.js":
        'import { read } from "./store.js";\nexport const load = (name) => read(name);\n',
    })
    .commit();
  project.write({
    "routes.js":
      'import { load } from "./service.js";\napp.get("/a", (req, res) => res.json(load(req.query.name)));\n',
  });
  expect(project.check().found).toEqual(["path-traversal routes.js:2"]);
});

test("a damaged record is made anew", () => {
  const project = withStore();
  project.check("--all");
  project.write({ ".git/notyet/flows.json": "{", "routes.js": routes(route("/a")) });
  expect(project.check().found).toEqual(["path-traversal routes.js:4"]);
});

test("a waiver on any line of a flow waives it, also where the finding stands elsewhere", () => {
  const waived = route("/a").replace(
    "read(name));",
    "read(name)); // verify-ignore: only admins come here",
  );
  const project = withStore().write({ "routes.js": routes(waived) });
  for (const args of [[], ["--all"]]) {
    const { found, report } = project.check(...args);
    expect([found, report.waived.map(({ reason }) => reason)]).toEqual([
      [],
      ["only admins come here"],
    ]);
  }
});

test("an edit is not faulted for a value that another file cleans", () => {
  const project = Project.create({
    "html.js":
      'import purify from "dompurify";\nexport const tidy = (text) => purify.sanitize(text);\n',
  });
  const turn = project.turn();
  const page = (value) =>
    `import { tidy } from "./html.js";\nexport const show = (el, text) => { el.innerHTML = ${value}; };\n`;
  expect(turn.write("page.js", page("tidy(text)")).ending).toBe("silent");
  expect(turn.write("page.js", page("text")).found).toEqual(["unsafe-html-sink page.js:2"]);
});

function chainOf(length) {
  const link = (at) =>
    `import { pass as next } from "./link${at + 1}.js";\nexport const pass = (name) => next(name);\n`;
  const links = Array.from({ length }, (_, at) => [
    `link${at}.js`,
    link(at)
      .replaceAll("pass as", `pass${at + 1} as`)
      .replace("pass =", `pass${at} =`),
  ]);
  const last = `import { read } from "./store.js";\nexport const pass${length} = (name) => read(name);\n`;
  const project = withStore({ ...Object.fromEntries(links), [`link${length}.js`]: last });
  return project.write({
    "routes.js":
      'import { pass0 } from "./link0.js";\napp.get("/a", (req, res) => res.json(pass0(req.query.name)));\n',
  });
}

test("a long chain of files is followed, and one past the limit is not checked", () => {
  expect(chainOf(60).check().found).toEqual(["path-traversal routes.js:2"]);
  const { code, report } = chainOf(520).check();
  expect([code, report.unchecked]).toEqual([
    3,
    [{ file: "store.js", cause: "its values pass through more than 500 files" }],
  ]);
});

test("init scans a larger project once, and the first stop finds a new flow by that record", () => {
  const others = Array.from({ length: 50 }, (_, at) => [`lib/f${at}.js`, "export const a = 1;\n"]);
  const project = withStore({
    ...Object.fromEntries(others),
    "routes.js": routes(route("/a", '"fixed"')),
  });
  project.run(["init"]);
  const { key } = JSON.parse(project.read(".git/notyet/flows.json")).data;
  const turn = project.turn();
  project.write({ "routes.js": routes(route("/a")) });
  expect(turn.stop().found).toEqual(["path-traversal routes.js:3"]);
  expect(JSON.parse(project.read(".git/notyet/flows.json")).data.key).toBe(key);
});

test.each([
  ["req.query.q", ["unsafe-html-sink routes.js:2"]],
  ['"fixed"', []],
  ["escapeHtml(req.query.q)", []],
])("a helper in another file that is handed the response and %s", (value, found) => {
  const project = Project.create({
    "send.js": 'export function send(res, body) {\n  res.send("<p>" + body + "</p>");\n}\n',
  }).write({
    "routes.js": `import { send } from "./send.js"; import escapeHtml from "escape-html";
app.get("/", (req, res) => send(res, ${value}));\n`,
  });
  expect(project.check().found).toEqual(found);
});
