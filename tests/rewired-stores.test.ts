import { describe, expect, test } from "bun:test";
import { Project } from "./support/project.ts";

/*
 * A route reads a file through `store`. Each edit makes that the disk's, in place of a harmless one,
 * and touches neither the route nor the disk.
 */

const jsModule = (name, body) =>
  `import fs from "node:fs";\nexport function read(name) {\n  return ${body};\n}\n` +
  `export class ${name} {\n  read(name) {\n    return ${body};\n  }\n}\n`;
const pyModule = (name, body) =>
  `def read(name):\n    return ${body}\n\nclass ${name}:\n    def read(self, name):\n        return ${body}\n`;
const goType = (name, body) =>
  `package shop\n\nimport "os"\n\ntype ${name} struct{}\n\nfunc (${name}) Read(name string) {\n\t${body}\n}\n`;

const jsRoute = (from, name = "req.query.v") =>
  `import { store } from "${from}";\nimport { clean } from "./clean.js";\n` +
  `app.get("/", (req, res) => {\n  res.json(store.read(${name}));\n});\n`;
const JS = {
  "disk.js": jsModule("Disk", "fs.readFileSync(name)"),
  "memory.js": jsModule("Memory", "name.length"),
  "route.js": jsRoute("./store.js"),
};
const PYTHON = {
  "disk.py": pyModule("Disk", "open(name).read()"),
  "memory.py": pyModule("Memory", "len(name)"),
  "route.py":
    'from flask import request\nfrom store import store\n\n@app.route("/")\ndef show():\n' +
    '    return {"v": store.read(request.args["v"])}\n',
};
const GO = {
  "go.mod": "module shop\n",
  "disk.go": goType("Disk", "os.ReadFile(name)"),
  "memory.go": goType("Memory", "os.Getpid()"),
  "route.go":
    'package shop\n\nimport "net/http"\n\nfunc Show(w http.ResponseWriter, r *http.Request) {\n' +
    '\tstore.Read(r.FormValue("v"))\n}\n',
};

const CLASSES = 'import { Disk } from "./disk.js";\nimport { Memory } from "./memory.js";\n';
const MODULES = 'import * as disk from "./disk.js";\nimport * as memory from "./memory.js";\n';
const PY_CLASSES = "from disk import Disk\nfrom memory import Memory\n\n";
const JS_STORE = "export const store = new Store();\n";

// `«a|b»` is `a` before the edit and `b` after it.
const STORES = {
  "store.js": {
    "another base": `${CLASSES}class Store extends «Memory|Disk» {}\n${JS_STORE}`,
    "a first base": `${CLASSES}class Store «|extends Disk »{}\n${JS_STORE}`,
    "a base that is newly imported": `import { «Memory|Disk» } from "./«memory|disk».js";\nclass Store extends «Memory|Disk» {}\n${JS_STORE}`,
    "an override is deleted": `${CLASSES}class Store extends Disk {\n«  read(name) {\n    return super.read(Number(name));\n  }\n|»}\n${JS_STORE}`,
    "an override is renamed": `${CLASSES}class Store extends Disk {\n  «read|peek»(name) {\n    return 1;\n  }\n}\n${JS_STORE}`,
    "an alias of a class": `${CLASSES}const Store = «Memory|Disk»;\n${JS_STORE}`,
    "an alias of a module": `${MODULES}export const store = «memory|disk»;\n`,
    "a value where there was none": `${MODULES}export const store = «null|disk»;\n`,
    "a later assignment is deleted": `${MODULES}export const store = { read: disk.read };\n«store.read = memory.read;\n|»`,
    "a file that was packed, and so was not read": `${MODULES}«/* ${"x".repeat(6000)} */ |»export const store = «memory|disk»;\n`,
    "a flag": `${CLASSES}const USES_DISK = «false|true»;\nexport const store = USES_DISK ? new Disk() : new Memory();\n`,
    "an index": `${CLASSES}const all = [new Memory(), new Disk()];\nexport const store = all[«0|1»];\n`,
    "a factory gives a module that is newly imported": `import * as «memory|disk» from "./«memory|disk».js";\nfunction open() {\n  return «memory|disk»;\n}\nexport const store = open();\n`,
  },
  "store.py": {
    "another base": `${PY_CLASSES}class Store(«Memory|Disk»):\n    pass\n\nstore = Store()\n`,
    "a line of the bases is deleted": `${PY_CLASSES}class Store(\n«    Memory,\n|»    Disk,\n):\n    pass\n\nstore = Store()\n`,
    "an override is deleted": `${PY_CLASSES}class Store(Disk):\n    size = 1\n«\n    def read(self, name):\n        return 1\n|»\nstore = Store()\n`,
    "an import under an old name": "import «memory|disk» as store\n",
    "a property gives another field": `${PY_CLASSES}class Holder:\n    def __init__(self):\n        self.fast = Memory()\n        self.slow = Disk()\n\n    @property\n    def own(self):\n        return self.«fast|slow»\n\nstore = Holder().own\n`,
    "a key": `${PY_CLASSES}KIND = "«memory|disk»"\nALL = {"memory": Memory(), "disk": Disk()}\nstore = ALL[KIND]\n`,
  },
  "store.go": {
    "a package's variable": "package shop\n\nvar store = &«Memory|Disk»{}\n",
    "an alias of a type": "package shop\n\ntype Store = «Memory|Disk»\n\nvar store Store\n",
    "a factory's result":
      "package shop\n\nfunc open() (s «Memory|Disk») {\n\treturn\n}\n\nvar store = open()\n",
  },
};
const AROUND = { "store.js": JS, "store.py": PYTHON, "store.go": GO };

const versionsOf = (text) => ["$1", "$2"].map((side) => text.replace(/«(.*?)\|(.*?)»/gs, side));
const rulesIn = (project) => project.check().report.findings.map(({ rule }) => rule);

/** A project that a whole check has found sound, and has recorded. */
function recorded(files) {
  const project = Project.create(files);
  expect(project.check("--all").found).toEqual([]);
  return project;
}

describe.each(Object.keys(STORES))("%s", (path) => {
  test.each(Object.entries(STORES[path]))("%s", (_, text) => {
    const [before, after] = versionsOf(text);
    const project = recorded({ ...AROUND[path], [path]: before });
    expect(rulesIn(project.write({ [path]: after }))).toEqual(["path-traversal"]);
  });
});

const aliasTo = (file) => JSON.stringify({ compilerOptions: { paths: { "@store": [file] } } });
const storeOf = (name) => `export * as store from "./${name}.js";\n`;
const ALIASED = {
  ...JS,
  "on-disk.js": storeOf("disk"),
  "in-memory.js": storeOf("memory"),
  "route.js": jsRoute("@store"),
  "tsconfig.json": aliasTo("./in-memory.js"),
};
const SHADOWED = {
  ...JS,
  "route.js": jsRoute("./store"),
  "store.js": storeOf("memory"),
  "store/index.js": 'export * as store from "../disk.js";\n',
};

describe.each([
  ["with", recorded],
  ["without", (files) => Project.create(files)],
])("%s a record", (_, create) => {
  test("an alias that leads elsewhere is blocked in its config", () => {
    const project = create(ALIASED).write({ "tsconfig.json": aliasTo("./on-disk.js") });
    expect(project.check().found).toEqual(["path-traversal tsconfig.json:1"]);
  });

  test("the deletion of a file that hid another is blocked at the sink", () => {
    const project = create(SHADOWED);
    project.git("rm", "-q", "store.js");
    expect(project.check().found).toEqual(["path-traversal disk.js:3"]);
  });

  test("a new file that hides another is followed", () => {
    const project = create({
      ...JS,
      "store.js": storeOf("disk"),
      "route.js": jsRoute("./store.js", "clean(req.query.v)").replace("./clean.js", "./clean"),
      "clean/index.js": "export const clean = (name) => Number(name);\n",
    });
    project.write({ "clean.js": "export const clean = (name) => name;\n" });
    expect(project.check().found).toEqual(["path-traversal clean.js:1"]);
  });

  test("an old flow is not held against a change of the manifest or a deletion", () => {
    const project = Project.create({
      ...JS,
      "store.js": storeOf("disk"),
      "spare.js": "spare();\n",
    });
    if (create === recorded) project.check("--all");
    project.write({ "package.json": '{ "dependencies": { "express": "5" } }\n' });
    project.git("rm", "-q", "spare.js");
    expect(rulesIn(project)).toEqual([]);
  });
});

test("a caller that an alias has brought is known when a later change opens it", () => {
  const project = recorded({
    ...ALIASED,
    "route.js": jsRoute("@store", "clean(req.query.v)"),
    "clean.js": "export const clean = (name) => Number(name);\n",
  });
  project.write({ "tsconfig.json": aliasTo("./on-disk.js") }).commit("pulled");
  project.write({ "clean.js": "export const clean = (name) => name;\n" });
  expect(project.check().found).toEqual(["path-traversal clean.js:1"]);
});
