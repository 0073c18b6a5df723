import { expect, test } from "bun:test";
import { Project } from "./support/project.ts";

/* Edits that complete a flow, and that a stop must see although it trusts its record of flows. */

const READER = 'import fs from "node:fs";\nexport const read = (name) => fs.readFileSync(name);\n';
const HARMLESS = "export const read = (name) => name.length;\n";
const routeWith = (head, call) => `${head}\napp.get("/", (req, res) => res.json(${call}));\n`;
const viewWith = (head, call) =>
  `from flask import request\n${head}\n\n@app.route("/")\ndef show():\n    ${call}\n`;
const classWith = (name, body) =>
  `class ${name}:\n    def clean(self, v):\n        return ${body}\n\n`;
const CLEANING = {
  "views.py": viewWith(
    "from kinds import Used\nimport spare",
    'return "<p>" + Used().clean(request.args["v"]) + spare.Used().clean("fixed")',
  ),
  "spare.py": classWith("Used", "v"),
};
const kinds = (other, used) =>
  `from markupsafe import escape\n\n${classWith("Other", other)}${classWith("Used", used)}`;
const CLIENTS = {
  "real.js": "export class Real {\n  load(url) {\n    return fetch(url);\n  }\n}\n",
  "fake.js": "export class Fake {\n  load(url) {\n    return url;\n  }\n}\n",
  "routes.js": routeWith('import { client } from "./client.js";', "client.load(req.query.v)"),
};
const clientOf = (name) =>
  `import { Real } from "./real.js";\nimport { Fake } from "./fake.js";\nexport const client = new ${name}();\n`;
const guardWith = (test) =>
  `export function assertHost(link) {\n  if (${test}) throw new Error("refused");\n}\n`;
const GO_STORES = {
  "go.mod": "module shop\n",
  "real.go":
    'package shop\n\nimport "os"\n\ntype Real struct{}\n\n' +
    "func (Real) Load(name string) {\n\tos.ReadFile(name)\n}\n",
  "fake.go": "package shop\n\ntype Fake struct{}\n\nfunc (Fake) Load(name string) {}\n",
};
const goHandler = (head, body) =>
  `package shop\n\nimport "net/http"\n\nfunc ${head}(w http.ResponseWriter, r *http.Request) {\n${body}.Load(r.FormValue("v"))\n}\n`;
const javaClass = (name, body) =>
  `package shop;\n\nimport java.nio.file.*;\n\npublic class ${name} {\n${body}}\n`;
const javaStore = (name, body) =>
  javaClass(name, `  public void load(String name) throws Exception {\n    ${body}\n  }\n`);
const JAVA_STORES = {
  "shop/Real.java": javaStore("Real", "Files.readString(Path.of(name));"),
  "shop/Fake.java": javaStore("Fake", "name.length();"),
};
const javaRoute = (owner) =>
  `  @GetMapping("/")\n  public void show(@RequestParam String v) throws Exception {\n    ${owner}.load(v);\n  }\n`;

const DJANGO_VIEW = {
  "shop/__init__.py": "",
  "shop/views.py": 'def show(request, page):\n    return open("/pages/" + page).read()\n',
};
const urlsWith = (pattern) =>
  `from django.urls import path\nfrom . import views\n\nurlpatterns = [\n    path("${pattern}", views.show),\n]\n`;

// Each has the files that stay, the one that is edited, its versions in turn, and the last one's fault.
const EDITS = {
  "a sanitizer is emptied, and its twin stays": [
    CLEANING,
    "kinds.py",
    [kinds("escape(v)", "escape(v)"), kinds("escape(v)", "v")],
    "unsafe-html-sink",
  ],
  "two methods swap their bodies": [
    CLEANING,
    "kinds.py",
    [kinds("v", "escape(v)"), kinds("escape(v)", "v")],
    "unsafe-html-sink",
  ],
  "an import names another module": [
    { "raw.js": READER, "safe.js": HARMLESS },
    "routes.js",
    ["safe", "raw"].map((one) =>
      routeWith(`import { read } from "./${one}.js";`, "read(req.query.v)"),
    ),
    "path-traversal",
  ],
  "an index file hands on another module": [
    {
      "lib/raw.js": READER,
      "lib/safe.js": HARMLESS,
      "routes.js": routeWith('import { read } from "./lib/index.js";', "read(req.query.v)"),
    },
    "lib/index.js",
    ['export * from "./safe.js";\n', 'export * from "./raw.js";\n'],
    "path-traversal",
  ],
  "a package's __init__ does": [
    {
      "tools/raw.py": "def run(name):\n    return open(name)\n",
      "tools/safe.py": "def run(name):\n    return name\n",
      "views.py": viewWith("from tools import run", 'run(request.args["v"])'),
    },
    "tools/__init__.py",
    ["from .safe import run\n", "from .raw import run\n"],
    "path-traversal",
  ],
  "another class is handed in": [CLIENTS, "client.js", ["Fake", "Real"].map(clientOf), "ssrf"],
  "a function becomes a route": [
    { "files.py": "def read(name):\n    return open(name)\n" },
    "api.py",
    ["", '@router.get("/")\n'].map(
      (head) =>
        `from fastapi import APIRouter\nfrom files import read\nrouter = APIRouter()\n\n${head}def show(name: str):\n    read(name)\n`,
    ),
    "path-traversal",
  ],
  "a file's functions become server actions": [
    { "files.js": READER },
    "app/actions.js",
    ["", '"use server";\n'].map(
      (head) =>
        `${head}import { read } from "../files.js";\nexport async function show(name) {\n  return read(name);\n}\n`,
    ),
    "path-traversal",
  ],
  "a function grows at its end": [
    {
      "views.py": viewWith(
        "from options import fill",
        'chosen = {"name": "index"}\n    fill(chosen, request.args["v"])\n    open(chosen["name"])',
      ),
    },
    "options.py",
    ["", '    chosen["name"] = v\n'].map(
      (end) => `def fill(chosen, v):\n    chosen["size"] = 1\n${end}`,
    ),
    "path-traversal",
  ],
  "a guard is mended, and then weakened": [
    {
      "routes.js": `import { assertHost } from "./guard.js";
app.get("/", async (req, res) => {
  const { url } = req.query;
  assertHost(url);
  res.json(await fetch(url));
});\n`,
    },
    "guard.js",
    ["!link", 'new URL(link).hostname !== "example.com"', "link === ''"].map(guardWith),
    "ssrf",
  ],
  "a struct's field gets another type": [
    { ...GO_STORES, "handler.go": goHandler("(s *Server) Show", "\ts.store") },
    "server.go",
    ["Fake", "Real"].map((type) => `package shop\n\ntype Server struct {\n\tstore ${type}\n}\n`),
    "path-traversal",
  ],
  "a function gives another type": [
    { ...GO_STORES, "handler.go": goHandler("Show", "\topen()") },
    "open.go",
    ["Fake", "Real"].map((type) => `package shop\n\nfunc open() (s ${type}) {\n\treturn\n}\n`),
    "path-traversal",
  ],
  "a local variable gets another type, and the call's line stays": [
    GO_STORES,
    "handler.go",
    ["Fake", "Real"].map((type) => goHandler("Show", `\tvar store ${type}\n\tstore`)),
    "path-traversal",
  ],
  "a local variable gets another object, and the call's line stays": [
    {
      "real.js": CLIENTS["real.js"],
      "fake.js": CLIENTS["fake.js"],
      "all.js":
        'import { Real } from "./real.js";\nimport { Fake } from "./fake.js";\n' +
        "export const all = { real: new Real(), fake: new Fake() };\n",
    },
    "routes.js",
    ["fake", "real"].map(
      (name) =>
        'import { all } from "./all.js";\napp.get("/", (req, res) => {\n' +
        `  const client = all["${name}"];\n  res.json(client.load(req.query.v));\n});\n`,
    ),
    "ssrf",
  ],
  "a constructor's parameter gets another type": [
    {
      "real.ts": CLIENTS["real.js"],
      "fake.ts": CLIENTS["fake.js"],
    },
    "pages.ts",
    ["Fake", "Real"].map(
      (type) => `import { Controller, Get, Query } from "@nestjs/common";
import { ${type} } from "./${type.toLowerCase()}";
@Controller()
export class Pages {
  constructor(private readonly client: ${type}) {}
  @Get()
  show(@Query("v") v: string) {
    return this.client.load(v);
  }
}\n`,
    ),
    "ssrf",
  ],
  "a function is newly called out of a table": [
    {
      "jobs.py":
        'import requests\n\ndef load(url):\n    return requests.get(url)\n\nJOBS = {"load": load}\n',
    },
    "views.py",
    ["pass", 'JOBS[request.args["job"]](request.args["v"])'].map((call) =>
      viewWith("from jobs import JOBS", call),
    ),
    "ssrf",
  ],
  "old code gets the import that it lacked": [
    {
      "status.py": `import httpx
from fastapi import APIRouter, Depends
from deps import upstream

router = APIRouter()

@router.get("/")
def status(base: str = Depends(upstream)):
    return httpx.get(base).json()\n`,
    },
    "deps.py",
    ["", "from fastapi import Header"].map(
      (head) => `${head}\n\ndef upstream(base=Header()):\n    return base\n`,
    ),
    "ssrf",
  ],
  "a function of the package is put into a variable": [
    {
      "go.mod": "module shop\n",
      "load.go":
        'package shop\n\nimport "os"\n\n' +
        "func fromDisk(name string) {\n\tos.ReadFile(name)\n}\n",
      "handler.go": goHandler("Show", "\t").replace(".Load", "load"),
    },
    "setup.go",
    ["", "\tload = fromDisk\n"].map(
      (line) => `package shop\n\nvar load = func(name string) {}\n\nfunc setUp() {\n${line}}\n`,
    ),
    "path-traversal",
  ],
  "a handler is made with another callback": [
    {
      "go.mod": "module shop\n",
      "forward.go": `package shop

import "net/http"

func home(r *http.Request) string { return "/" }

func asked(r *http.Request) string { return r.FormValue("to") }

func forward(target func(*http.Request) string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, target(r), 302)
	}
}\n`,
    },
    "main.go",
    ["home", "asked"].map(
      (name) =>
        `package shop\n\nimport "net/http"\n\nfunc main() {\n\thttp.Handle("/", forward(${name}))\n}\n`,
    ),
    "open-redirect",
  ],
  "a route admits more": [
    DJANGO_VIEW,
    "shop/urls.py",
    ["int", "slug", "path"].map((converter) => urlsWith(`<${converter}:page>`)),
    "path-traversal",
  ],
  "a route admits more, on a line that does not name its view": [
    DJANGO_VIEW,
    "shop/urls.py",
    ["int", "path"].map((converter) =>
      urlsWith(`<${converter}:page>`).replace('", ', '",\n        '),
    ),
    "path-traversal",
  ],
  "a view gets its first route": [
    DJANGO_VIEW,
    "shop/urls.py",
    ["urlpatterns = []\n", urlsWith("<path:page>")],
    "path-traversal",
  ],
  "a class's field gets another type": [
    JAVA_STORES,
    "shop/Pages.java",
    ["Fake", "Real"].map((type) =>
      javaClass("Pages", `  private ${type} store;\n\n${javaRoute("store")}`),
    ),
    "path-traversal",
  ],
  "a class gets another base": [
    { ...JAVA_STORES, "shop/Pages.java": javaClass("Pages", javaRoute("new Store()")) },
    "shop/Store.java",
    ["Fake", "Real"].map((base) => javaClass(`Store extends ${base}`, "")),
    "path-traversal",
  ],
};

test.each(Object.keys(EDITS))("%s", (title) => {
  const [files, path, [first, ...later], rule] = EDITS[title];
  const project = Project.create({ ...files, [path]: first });
  project.check("--all");
  const found = later.map((text) => {
    const { findings } = project.write({ [path]: text }).check().report;
    project.commit();
    return findings.map((finding) => finding.rule);
  });
  expect(found).toEqual([...later.slice(1).map(() => []), [rule]]);
});

const UNWIRED = {
  "lib/raw.js": READER,
  "lib/safe.js": HARMLESS,
  "lib/index.js": 'export * from "./safe.js";\n',
  "names.js": "export const nameOf = (given) => Number(given);\n",
  "routes.js": routeWith(
    'import { read } from "./lib/index.js";\nimport { nameOf } from "./names.js";',
    "read(nameOf(req.query.v))",
  ),
};

test("a flow that a pull wired is known when a later change opens it", () => {
  const project = Project.create(UNWIRED);
  project.check("--all");
  project.write({ "lib/index.js": 'export * from "./raw.js";\n' }).commit("pulled");
  project.write({ "names.js": "export const nameOf = (given) => given;\n" });
  expect(project.check().found).toEqual(["path-traversal names.js:1"]);
});

test("each of two distant branches keeps its own flows", () => {
  const project = Project.create(UNWIRED);
  const head = () => project.git("rev-parse", "HEAD").trim();
  const harmless = head();
  const many = Array.from({ length: 30 }, (_, at) => [`more/${at}.js`, HARMLESS]);
  project.check("--all");
  project.write({ ...Object.fromEntries(many), "lib/index.js": 'export * from "./raw.js";\n' });
  project.commit("far");
  const wired = head();
  const openedOn = (commit) => {
    project.git("checkout", "--force", commit);
    return project.write({ "names.js": UNWIRED["names.js"].replace("Number", "String") }).check()
      .found;
  };
  const spared = () => JSON.parse(project.read(".git/notyet/flows-spare.json")).data.commit;
  const fault = ["path-traversal names.js:1"];
  expect([openedOn(wired), spared()]).toEqual([fault, harmless]);
  expect([openedOn(harmless), spared()]).toEqual([[], wired]);
  expect([openedOn(wired), spared()]).toEqual([fault, harmless]);
});
