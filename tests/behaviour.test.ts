import { expect, test } from "bun:test";
import { alteredFunctions } from "../src/gates/tests/behaviour.ts";
import { definitionsOf } from "../src/gates/tests/definitions.ts";
import { Lines } from "../src/model/lines.ts";

async function altered(before, after) {
  const path = before.includes("def ") ? "a.py" : "a.ts";
  const read = (text) => definitionsOf({ path, text, lines: new Lines(text) });
  return alteredFunctions(await read(before), await read(after)).map(({ name }) => name);
}
const f = (body, rest = "") => `function f(a, b) { ${body} }\n${rest}`;

test.each([
  ["a boundary", f("return a > 20;"), f("return a >= 20;")],
  ["a text", f('return "kg";'), f('return "lb";')],
  ["a pattern", f("return /a/.test(a);"), f("return /^a/.test(a);")],
  ["a constant", f("return a > MAX;", "const MAX = 2;"), f("return a > MAX;", "const MAX = 3;")],
  ["a guard", f("return a / b;"), f("if (!b) return 0; return a / b;")],
  ["a clause", f("return a;"), f("return a && b;")],
  ["a step", f("return a.name;"), f("return a.name.trim();")],
  ["a step in a new helper", f("return a;"), f("return g(a);", "const g = (c) => c.trim();")],
  ["a new error in a rewrite", f("return a || b;"), f("if (a) return a; throw new Error();")],
  ["a default", "def f(a=3):\n    return a\n", "def f(a=4):\n    return a\n"],
  [
    "a method",
    "class A:\n  def f(s):\n    return s.a\n",
    "class A:\n  def f(s):\n    return s.a * 2\n",
  ],
])("%s alters behaviour", async (_, before, after) => {
  expect(await altered(before, after)).toEqual(["f"]);
});

test.each([
  ["a new name", f("const c = a * 3; return c;"), f("const total = a * 3; return total;")],
  ["a named constant", f("return a > 20;"), f("return a > MAX;", "const MAX = 20;")],
  ["an extracted function", f("return a * 3;"), f("return g(a);", "const g = (c) => c * 3;")],
  ["a ternary", f("if (a) return 3; return 4;"), f("return a ? 3 : 4;")],
  ["a turned condition", f("return a > b ? 3 : 4;"), f("return a <= b ? 4 : 3;")],
  ["swapped operands", f("return a > b;"), f("return b < a;")],
  ["the same bound", f("return a > 0;"), f("return a >= 1;")],
  ["an idiom", f("return a.length > 0;"), f("return a.length !== 0;")],
  ["a stricter equality", f("return a == b;"), f("return a === b;")],
  [
    "a loop as a method",
    f("let c = 0; for (b of a) c += b; return c;"),
    f("return a.reduce(add);"),
  ],
  ["types", f("return a;"), 'function f(a: "x" | 3, b): Array<3> { return a as "x"; }'],
  ["logging", f("return a;"), f('console.log("a", a + 3); return a;')],
  ["a message", f('throw new Error("a");'), f('throw new Error("b");')],
  [
    "a call that is written out at length",
    f("return g(a);"),
    f(`if (!a) throw new Error(); ${"b = b.h(a) || a.i(b); ".repeat(5)} return b;`),
  ],
  ["a new function", f("return a;"), f("return a;", "const g = () => 3;")],
  ["a docstring", "def f(a):\n    return a\n", 'def f(a: int):\n    "Same."\n    return a\n'],
])("%s does not", async (_, before, after) => {
  expect(await altered(before, after)).toEqual([]);
});
