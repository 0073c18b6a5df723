import { describe, expect, test } from "bun:test";
import { withoutUnchangedTests } from "../src/gates/integrity/unchanged-tests.ts";
import { integrityOf } from "./support/integrity.ts";

const rulesOf = async (path, before, after, others = {}) =>
  (await integrityOf({ ...others, [path]: before }, { [path]: after })).map(
    (line) => line.split(" ")[0],
  );
const WEAKENED = ["assertion-weakened"];
const js = (body) => `test("signs in", async ({ page, login }) => {\n  ${body}\n});\n`;
const go = (body, name = "TestA") => `package a\n\nfunc ${name}(t *testing.T) {\n\t${body}\n}\n`;

describe("assertions outside the test", () => {
  const PAGES = {
    "e2e/pages/login.ts": `export class LoginPage {
  async open() {
    await this.page.goto("/");
  }
  async signIn(name: string): Promise<void> {
    await this.greets(name);
  }
  private async greets(name: string) {
    await expect(this.heading).toHaveText(name);
  }
}
`,
    "cypress/support/commands.js":
      'Cypress.Commands.add("greeted", () => {\n  cy.get("h1").should("exist");\n});\n',
    "tests/pages.py":
      "class LoginPage:\n    def open(self):\n        pass\n\n    def sign_in(self):\n        assert self.ok\n",
    "src/test/java/LoginPage.java":
      "class LoginPage {\n  void open() {\n  }\n  public LoginPage signIn() {\n    assertTrue(ok);\n  }\n}\n",
  };
  const java = (call) =>
    `class ATest {\n  @Test\n  void a() {\n    new LoginPage().${call}();\n  }\n}\n`;
  test.each([
    ["e2e/a.spec.ts", js('await new LoginPage(page).signIn("a");'), []],
    ["e2e/a.spec.ts", js('const at = new LoginPage(page);\n  await at.signIn("a");'), []],
    ["e2e/a.spec.ts", js('await login.signIn("a");'), []],
    ["e2e/a.spec.ts", js("await login.open();"), WEAKENED],
    ["cypress/e2e/a.cy.js", js("cy.greeted();"), []],
    ["tests/test_a.py", "def test_a(login):\n    login.sign_in()\n", []],
    ["tests/test_a.py", "def test_a(login):\n    login.open()\n", WEAKENED],
    ["src/test/java/ATest.java", java("signIn"), []],
    ["src/test/java/ATest.java", java("open"), WEAKENED],
    ["a_test.go", go("Stop()\n\tStop()", "TestStopIsIdempotent"), []],
    ["a_test.go", go("Stop()"), WEAKENED],
  ])("%s: %j", async (path, text, expected) => {
    expect(await rulesOf(path, undefined, text, PAGES)).toEqual(expected);
  });
});

test.each([
  ["a.test.js", js("expect(f().length).toBe(3);"), js("expect(f()).toHaveLength(3);"), []],
  ["a.test.js", js("expect(f()).toEqual([1]);"), js("expect(f()).toHaveLength(1);"), WEAKENED],
  [
    "a.test.js",
    js('expect(screen.getByText("a")).toBeInTheDocument();'),
    js('await screen.findByText("a");'),
    [],
  ],
  [
    "a.test.js",
    js('expect(screen.getByText("a")).toBeInTheDocument();'),
    js('screen.queryByText("a");'),
    WEAKENED,
  ],
  ["a.test.js", js("expect(a).toBe(1);\nexpect(a).toBe(1);"), js("expect(a).toBe(1);"), []],
  [
    "a.test.js",
    js("expect(a).toBe(1);\nf();\nexpect(a).toBe(1);"),
    js("expect(a).toBe(1);\nf();"),
    WEAKENED,
  ],
  [
    "test_a.py",
    "def test_a():\n    assert f(1)\n",
    "def test_a():\n    ok, _ = f(1)\n    assert ok\n",
    [],
  ],
  ["a_test.go", go("assert.Nil(t, F())"), go("assert.NoError(t, F())"), []],
  ["a_test.go", go("assert.Equal(t, 1, F())"), go("test.BodyEquals(t, 1, F())"), []],
])("%s: %j becomes %j", async (path, before, after, expected) => {
  expect(await rulesOf(path, before, after)).toEqual(expected);
});

const biome = (rules, more = {}) => JSON.stringify({ linter: { rules }, ...more });
const LOOSENED = ["check-loosened"];
test.each([
  ["biome.json", biome({ recommended: true }), biome({ preset: "recommended" }), []],
  ["biome.json", biome({ recommended: true }), biome({ preset: "none" }), LOOSENED],
  [
    "biome.json",
    biome({ nursery: { noA: "error" } }),
    biome({ style: { noA: { level: "error" } } }),
    [],
  ],
  ["biome.json", biome({ nursery: { noA: "off" } }), biome({ style: { noA: "off" } }), []],
  ["biome.json", biome({ nursery: { noA: "error" } }), biome({ style: { noA: "warn" } }), LOOSENED],
  [
    "biome.json",
    biome({}, { files: { ignore: ["old"] } }),
    biome({}, { files: { includes: ["**", "!**/old"] } }),
    [],
  ],
  [".eslintrc.json", '{"rules":{"no-a":2}}', '{"rules":{"no-a":"off","ts/no-a":"error"}}', []],
  [
    "ruff.toml",
    'select = ["TCH"]\nignore = ["E501"]\n',
    '[lint]\nselect = ["TC"]\nignore = ["E501"]\n',
    [],
  ],
  ["ruff.toml", 'ignore = ["E501"]\n', '[lint]\nignore = ["E501", "F401"]\n', LOOSENED],
  [
    ".golangci.yml",
    "linters: { enable: [exportloopref, gomnd] }",
    "linters: { enable: [mnd] }",
    [],
  ],
])("%s: %s becomes %s", async (path, before, after, expected) => {
  expect(await rulesOf(path, before, after)).toEqual(expected);
});

describe.each([
  [
    "test_a.py",
    "",
    (n) => `def test_n${n}():\n    assert add(${n}) == ${n + 1000}\n\n`,
    "",
    /.*== 1050\n/,
    "    add(50)\n",
  ],
  [
    "a.test.js",
    "",
    (n) => `test("n${n}", () => {\n  expect(add(${n})).toBe(${n + 1000});\n});\n`,
    "",
    /.*1050.*/,
    "  add(50);",
  ],
  [
    "a_test.go",
    "package a\n",
    (n) => `func Test_n${n}(t *testing.T) {\n\tassert.Equal(t, ${n + 1000}, Add(${n}))\n}\n`,
    "",
    /.*1050.*/,
    "\tAdd(50)",
  ],
  [
    "src/test/java/ATest.java",
    "class ATest {\n",
    (n) => `  @Test\n  void n${n}() {\n    assertEquals(${n + 1000}, add(${n}));\n  }\n`,
    "}\n",
    /.*1050.*/,
    "    add(50);",
  ],
])("a long %s", (path, head, one, tail, assertion, call) => {
  const fileOf = (count) => head + Array.from({ length: count }, (_, n) => one(n)).join("") + tail;
  const before = fileOf(100);
  const testsRead = (text) =>
    withoutUnchangedTests({ path, before, text }).text.match(/\b1\d{3}\b/g);

  test("is read only where it changed", () => {
    expect(testsRead(fileOf(101))).toEqual(["1000", "1100"]);
    expect(testsRead(before.replace(/n(?=\d)/g, "renamed"))).toEqual(["1000"]);
  });
  test("still shows a weakened and a removed test", async () => {
    expect(await rulesOf(path, before, before.replace(assertion, call))).toEqual([
      expect.stringMatching(/weakened|removed/),
    ]);
    expect(await rulesOf(path, before, before.replace(one(50), ""))).toEqual(["test-removed"]);
    expect(await rulesOf(path, before, fileOf(101))).toEqual([]);
  });
});

test("what happens round the unchanged tests of a long file still counts", async () => {
  const tests = Array.from(
    { length: 50 },
    (_, n) => `def test_n${n}():\n    same(add(${n}), ${n})\n\n`,
  );
  const before = `import pytest\n\ndef same(a, b):\n    assert a == b\n\n${tests.join("")}`;
  const after = async (text) => new Set(await rulesOf("test_a.py", before, text));
  expect(await after(before.replace("assert a == b", "pass"))).toEqual(new Set(WEAKENED));
  expect(await after(`${before}pytestmark = pytest.mark.skip\n`)).toEqual(
    new Set(["test-disabled"]),
  );
  expect(await after(`${before}def test_n20():\n    pass\n`)).toEqual(new Set(WEAKENED));
  expect(await after(before.replace("def test_n20", "def n20"))).toEqual(new Set(["test-removed"]));
});
