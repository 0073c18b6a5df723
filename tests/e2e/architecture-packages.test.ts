import { expect, test } from "bun:test";
import { stringify } from "yaml";
import { Project } from "../support/project.ts";

const under = (architecture, files) =>
  Project.create({ ".claude/notyet.yaml": stringify({ architecture }), ...files });
const found = (architecture, files) => under(architecture, files).check("--all").found;

const go = (name, imports = [], code = "") =>
  `package ${name}\n${imports.map((one) => `import "${one}"\n`).join("")}${code}\n`;
const SHOP = {
  "go.mod": "module x.io/shop\n",
  "db/a.go": go("db", ["database/sql"]),
  "db/b.go": go("db", ["database/sql"]),
  "ui/page.go": go("ui", ["x.io/shop/db"]),
};

test.each([
  ["boundaries", { from: "ui", deny: ["db/**"] }],
  ["boundaries", { from: "ui", deny: ["x.io/shop/db"] }],
  ["boundaries", { from: "ui", allow: ["go.mod"] }],
  ["boundaries", { layers: ["db", "ui"] }],
  ["boundaries", { modules: "{db,ui}", entry: ["api"] }],
  ["purity", { files: "ui", forbidImports: ["database/sql"] }],
  ["purity", { files: "ui", forbidImports: ["db/**"] }],
])(
  "Go: one import is one finding, which stays old when the package grows: %s %j",
  (rule, entry) => {
    const project = under({ [rule]: [entry] }, SHOP);
    expect(project.check("--all").found).toEqual([`${rule} ui/page.go:2`]);
    expect(project.write({ "db/0.go": go("db") }).check().found).toEqual([]);
  },
);

test("Go: a package is entered rightly when one of its files is the entry", () => {
  const boundaries = [{ modules: "{db,ui}", entry: ["b.go"] }];
  const files = { ...SHOP, "db/rows/r.go": go("rows"), "ui/b.go": go("ui", ["x.io/shop/db/rows"]) };
  expect(under({ boundaries }, files).check("--all").report.findings).toMatchObject([
    { file: "ui/b.go", fix: expect.stringContaining('"x.io/shop/db"') },
  ]);
});

test("Go: a cycle is one of packages, and an external test closes none", () => {
  const boundaries = [{ noCycles: "**/*.go" }];
  const project = under(
    { boundaries },
    {
      ...SHOP,
      "db/a_test.go": go("db_test", ["x.io/shop/ui", "x.io/shop/db"]),
      "ui/a.go": go("ui", [], "func A() { B() }"),
      "ui/b.go": go("ui", [], "func B() { A() }"),
    },
  );
  expect(project.check("--all").found).toEqual([]);
  expect(
    project.write({ "db/c.go": go("db", ["x.io/shop/ui"]) }).check().report.findings,
  ).toMatchObject([{ file: "db/c.go", message: "closes the import cycle db → ui → db" }]);
});

test("Go: purity follows a name into another file of the package, unless it is shadowed", () => {
  const files = {
    "go.mod": "module shop\n",
    "a/io.go": go("a", ["os"], "func load() {}"),
    "a/pure1.go": go("a", [], "func A() { load() }"),
    "a/pure2.go": go("a", [], "func B(load func()) { load() }"),
    "a/pure3.go": go("a", [], "func C() { load := T{load: 1}; use(load) }"),
    "a/pure4.go": go("a", [], "func D() { use(T{load: 1}, x.load) }"),
  };
  expect(found({ purity: [{ files: "a/pure*", forbidImports: ["os"] }] }, files)).toEqual([
    "purity a/pure1.go:2",
  ]);
});

test("Go: go.work, replace, vendor and generated code decide what is declared and found", () => {
  const project = under(
    { boundaries: [{ from: "**/*.go", deny: ["unsafe"] }] },
    {
      ".gitignore": "gen\n",
      "go.work": "use (\n\t./app\n\t./lib // shared\n)\n",
      "app/go.mod":
        "module x.io/app\nrequire a.io/a v1.0.0\nexclude (\n\tbad.io/b v1.0.0\n)\nreplace up.io/f => ../fork\n",
      "lib/go.mod": "module x.io/lib\nrequire (\n\tc.io/c v1.0.0 // indirect\n)\n",
      "lib/l.go": go("lib"),
      "fork/go.mod": "module other\n",
      "fork/f.go": go("f"),
      "app/gen/g.go": go("gen"),
      "app/vendor/modules.txt": "",
      "app/vendor/a.io/a/a.go": go("a", ["unsafe", "z.io/z"]),
      "app/make.go": `//go:build ignore\n\n${go("main", ["tool.io/t"])}`,
      "app/ok.go": go("app", ["C", "a.io/a/sub", "c.io/c", "x.io/lib", "up.io/f", "x.io/app/gen"]),
      "app/wrong.go": go("app", ["bad.io/b", "x.io/app/none"]),
    },
  );
  expect(project.check("--all").found).toEqual([
    "undeclared-dependency app/wrong.go:2",
    "unresolved-import app/wrong.go:3",
  ]);
});

test("Go: globals by any alias, patterns of calls, and names", () => {
  const architecture = {
    purity: [
      {
        files: "a",
        forbidGlobals: ["time.Now", "panic"],
        forbidPatterns: ["fmt.Println($A)", "go $F()"],
      },
    ],
    conventions: [{ files: "b", fileName: "kebab-case", exports: { name: "^Shop" } }],
  };
  const files = {
    "a/a.go":
      'package a\nimport t "time"\nfunc A() {\nt.Now()\npanic(1)\nfmt.Println(1)\ngo f()\n}\n' +
      "func B(time Clock) { time.Now(); x.panic() }\n",
    "b/b_linux_test.go": go(
      "b",
      [],
      "func ShopA() { var Inner int }\ntype Other Base\nvar own = Far",
    ),
  };
  expect(found(architecture, files)).toEqual([
    ...[4, 5, 6, 7].map((line) => `purity a/a.go:${line}`),
    "conventions b/b_linux_test.go:3",
  ]);
});

const MAIN = "src/main/java/shop";
const java = (path, head = "", body = "") => {
  const [folder, name] = path.split("/");
  return {
    [`${MAIN}/${path}.java`]: `package shop.${folder};\n${head}\npublic class ${name} {\n${body}\n}\n`,
  };
};
const DB = { ...java("db/Rows", "import java.sql.*;", "Connection c;"), ...java("db/Other") };

test.each([
  ["import shop.db.Rows;", "Rows a; Rows b;", 2],
  ["import shop.db.Rows.Inner;", "", 2],
  ["import static shop.db.Rows.all;", "", 2],
  ["import static shop.db.Rows.*;", "", 2],
  ["import shop.db.*;", "", 2],
  ["import shop.db.*;", "Rows a; Rows b;", 4],
  ["", "java.util.List<shop.db.Rows> a;", 4],
  ["", "int a = shop.db.Rows.count();", 4],
  ["", "@shop.db.Rows int a;", 4],
])("Java: `%s %s` is one use of the class", (head, body, line) => {
  const architecture = {
    boundaries: [{ from: `${MAIN}/ui`, deny: ["shop.db"] }],
    purity: [{ files: `${MAIN}/ui`, forbidImports: ["java.sql.Connection"] }],
  };
  expect(found(architecture, { ...DB, ...java("ui/Page", head, body) }).sort()).toEqual(
    ["boundaries", "purity"].map((rule) => `${rule} ${MAIN}/ui/Page.java:${line}`),
  );
});

test("Java: a way to several classes of a forbidden package is one finding", () => {
  const files = {
    ...java("db/Rows", "import java.sql.Connection; import java.sql.ResultSet;"),
    ...java("ui/Page", "import shop.db.Rows;"),
  };
  const within = (forbidImports) =>
    found({ purity: [{ files: `${MAIN}/ui`, forbidImports }] }, files);
  expect(within(["java.sql"])).toEqual([`purity ${MAIN}/ui/Page.java:2`]);
  expect(within(["java.sql", "!java.sql.Connection", "!java.sql.ResultSet"])).toEqual([]);
});

test("Java: layers hold inside a package, where cycles are no fault", () => {
  const boundaries = [{ layers: ["**/*Controller.java", "**/*Store.java"] }, { noCycles: "src" }];
  const files = {
    ...java("a/PetController", "", "PetStore store;"),
    ...java("a/PetStore", "", "int a = PetController.LIMIT;"),
    ...java("a/RefStore", "", "Runnable a = PetController::run;"),
    ...java("a/OwnStore", "", "class PetController {} PetController a; // PetController"),
    ...java("a/FarStore", "import far.PetController;", "PetController a;"),
    ...java("a/DotStore", "", "far.PetController a;"),
  };
  expect(found({ boundaries }, files)).toEqual(
    ["PetStore", "RefStore"].map((name) => `boundaries ${MAIN}/a/${name}.java:4`),
  );
});

test("Java: packages form a cycle through different classes", () => {
  const files = { ...DB, ...java("ui/Page", "import shop.db.Rows;"), ...java("ui/Menu") };
  const project = under({ boundaries: [{ noCycles: "src" }] }, files);
  expect(project.write(java("db/Other", "import shop.ui.Menu;")).check().found).toEqual([
    `boundaries ${MAIN}/db/Other.java:2`,
  ]);
});

test("Java: a missing class of an own package, and a known library that no build file names", () => {
  const imports = "shop.db.Gone shop.db.Made com.google.gson.Gson lombok.Data org.slf4j.Logger";
  const project = under(
    { boundaries: [{ from: "src", deny: ["sun.*"] }] },
    {
      ...DB,
      ".gitignore": "target\n",
      "pom.xml": "<artifactId>lombok</artifactId><!-- gson -->",
      "target/generated-sources/annotations/shop/db/Made.java": "",
      ...java(
        "ui/Page",
        imports.replace(/\S+ ?/g, (name) => `import ${name.trim()};\n`),
      ),
    },
  );
  const unresolved = `unresolved-import ${MAIN}/ui/Page.java:2`;
  expect(project.check("--all").found).toEqual([
    `undeclared-dependency ${MAIN}/ui/Page.java:4`,
    unresolved,
  ]);
  project.write({ "pom.xml": "<parent><artifactId>company</artifactId></parent>" });
  expect(project.check("--all").found).toEqual([unresolved]);
});

test("Java: globals however they are imported, patterns, and names", () => {
  const forbidGlobals = ["Instant.now", "System.out", "System.nanoTime", "Random"];
  const architecture = {
    purity: [{ files: `${MAIN}/a`, forbidGlobals, forbidPatterns: ["$E.printStackTrace()"] }],
    conventions: [
      { files: `${MAIN}/b`, fileName: "PascalCase", exports: { name: "Service$" } },
      { files: `${MAIN}/b/*Service.java`, requirePatterns: [{ kind: "marker_annotation" }] },
    ],
  };
  const uses = [
    "void f() { Instant.now();",
    "java.time.Instant.now();",
    "System.out.println(1);",
    "nanoTime();",
    "new Random();",
    "e.printStackTrace();",
    "clock.now(); Instant.parse(a); } void now() {}",
  ];
  const head = "import java.time.Instant; import static java.lang.System.nanoTime;";
  const files = {
    ...java("a/A", head, uses.join("\n")),
    ...java("b/PayService", "@Service"),
    ...java("b/BareService"),
    ...java("b/Helper"),
    [`${MAIN}/b/package-info.java`]: "package shop.b;\n",
  };
  expect(found(architecture, files)).toEqual([
    ...[4, 5, 6, 7, 8, 9].map((line) => `purity ${MAIN}/a/A.java:${line}`),
    `conventions ${MAIN}/b/BareService.java:1`,
    `conventions ${MAIN}/b/Helper.java:3`,
  ]);
});
