import { describe, expect, test } from "bun:test";
import { readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { anthropicKey } from "../support/fake-keys.ts";
import { FAULT, Project, SOUND } from "../support/project.ts";
import { scratchFolder } from "../support/scratch.ts";

const CONFIG = ".claude/notyet.yaml";
const failure = (pattern) => ({
  code: 3,
  stdout: "",
  stderr: expect.stringMatching(new RegExp(`^notyet: [^\\n]*${pattern}[^\\n]*\\n$`)),
});
const loudly = (pattern) => ({
  code: 0,
  told: expect.stringMatching(new RegExp(`NOT VERIFIED.*${pattern}`)),
});

test("no git", () => {
  const project = Project.create();
  const env = { PATH: scratchFolder() };
  expect(project.run(["check"], { env })).toEqual(failure("git was not found"));
  expect(project.conversation().send("Stop", {}, { env })).toMatchObject(
    loudly("git was not found"),
  );
});

test("not a repository", () => {
  const folder = new Project(scratchFolder());
  for (const command of ["check", "init", "doctor"])
    expect(folder.run([command])).toEqual(failure("not in a git repository"));
  expect(folder.conversation().stop()).toMatchObject(loudly("not in a git repository"));
});

test.each([
  "",
  "{",
  "[]",
  "null",
  '{"hook_event_name":"Stop"}',
  '{"hook_event_name":"Stop","session_id":"s","cwd":7}',
])("stdin %p", (input) => {
  const run = Project.create().run(["hook"], { input });
  expect(run.code).toBe(0);
  expect(JSON.parse(run.stdout).systemMessage).toMatch(
    /NOT VERIFIED: (standard input is|the Stop event has no valid)/,
  );
});

describe("a broken config", () => {
  test.each([
    ["attempts: 3\nignroe: []\n", ":2: unknown key `ignroe`; the nearest valid one is `ignore`"],
    [
      "security:\n\n  sanitisers: [a]\n",
      ":3: unknown key `security.sanitisers`; the nearest valid one is `sanitizers`",
    ],
    [
      "rules:\n  dynamic-code-exe: warn\n",
      ":2: unknown rule `dynamic-code-exe`; the nearest valid one is `dynamic-code-exec`",
    ],
    [
      "rules:\n  dynamic-code-exec: loud\n",
      ":2: `rules.dynamic-code-exec` must be block, disclose, warn or off",
    ],
    ["attempts: 0\n", ":1: `attempts` must be a whole number"],
    ["ignore: vendor\n", ":1: `ignore` must be a list"],
    ["attempts: 1\nattempts: 2\n", ":2: Map keys must be unique: `attempts` is there twice"],
    ["just words\n", ":1: the file must be a set of"],
    ["- attempts: 1\n", ":1: the file must be a set of"],
  ])("%p is named with its line", (text, message) => {
    expect(Project.create({ [CONFIG]: text }).run(["check"])).toEqual(
      failure(`notyet.yaml${message}`),
    );
  });

  test("is told at the prompt; faults still block, and the turn is never verified", () => {
    const project = Project.create({ [CONFIG]: "atempts: 3\n" });
    const turn = project.conversation();
    expect(turn.prompt()).toMatchObject({
      code: 0,
      told: expect.stringContaining("notyet.yaml:1: unknown key"),
    });
    project.write({ "a.js": FAULT });
    expect(turn.stop().ending).toBe("blocked");
    project.write({ "a.js": SOUND });
    expect(turn.stop()).toMatchObject(loudly("unknown key"));
  });
});

describe("damaged state", () => {
  const overwrite = (project, folder, text) => {
    for (const name of readdirSync(project.path(`.git/notyet/${folder}`)))
      project.write({ [`.git/notyet/${folder}/${name}`]: text });
  };

  test.each(["", '{"version":1,"da', '{"version":1,"data":{"id":3}}'])(
    "a record %p still blocks a fault, and is told",
    (text) => {
      const project = Project.create();
      const turn = project.turn();
      overwrite(project, "sessions", text);
      project.write({ "a.js": FAULT });
      expect(turn.stop().ending).toBe("blocked");
      project.write({ "a.js": SOUND });
      expect(turn.stop()).toMatchObject(loudly("state was damaged"));
      turn.prompt();
      expect(turn.stop().ending).toBe("silent");
    },
  );

  test("a record from a newer notyet is named and left whole", () => {
    const project = Project.create();
    const turn = project.turn();
    overwrite(project, "sessions", '{"version":99,"data":{}}');
    expect(turn.stop()).toMatchObject(loudly("newer notyet"));
    expect(turn.prompt()).toMatchObject(loudly("newer notyet"));
  });

  test("a damaged copy of the user's file is named", () => {
    const project = Project.create().write({ "a.js": FAULT });
    project.turn();
    overwrite(project, "copies", "junk");
    expect(
      project.write({ "a.js": `${FAULT}\n` }).check("--turn").report.unchecked[0].cause,
    ).toContain("damaged");
  });

  test("state that cannot be written holds the agent once, and does not trap it", () => {
    const project = Project.create().write({
      ".git/notyet": "a file in the folder's place",
      "a.js": FAULT,
    });
    const turn = project.conversation();
    expect(turn.stop().ending).toBe("blocked");
    expect(turn.stop()).toMatchObject(loudly("cannot write.*dynamic-code-exec"));
  });
});

describe("odd files", () => {
  const checkOf = (files) => Project.create().write(files).check();

  test("a binary file passes, unless it is named like code", () => {
    const bytes = Buffer.from([0x89, 0x50, 0, 0, 1, 2]);
    expect(checkOf({ "logo.png": bytes }).code).toBe(0);
    expect(checkOf({ "a.js": bytes })).toMatchObject({
      code: 3,
      report: { verdict: "incomplete", unchecked: [{ file: "a.js" }] },
    });
  });

  test("BOM, CRLF, UTF-16 and Latin-1 give the same findings as a clean file", () => {
    const text = `// é\nconst key = "${anthropicKey()}";\n${FAULT}`;
    const forms = [
      `\uFEFF${text}`,
      text.replaceAll("\n", "\r\n"),
      Buffer.from(`\uFEFF${text}`, "utf16le"),
      Buffer.from(text, "latin1"),
    ];
    const clean = checkOf({ "a.js": text }).report.findings;
    expect(clean).toHaveLength(2);
    for (const form of forms) expect(checkOf({ "a.js": form }).report.findings).toEqual(clean);
  });

  test("odd names are checked, and cannot drive the terminal", () => {
    const names = [
      "-rf.js",
      "a b/ü 😀.js",
      "new\nline.js",
      ":(glob)*.js",
      'q"uote.js',
      "\u001b[31m.js",
    ];
    const project = Project.create(Object.fromEntries(names.map((name) => [name, "eval(old);\n"])));
    project.write(Object.fromEntries(names.map((name) => [name, "eval(old);\neval(fresh);\n"])));
    expect(project.check().found.toSorted()).toEqual(
      names.map((name) => `dynamic-code-exec ${name}:2`).sort(),
    );
    expect(project.run(["check"]).stdout).not.toContain("\u001b");
  });

  test("a link out of the repository is not followed, and not passed", () => {
    const outside = join(scratchFolder(), "secret.js");
    writeFileSync(outside, `const key = "${anthropicKey()}";`);
    const project = Project.create();
    const turn = project.turn();
    symlinkSync(outside, project.path("out.js"));
    symlinkSync("README.md", project.path("in.md"));
    symlinkSync("b.js", project.write({ "b.js": "" }).path("in.js"));
    symlinkSync("nowhere", project.path("dangling.js"));
    expect(project.check().report).toMatchObject({ findings: [], unchecked: [{ file: "out.js" }] });
    expect(turn.stop()).toMatchObject(loudly("out.js: it is a symbolic link"));
  });

  test("a file that cannot be read is named", () => {
    const project = Project.create().write({ "a.js": FAULT });
    // Root reads anything, so the check runs without that privilege.
    const unprivileged =
      process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : [];
    Bun.spawnSync(["chmod", "000", project.path("a.js")]);
    project.build = { ...project.build, command: [...unprivileged, ...project.build.command] };
    expect(project.check()).toMatchObject({
      code: 3,
      report: { unchecked: [{ file: "a.js", cause: expect.stringContaining("cannot be read") }] },
    });
  });

  test("a change inside a nested repository is named", () => {
    const project = Project.create();
    project.git("init", "-q", "nested");
    const turn = project.turn();
    expect(turn.stop().ending).toBe("silent");
    project.write({ "nested/a.js": FAULT });
    expect(turn.stop()).toMatchObject(loudly("nested: it is a repository of its own"));
  });
});

describe("code that does not parse", () => {
  const checkOf = (text, before = {}) => Project.create(before).write({ "a.ts": text }).check();
  const GARBLED = "const x = ]] eval )) code [[ ;\n";

  test("a syntax error away from any sink is harmless, and does not hide a fault", () => {
    expect(checkOf("function broken( {\n\nexport const a = 1;\n").code).toBe(0);
    expect(checkOf(`function broken( {{ [\n\n${FAULT}`).found).toEqual([
      "dynamic-code-exec a.ts:3",
    ]);
  });

  test("a sink that a syntax error swallows is unchecked, unless that code is old", () => {
    expect(checkOf(GARBLED).report).toMatchObject({
      verdict: "incomplete",
      unchecked: [{ file: "a.ts", cause: expect.stringContaining("line 1") }],
    });
    expect(checkOf(`${GARBLED}\nexport const b = 2;\n`, { "a.ts": GARBLED }).code).toBe(0);
  });

  test("valid types that the grammar rejects do not hide a fault", () => {
    const types = [
      "export interface Box<in out A, out E = never> { value: A }",
      "export const map: {",
      "  <A, B>(f: (a: A) => B): (self: Box<A>) => Box<B>",
      "  /** The data-first form. */",
      "  <A, B>(self: Box<A>, f: (a: A) => B): Box<B>",
      "} = dual(2, (self, code) => eval(code))",
      "",
    ];
    const { found, report } = checkOf(types.join("\n") + FAULT);
    expect(found).toEqual(["dynamic-code-exec a.ts:6", "dynamic-code-exec a.ts:7"]);
    expect(report.unchecked).toEqual([]);
  });
});

test("the user's bunfig.toml and .env do not reach notyet", () => {
  const project = Project.create({
    "bunfig.toml": 'preload = ["./boom.js"]\n',
    "boom.js": "process.exit(42);\n",
    ".env": "NOTYET=off\n",
  });
  const turn = project.turn();
  project.write({ "a.js": FAULT });
  expect(turn.stop().ending).toBe("blocked");
});

test("a naming pattern that backtracks is cut short, and a glob that would is refused", () => {
  const name = `src/${"a".repeat(60)}-.js`;
  const config = "architecture:\n  conventions:\n    - files: src/**\n      fileName: ^(a+)+$\n";
  expect(
    Project.create({ ".claude/notyet.yaml": config })
      .write({ [name]: "" })
      .check().found,
  ).toEqual([`conventions ${name}:1`]);
  for (const starry of ["ignore: ['*a*a*a*a*a*a*b']", config.replace("src/**", "src/*a*a*a*a*a*b")])
    expect(Project.create({ ".claude/notyet.yaml": starry }).run(["check"])).toMatchObject({
      code: 3,
      stderr: expect.stringContaining("at most 4 stars"),
    });
});

test("a naming pattern with a repeated group still tells a good name from a bad one", () => {
  const config =
    "architecture:\n  conventions:\n    - files: src/**\n      fileName: ^[a-z]+(-[a-z]+)*$\n";
  const project = Project.create({ ".claude/notyet.yaml": config }).write({
    "src/a-b.js": "",
    "src/aB.js": "",
    "src/c.js": "",
  });
  expect(project.check().found).toEqual(["conventions src/aB.js:1"]);
});
