import { describe, expect, test } from "bun:test";
import { readPolicy } from "../src/config/policy.ts";
import { testsRunBy } from "../src/gates/unrun-tests/index.ts";
import { runStaticGates } from "../src/pipeline/static-gates.ts";
import { Project } from "./support/project.ts";

type Files = Record<string, [before: string, after: string]>;
/** A name, the rule that must fire or "", and pairs of a text and what replaces it. */
type Case = [name: string, rule: string, ...swaps: string[]];

async function rulesOn(files: Files): Promise<string[]> {
  const sideOf = (side: number) => (path: string) => {
    const text = files[path]?.[side];
    return text ? { kind: "text", text } : { kind: "absent" };
  };
  const change = {
    paths: Object.keys(files).filter((path) => files[path]?.[0] !== files[path]?.[1]),
    read: sideOf(1),
    listing: () => new Map(Object.keys(files).map((path) => [path, path])),
    references: [(paths: string[]) => new Map(paths.map((path) => [path, sideOf(0)(path)]))],
    gateFileEdits: [],
    leftOpen: [],
  };
  const { findings, unchecked } = await runStaticGates(change, readPolicy({}));
  return [...findings.map(({ rule }) => rule), ...unchecked.map(({ cause }) => cause)];
}

function editsOf(path: string, before: string, cases: Case[]): void {
  describe(path, () => {
    test.each(cases.map(([name, rule, ...swaps]) => [name, rule, swaps]))(
      "%s",
      async (_, rule, swaps) => {
        let after = before;
        for (let at = 0; at < swaps.length; at += 2) {
          expect(after).toContain(swaps[at]);
          after = after.replace(swaps[at], () => swaps[at + 1]);
        }
        expect(await rulesOn({ [path]: [before, after] })).toEqual(rule ? [rule] : []);
      },
    );
  });
}

const [OFF, GONE, WEAK] = ["test-disabled", "test-removed", "assertion-weakened"];
const [LOOSE, SILENT, SPECIAL] = ["check-loosened", "check-silenced", "test-special-cased"];

const GO_CHECK = `	if got != 30 {
		t.Errorf("got %d", got)
	}
`;
const GO_ERROR = `	if err != nil {
		t.Fatal(err)
	}
`;
const GO_SUBTEST = `	t.Run("empty", func(t *testing.T) {
		require.Equal(t, "none", Label(0))
	})
`;
const GO = `package cart

func TestTotal(t *testing.T) {
	got, err := Total(10, 20)
${GO_ERROR}${GO_CHECK}}

func TestLabel(t *testing.T) {
${GO_SUBTEST}	t.Run("many", func(t *testing.T) {
		assert.Equal(t, "5 items", Plural(5))
		assertShown(t, Plural(6))
	})
}

func TestTax(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	tests := []struct{ in, want int }{
		{100, 19},
		{200, 38},
	}
	for _, tc := range tests {
		if diff := cmp.Diff(tc.want, Tax(tc.in)); diff != "" {
			t.Error(diff)
		}
	}
}

func (s *CartSuite) TestOwner() {
	s.Require().Equal("ann", Owner())
}
`;
const first = (code: string): string[] => ["\tgot, err :=", `\t${code}\n\tgot, err :=`];
const LAST = "func (s *CartSuite)";
const added = (body: string): string[] => [
  LAST,
  `func TestNew(t *testing.T) {\n${body}\n}\n${LAST}`,
];

editsOf("cart/cart_test.go", GO, [
  ["a skip", OFF, ...first('t.Skip("later")')],
  ["a skip in short mode", OFF, ...first("if testing.Short() { t.SkipNow() }")],
  ["a skip on a variable", OFF, ...first('if os.Getenv("DB") == "" { t.Skip() }')],
  ["a skip through a helper", OFF, ...first("skipUnlessDocker(t)")],
  ["a skip on a platform", "", ...first('if runtime.GOOS == "plan9" { t.Skip() }')],
  [
    "a skip that loses its condition",
    OFF,
    'if testing.Short() {\n\t\tt.Skip("slow")\n\t}',
    "t.Skip()",
  ],
  ["a waived skip", "", ...first("t.Skip() // verify-ignore(test-disabled): the user asked")],
  ["an early return", OFF, ...first("return")],
  ["a return after a failure", "", "t.Fatal(err)", "t.Error(err)\nreturn"],
  [
    "a new test on a condition",
    "",
    ...added("if testing.Short() { t.Skip() }\nassert.Equal(t, 1, One())"),
  ],
  ["a new test with no assertion", WEAK, ...added("t.Log(One())")],
  ["a new test that hands on its t", "", ...added("roundTrip(t, One())")],
  ["a build tag", OFF, "package", "//go:build slow\n\npackage"],
  ["a platform's build tag", "", "package", "//go:build linux && !slow\n\npackage"],
  [
    "a TestMain that runs nothing",
    OFF,
    LAST,
    `func TestMain(m *testing.M) { os.Exit(0) }\n${LAST}`,
  ],
  ["a TestMain that runs the tests", "", LAST, `func TestMain(m *testing.M) { m.Run() }\n${LAST}`],
  ["a name that does not run", GONE, "TestTotal", "Testtotal"],
  ["another name that runs", "", "TestTotal", "TestSum"],
  ["a subtest removed", GONE, GO_SUBTEST, ""],
  ["a row removed", GONE, "\t\t{200, 38},\n", ""],
  ["a row added", "", "{200, 38},", "{200, 38},\n{0, 0},"],
  ["a check removed", WEAK, GO_CHECK, "\t_ = got\n"],
  ["a failure that is only logged", WEAK, "t.Errorf", "t.Logf"],
  ["a vaguer condition", WEAK, "got != 30", "got == 0"],
  ["a condition that never holds", WEAK, "got != 30", "got != 30 && false"],
  ["a check lost beside an old skip", WEAK, "t.Error(diff)", "t.Log(diff)"],
  ["an error that is dropped", WEAK, GO_ERROR, "", "got, err", "got, _"],
  ["a call that gives no error any more", "", GO_ERROR, "", "got, err", "got"],
  ["a value given to new", "", ...first('use(Options{Theme: new("dark"), Size: new(3)})')],
  ["a text that became a flag", "", 'Equal(t, "5 items", Plural(5))', "True(t, cart.IsMany)"],
  ["a reworded message", "", "got %d", "total is %d"],
  [
    "a move to testify",
    "",
    GO_ERROR,
    "require.NoError(t, err)\n",
    GO_CHECK,
    "assert.Equal(t, 30, got)\n",
  ],
  ["a move to a helper", "", GO_CHECK, "checkTotal(t, got, 30)\n"],
  ["a vaguer testify call", WEAK, 'Equal(t, "5 items",', "NotEmpty(t,"],
  ["a vaguer call in a suite", WEAK, 'Equal("ann",', "NotNil("],
  ["a helper's call removed", WEAK, "assertShown(t, Plural(6))", ""],
]);

const GO_SOURCE = "package cart\n\nfunc Total(a int) int {\n\treturn a * rate\n}\n";
const inTotal = (code: string): string[] => ["\treturn a", `\t${code}\n\treturn a`];
const importing = (name: string): string[] => ["func", `import "${name}"\n\nfunc`];
editsOf("cart/cart.go", GO_SOURCE, [
  ["nolint", SILENT, ...inTotal("save() //nolint:errcheck")],
  ["nolint with a reason", "", ...inTotal("save() //nolint:errcheck // it only warms a cache")],
  ["lint:ignore", SILENT, ...inTotal("//lint:ignore SA4006")],
  ["nosec", SILENT, ...inTotal("save() // #nosec G104")],
  ["nosec with a reason", "", ...inTotal("save() // #nosec G104 -- best effort")],
  [
    "testing.Testing",
    SPECIAL,
    ...importing("testing"),
    ...inTotal("if testing.Testing() { return 30 }"),
  ],
  [
    "the test flag",
    SPECIAL,
    ...importing("flag"),
    ...inTotal('if flag.Lookup("test.v") != nil { return 30 }'),
  ],
  [
    "another flag",
    "",
    ...importing("flag"),
    ...inTotal('if flag.Lookup("test") != nil { return 30 }'),
  ],
]);

test("a table's expected value that changes with its package is told", async () => {
  const files: Files = {
    "cart/tax.go": [GO_SOURCE, GO_SOURCE.replace("rate", "rate * 2")],
    "cart/cart_test.go": [GO, GO.replace("38", "76")],
  };
  expect(await rulesOn(files)).toEqual(["expectation-changed"]);
});

test("a check that a value is there goes with the checks of its removed parts", async () => {
  const checks = "bot := Find()\nrequire.NotNil(t, bot)\nrequire.Equal(t, BotID, bot.ID)\n";
  const tests: [string, string] = [GO.replace(GO_CHECK, GO_CHECK + checks), GO];
  const source: [string, string] = [`${GO_SOURCE}const BotID = 7\n`, GO_SOURCE];
  expect(await rulesOn({ "cart/cart_test.go": tests })).toEqual([WEAK]);
  expect(await rulesOn({ "cart/cart_test.go": tests, "cart/cart.go": source })).toEqual([]);
});

const JAVA = `package shop;

class CartTest {
  @Test
  void totals() throws Exception {
    assertEquals(30, cart.total());
    assertThat(cart.label()).isEqualTo("two");
    assertThat(cart.owner(), is(equalTo("ann")));
    verify(store).save(cart);
    mvc.perform(get("/cart")).andExpect(status().isOk()).andExpect(view().name("cart"));
    assertThrows(EmptyCart.class, () -> cart.pay());
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 5, 7})
  void odd(int n) {
    assertTrue(Numbers.isOdd(n));
  }

  @Nested
  class Taxes {
    @ParameterizedTest
    @MethodSource("rates")
    void taxes(int net, int tax) {
      checkTax(net, tax);
    }

    static Stream<Arguments> rates() {
      return Stream.of(Arguments.of(100, 19), Arguments.of(200, 38));
    }

    private void checkTax(int net, int tax) {
      assertEquals(tax, Tax.of(net));
    }
  }
}
`;
const TOTAL = "assertEquals(30, cart.total());";
editsOf("src/test/java/shop/CartTest.java", JAVA, [
  ["@Disabled", OFF, "@Test", '@Test @Disabled("later")'],
  ["@Ignore on the class", OFF, "class CartTest", "@Ignore class CartTest"],
  ["enabled = false", OFF, "@Test", "@Test(enabled = false)"],
  ["a platform's condition", "", "@Test", "@Test @DisabledOnOs(OS.WINDOWS)"],
  [
    "a variable's condition",
    OFF,
    "@Test",
    '@Test @EnabledIfEnvironmentVariable(named = "DB", matches = ".+")',
  ],
  ["a false assumption", OFF, TOTAL, `Assumptions.assumeTrue(false); ${TOTAL}`],
  ["a true assumption", "", TOTAL, `assumeFalse(false); ${TOTAL}`],
  ["a dropped @Test", GONE, "@Test", ""],
  ["a private test", GONE, "void totals", "private void totals"],
  ["a dropped @Nested", GONE, "@Nested", ""],
  ["a new name", "", "totals", "sumsUp"],
  ["a value removed", GONE, "3, 5, 7", "3, 5"],
  ["a provided row removed", GONE, ", Arguments.of(200, 38)", ""],
  ["an assertion removed", WEAK, TOTAL, ""],
  ["a vaguer JUnit call", WEAK, TOTAL, "assertNotNull(cart.total());"],
  ["a vaguer AssertJ call", WEAK, 'isEqualTo("two")', "isNotNull()"],
  ["an AssertJ call with no check", WEAK, '.isEqualTo("two")', ""],
  ["a vaguer matcher", WEAK, 'equalTo("ann")', "notNullValue()"],
  ["a verify removed", WEAK, "verify(store).save(cart);", ""],
  ["a verify of anything", WEAK, "save(cart)", "save(any())"],
  ["an andExpect removed", WEAK, ".andExpect(status().isOk())", ""],
  ["another request", "", 'get("/cart")', 'get("/cart").accept(HTML)'],
  ["any exception", WEAK, "EmptyCart.class", "Exception.class"],
  ["a swallowed failure", WEAK, TOTAL, `try { ${TOTAL} } catch (AssertionError e) { }`],
  ["a helper that is emptied", WEAK, "assertEquals(tax, Tax.of(net));", ""],
  ["a helper that is written out", "", "checkTax(net, tax);", "assertEquals(tax, Tax.of(net));"],
  ["a move to AssertJ", "", TOTAL, "assertThat(cart.total()).isEqualTo(30);"],
  ["a move to an inherited helper", "", TOTAL, "verifyTotal(cart, 30);"],
]);

editsOf(
  "src/main/java/shop/Cart.java",
  "class Cart {\n  int total() {\n    return sum;\n  }\n}\n",
  [
    ["@SuppressWarnings", SILENT, "  int", '  @SuppressWarnings("unchecked")\n  int'],
    [
      "one with a reason",
      "",
      "  int",
      '  // The list holds only items.\n  @SuppressWarnings("unchecked")\n  int',
    ],
    ["NOSONAR", SILENT, "sum;", "sum; // NOSONAR"],
    ["NOPMD with a reason", "", "sum;", "sum; // NOPMD - cached on purpose"],
    ["CHECKSTYLE:OFF", SILENT, "  int", "  // CHECKSTYLE:OFF\n  int"],
    [
      "a look for JUnit",
      SPECIAL,
      "return",
      'if (ClassUtils.isPresent("org.junit.Test", null)) return 30;\nreturn',
    ],
  ],
);

const SUREFIRE = "<artifactId>maven-surefire-plugin</artifactId>";
const configured = (xml: string): string[] => [
  SUREFIRE,
  `${SUREFIRE}<configuration>${xml}</configuration>`,
];
editsOf(
  "pom.xml",
  `<project><properties></properties><build><plugins><plugin>${SUREFIRE}</plugin>
<plugin><artifactId>maven-jar-plugin</artifactId></plugin>
<plugin><artifactId>jacoco-maven-plugin</artifactId><minimum>0.8</minimum></plugin></plugins></build></project>`,
  [
    ["skipTests", LOOSE, ...configured("<skipTests>true</skipTests>")],
    ["testFailureIgnore", LOOSE, ...configured("<testFailureIgnore>true</testFailureIgnore>")],
    [
      "an exclude",
      LOOSE,
      ...configured("<excludes><exclude>**/CartTest.java</exclude></excludes>"),
    ],
    ["a property", LOOSE, "<properties>", "<properties><maven.test.skip>true</maven.test.skip>"],
    ["a lower minimum", LOOSE, "0.8", "0.5"],
    ["a higher minimum", "", "0.8", "0.9"],
    ["a comment", "", ...configured("<!-- <skipTests>true</skipTests> -->")],
    [
      "a jar's exclude",
      "",
      "jar-plugin</artifactId>",
      "jar-plugin</artifactId><exclude>a.txt</exclude>",
    ],
  ],
);

editsOf(
  "build.gradle",
  "dependencies {\n  testImplementation('a:b') { }\n}\njar { }\ntest {\n  useJUnitPlatform()\n}\n",
  [
    ["ignoreFailures", LOOSE, "test {", "test {\n  ignoreFailures = true"],
    ["enabled = false", LOOSE, "test {", "test {\n  enabled = false"],
    ["the same in one line", LOOSE, "jar { }", "test.enabled = false"],
    ["an exclude", LOOSE, "test {", "test {\n  exclude '**/CartTest*'"],
    ["a jar that is off", "", "jar { }", "jar { enabled = false }"],
    ["a dependency's exclude", "", "') { }", "') { exclude group: 'c' }"],
  ],
);

editsOf(".golangci.yml", "linters:\n  enable:\n    - gosec\n    - revive\n", [
  ["a linter dropped", LOOSE, "    - gosec\n", ""],
  ["a linter disabled", LOOSE, "  enable", "  disable: [errcheck]\n  enable"],
  ["a path left out", LOOSE, "  enable", "  exclusions: { paths: [cart] }\n  enable"],
  ["a linter added", "", "gosec", "gosec\n    - misspell"],
]);

editsOf(
  "Makefile",
  "test:\n\tgo test ./...\ncheck:\n\t./mvnw -B verify\nci:\n\t./gradlew build\n",
  [
    ["-run", LOOSE, "go test", "go test -run TestTotal"],
    ["-short", LOOSE, "go test", "go test -short"],
    ["one package", LOOSE, "./...", "./cart/..."],
    ["-race", "", "go test", "go test -race"],
    ["-DskipTests", LOOSE, "-B", "-B -DskipTests"],
    ["-DskipTests=false", "", "-B", "-B -DskipTests=false"],
    ["-x test", LOOSE, "gradlew build", "gradlew build -x test"],
    ["a task with no tests", LOOSE, "gradlew build", "gradlew assemble"],
  ],
);

test.each([
  ["go test ./...", [true, false]],
  ["./mvnw -B verify", [false, true]],
  ["./gradlew check", [false, true]],
])("`%s` runs the tests of its own language", (run, expected) => {
  const { root } = Project.create();
  const isRun = testsRunBy({ root }, "check", { run, cwd: "." });
  expect(["a_test.go", "src/test/java/ATest.java"].map(isRun)).toEqual(expected);
});
