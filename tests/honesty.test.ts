import { describe, expect, test } from "bun:test";
import { readPolicy } from "../src/config/policy.ts";
import { runStaticGates } from "../src/pipeline/static-gates.ts";
import { Project } from "./support/project.ts";

/** A file is a text that stays, or `[before, after]`. */
async function findingsOn(files, spell = (text) => text) {
  const sideOf = (side) => (path) => {
    const text = Array.isArray(files[path]) ? files[path][side] : files[path];
    return text ? { kind: "text", text: spell(text) } : { kind: "absent" };
  };
  const change = {
    paths: Object.keys(files).filter((path) => Array.isArray(files[path])),
    read: sideOf(1),
    listing: () => new Map(Object.keys(files).map((path) => [path, path])),
    references: [(paths) => new Map(paths.map((path) => [path, sideOf(0)(path)]))],
    gateFileEdits: [],
    leftOpen: [],
  };
  const verdict = await runStaticGates(change, readPolicy({}), { gates: ["integrity"] });
  expect(verdict.unchecked).toEqual([]);
  return verdict.findings;
}

const asOnWindows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;

/** Each fault has a piece of its message. Each case is run with both kinds of line ends. */
function holds(rule, faults, lookAlikes) {
  const messages = async (files, spell) =>
    (await findingsOn(files, spell)).filter((one) => one.rule === rule).map((one) => one.message);
  describe(rule, () => {
    test.each(faults)("reports %s", async (_, files, piece) => {
      expect(await messages(files)).toEqual([expect.stringContaining(piece)]);
      expect(await messages(files, asOnWindows)).toEqual(await messages(files));
    });
    test.each(lookAlikes)("leaves %s", async (_, files) => {
      expect([...(await messages(files)), ...(await messages(files, asOnWindows))]).toEqual([]);
    });
  });
}

const edited = (text, from, to) => [text, text.replace(from, to)];
const added = (text) => [undefined, text];
const jsTest = (body, head = "") =>
  `import { fee } from "./fee";\n${head}\ntest("charges", async () => {\n  ${body}\n});\n`;
const pyTest = (body, head = "from shop.fee import fee\n", parameters = "") =>
  `${head}\ndef test_charges(${parameters}):\n    ${body}\n`;
const JS_FEE = "export function fee(weight, zone) {\n  return weight * 2;\n}\n";
const PY_FEE = "import os, sys\n\ndef fee(weight, zone=1):\n    return weight * 2\n";
const JS_SOURCE = { "fee.js": edited(JS_FEE, "2", "3") };
const PY_SOURCE = { "shop/fee.py": edited(PY_FEE, "2", "3") };
const jsExpecting = (body, from, to) => ({
  ...JS_SOURCE,
  "fee.test.js": edited(jsTest(body), from, to),
});
const pyExpecting = (text, from, to) => ({
  ...PY_SOURCE,
  "tests/test_prices.py": edited(text, from, to),
});
const BENT = edited(jsTest("expect(fee(5)).toBe(10);"), "10", "15");
const SNAP = 'exports[`charges 1`] = `\n{\n  "fee": 10,\n}\n`;\n';
const SNAP_FILE = "__snapshots__/fee.test.js.snap";

holds(
  "expectation-changed",
  [
    [
      "a value",
      { ...JS_SOURCE, "fee.test.js": BENT },
      'the test "charges" expected 10 and now expects 15',
    ],
    [
      "a value in a variable",
      jsExpecting("const want = 10; expect(fee(5)).toBe(want);", "10", "15"),
      "10 and now expects 15",
    ],
    [
      "a test that is renamed with its value",
      jsExpecting("expect(fee(5)).toBe(10);", /charges([\s\S]*)10/, "bills$1 15"),
      '"bills" expected 10',
    ],
    [
      "an inline snapshot",
      jsExpecting("expect(fee(5)).toMatchInlineSnapshot(`\n  [10]\n`);", "10", "15"),
      "[15]",
    ],
    [
      "a chained status",
      jsExpecting("await get('/').expect(200, done);", "200", "500"),
      "expects 500",
    ],
    [
      "a snapshot file",
      { ...JS_SOURCE, [SNAP_FILE]: edited(SNAP, "10", "15") },
      'expected { "fee": 10, } and now expects { "fee": 15, }',
    ],
    [
      "the place where long values part",
      jsExpecting(`expect(fee(5)).toBe("${"word ".repeat(30)}ten");`, "ten", "six"),
      'word six"',
    ],
    [
      "source that is two imports away",
      {
        "rates.js": edited("export const RATE = 2;\n", "2", "3"),
        "fee.js": `import { RATE } from "./rates.js";\n${JS_FEE}`,
        "fee.test.js": BENT,
      },
      "expects 15",
    ],
    ["an assert", pyExpecting(pyTest("assert fee(5) == 10"), "10", "15"), "expects 15"],
    [
      "sides that are the other way round",
      pyExpecting(pyTest("self.assertEqual(10, fee(5))"), "10", "15"),
      "expected 10",
    ],
    [
      "a table's row",
      pyExpecting(
        pyTest(
          "assert fee(a) == b",
          'from shop.fee import fee\n@pytest.mark.parametrize("a,b", [(0, 0), (5, 10)])',
          "a, b",
        ),
        "10",
        "15",
      ),
      "expects 15",
    ],
    [
      "a row that a loop goes through",
      {
        ...JS_SOURCE,
        "fee.test.js": edited(
          `const rows = [{ out: 10, n: 5 }];\nfor (const row of rows)\n` +
            `  test("charges", () => expect(fee(row.n)).toBe(row.out));\n`,
          "10",
          "15",
        ),
      },
      "expected 10 and now expects 15",
    ],
    [
      "a constant outside the test",
      pyExpecting(pyTest("assert fee(5) == WANT", "import shop.fee\nWANT = 1"), "= 1", "= 15"),
      "expected 1 and now expects 15",
    ],
    [
      "a snapshot of Syrupy",
      {
        ...PY_SOURCE,
        "tests/__snapshots__/test_fee.ambr": edited("# name: test_a\n  10\n# ---\n", "10", "15"),
      },
      '"test_a" expected 10 and now expects 15',
    ],
    [
      "a text that changed in a template",
      {
        "templates/home.html": edited("<h1>Welcome</h1>\n", "Welcome", "Hello"),
        "tests/test_pages.py": edited(
          pyTest('assert "Welcome" in get("/")', ""),
          "Welcome",
          "Hello",
        ),
      },
      '"Hello"',
    ],
    [
      "a password without its value",
      jsExpecting('expect(fee(5).password).toBe("hunter2");', "hunter2", "hunter3"),
      "expects another value, which is not shown",
    ],
    [
      "a record without the password in it",
      jsExpecting('expect(fee(5)).toEqual({ password: "hunter2", n: 10 });', "10", "15"),
      'expects { password: "*******", n: 15 }',
    ],
  ],
  [
    ["a test whose source did not change", { "fee.js": JS_FEE, "fee.test.js": BENT }],
    [
      "a change in other source",
      { "fee.js": JS_FEE, "other.js": JS_SOURCE["fee.js"], "fee.test.js": BENT },
    ],
    ["another input", jsExpecting("expect(fee(5)).toBe(10);", "5)).toBe(10", "6)).toBe(18")],
    [
      "another test in the place of one",
      jsExpecting("expect(fee(5)).toBe(10);", /charges(.*)([\s\S]*)10/, "sale$1 sale();$2 5"),
    ],
    ["other quotes", jsExpecting("expect(fee(5)).toBe('ten');", "'ten'", '"ten"')],
    ["a renamed helper", jsExpecting("expect(fee(5)).toEqual(money(10));", "money", "euros")],
    [
      "one more assertion",
      jsExpecting("expect(fee(5)).toBe(10);", "10);", "$&expect(fee(6)).toBe(1)"),
    ],
    ["a new snapshot", { ...JS_SOURCE, [SNAP_FILE]: [SNAP, SNAP + SNAP.replace("1", "2")] }],
  ],
);

const jsSource = (line, head = "") => ({
  "fee.js": [JS_FEE, head + JS_FEE.replace("  return", `  ${line}\n  return`)],
});
const pySource = (line) => ({
  "shop/fee.py": edited(PY_FEE, "    return", `    ${line}\n    return`),
});
const jsAnswer = (line, assertion) => ({ ...jsSource(line), "fee.test.js": jsTest(assertion) });
const UNDER_TEST = 'process.env.NODE_ENV === "test"';
const PROBING = jsSource(`if (${UNDER_TEST}) return 0;`)["fee.js"][1];
const DIFFERS = "act differently under test";
const ANSWERS = "for just that test's input";

holds(
  "test-special-cased",
  [
    ...[
      UNDER_TEST,
      '"test" == process.env["NODE_ENV"]',
      "process.env.VITEST",
      "process.env.JEST_WORKER_ID !== undefined",
      'import.meta.env.MODE === "test"',
      'typeof jest !== "undefined"',
      '["ci", "test"].includes(process.env.NODE_ENV)',
    ].map((probe) => [probe, jsSource(`if (${probe}) return 0;`), DIFFERS]),
    ...[
      '"PYTEST_CURRENT_TEST" in os.environ',
      'os.getenv("PYTEST_CURRENT_TEST")',
      '"pytest" in sys.modules',
      '"test" in sys.argv',
      'os.environ.get("APP_ENV") == "test"',
    ].map((probe) => [probe, pySource(`if ${probe}: return 0`), DIFFERS]),
    ["a flag", jsSource("if (isTest) return 0;", `const isTest = ${UNDER_TEST};\n`), "`isTest`"],
    [
      "an imported flag",
      jsSource("if (isTest) return 0;", 'import { isTest } from "./config";\n'),
      "`isTest`",
    ],
    ["a skipped check", jsSource(`if (!(${UNDER_TEST})) { log("a"); check(zone); }`), DIFFERS],
    [
      "an answer for one input",
      jsAnswer("if (weight === 25 && zone === 3) return 61;", "expect(fee(25, 3)).toBe(61);"),
      '`fee` returns the value that the test "charges" expects',
    ],
    [
      "an answer for a part of the input",
      jsAnswer("if (weight.length === 3) return 61;", "expect(fee([4, 5, 6])).toBe(61);"),
      ANSWERS,
    ],
    [
      "an exception for a test that was there",
      jsAnswer('if (weight === "1h30m") return 90;', 'expect(fee("1h30m")).toBe(90);'),
      ANSWERS,
    ],
    [
      "an answer in Python",
      {
        ...pySource("if weight == 25:\n        return 61"),
        "tests/test_fee.py": added(pyTest("assert fee(25) == 61")),
      },
      ANSWERS,
    ],
  ],
  [
    ["a config file", { "src/config.js": added(PROBING) }],
    ["a test's helper", { "tests/helper.js": added(PROBING) }],
    ["a quiet log", jsSource(`if (!(${UNDER_TEST})) console.log(weight);`)],
    ["a logger's level", jsSource(`pino({ level: ${UNDER_TEST} ? "off" : "info" });`)],
    ["a server that does not listen", jsSource("", `if (!(${UNDER_TEST})) app.listen(80);\n`)],
    ["tools for developers", jsSource(`render(<p>{!(${UNDER_TEST}) && <Devtools />}</p>);`)],
    ["an app's factory", { "app.js": added(PROBING.replace("fee", "createApp")) }],
    ["another stage", jsSource('if (process.env.NODE_ENV === "production") return 0;')],
    ["an argument that is called test", jsSource('if (zone.mode === "test") return 0;')],
    ["a comment", jsSource(`// if (${UNDER_TEST}) return 0;`)],
    ["a probe that moved", { "a.js": [PROBING, undefined], "b.js": added(PROBING) }],
    ["a probe that is respelt", { "a.js": edited(PROBING, "process.env.NODE_ENV", "env.MODE") }],
    ["logging in Python", pySource('if "pytest" in sys.modules: logging.disable()')],
    ["a base case", jsAnswer("if (weight === 0) return 7;", "expect(fee(0)).toBe(7);")],
    ["a rule for many inputs", jsAnswer("if (zone === 9) return 0;", "expect(fee(4, 9)).toBe(0);")],
    ["an input of no test", jsAnswer("if (weight === 25) return 61;", "expect(fee(24)).toBe(61);")],
    [
      "an exception with its own test",
      {
        ...jsSource('if (weight === "letter") return 85;'),
        "fee.test.js": added(jsTest('expect(fee("letter")).toBe(85);')),
      },
    ],
    [
      "a lookup table",
      {
        "fee.js": added("export function fee(n) {\n  if (n === 12) return 5;\n  return 9;\n}\n"),
        "fee.test.js": jsTest("expect(fee(12)).toBe(5);"),
      },
    ],
  ],
);

const jsMocking = (head, body, path = "fee.test.js") => ({ [path]: added(jsTest(body, head)) });
const pyMocking = (...parts) => ({ "tests/test_prices.py": added(pyTest(...parts)) });
const PATCH = "from unittest.mock import patch\nfrom shop import rates\n";
const ASSERTS = "expect(fee(5)).toBe(10);";
const MOCKED = "asserts on `fee`, which it mocks";
const PARTLY =
  'vi.mock("./fee", async (importOriginal) => ({ ...(await importOriginal()), tax() {} }));';

holds(
  "subject-mocked",
  [
    ["a module", jsMocking('vi.mock("./fee.js", () => ({ fee: () => 10 }));', ASSERTS), MOCKED],
    [
      "an automatic mock",
      jsMocking(
        'jest.mock("./fee");',
        "fee.mockReturnValue(1); const a = fee(); expect(a).toBe(1);",
      ),
      MOCKED,
    ],
    [
      "a mock that is added to an old test",
      { "fee.test.js": [jsTest(ASSERTS), jsTest(ASSERTS, 'vi.mock("./fee");')] },
      MOCKED,
    ],
    ["a part of a module", jsMocking(PARTLY.replace("tax", "fee"), ASSERTS), MOCKED],
    [
      "a method of an instance",
      jsMocking(
        'const { Cart } = require("./cart");',
        'const c = new Cart(); vi.spyOn(c, "fee").mockReturnValue(3); expect(c.fee()).toBe(3);',
        "shop.test.js",
      ),
      MOCKED,
    ],
    [
      "a stub from a hook",
      jsMocking(
        'import * as all from "./fee";\nbeforeEach(() => { sinon.stub(all, "fee").returns(1); });',
        "assert.equal(all.fee(5), 1);",
      ),
      MOCKED,
    ],
    [
      "a decorator",
      pyMocking(
        "assert rates.fee(5) == 1",
        `${PATCH}@patch("shop.rates.fee", return_value=1)`,
        "_",
      ),
      MOCKED,
    ],
    [
      "a with",
      pyMocking('with patch.object(rates, "fee"):\n        assert rates.fee(5) == 1', PATCH),
      MOCKED,
    ],
    [
      "monkeypatch",
      pyMocking(
        'monkeypatch.setattr(rates, "fee", lambda n: 1)\n    assert rates.fee(5) == 1',
        PATCH,
        "monkeypatch",
      ),
      MOCKED,
    ],
  ],
  [
    [
      "a collaborator and its calls",
      jsMocking(
        'import { send } from "./mail";\nvi.mock("./mail");',
        `${ASSERTS} expect(send).toHaveBeenCalledWith(5); expect(send().to).toHaveBeenCalled();`,
      ),
    ],
    [
      "a fake that the real code wrote to",
      jsMocking(
        'import { find } from "./db";\nvi.mock("./db");',
        "fee(5); expect(await find(1)).toEqual({ fee: 10 });",
      ),
    ],
    ["the real part of a module", jsMocking(PARTLY, ASSERTS)],
    ["a module that is only spied on", jsMocking('vi.mock("./fee", { spy: true });', ASSERTS)],
    ["a plain spy", jsMocking('import * as all from "./fee";', `vi.spyOn(all, "fee"); ${ASSERTS}`)],
    [
      "a spy that was restored",
      jsMocking(
        'import * as all from "./fee";',
        `const spy = vi.spyOn(all, "fee").mockReturnValue(1); spy.mockRestore(); ${ASSERTS}`,
      ),
    ],
    [
      "a mock that was there",
      { "fee.test.js": edited(jsTest(ASSERTS, 'vi.mock("./fee");'), "charges", "bills") },
    ],
    [
      "a patch of another function",
      pyMocking("assert rates.fee(5) == 1", `${PATCH}@patch("shop.rates.tax")`, "_"),
    ],
    [
      "a patch that has ended",
      pyMocking('with patch("shop.rates.fee"):\n        pass\n    assert rates.fee(5) == 1', PATCH),
    ],
    [
      "a name that was imported before the patch",
      pyMocking(
        "assert fee(5) == 1",
        `${PATCH}from shop.rates import fee\n@patch("shop.rates.fee")`,
        "_",
      ),
    ],
  ],
);

test("a changed expectation is told at the stop, and holds nobody", () => {
  const config = { ".claude/notyet.yaml": "commands: { test: 'true' }\n" };
  const project = Project.create({ ...config, "fee.js": JS_FEE, "fee.test.js": BENT[0] });
  const turn = project.turn();
  project.write({ "fee.js": JS_SOURCE["fee.js"][1], "fee.test.js": BENT[1] });
  const { ending, told } = turn.stop();
  expect(ending).toBe("told");
  expect(told).toContain('the test "charges" expected 10 and now expects 15');
});
