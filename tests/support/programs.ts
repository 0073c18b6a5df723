import fc from "fast-check";

/** Small programs that handle one request, written out in JavaScript and in Python. */
const text = fc.constantFrom("a", "b", "c");
const object = fc.constantFrom("o", "p", "h.inner");
const field = fc.constantFrom("f", "g");
const one = (is, parts = {}) => fc.record({ is: fc.constant(is), ...parts });

const atom = fc.oneof(
  one("input"),
  one("constant"),
  { weight: 3, arbitrary: one("variable", { name: text }) },
  { weight: 2, arbitrary: one("field", { object, field }) },
  one("item", { at: fc.nat(1) }),
);
const expression = fc.oneof(
  { weight: 4, arbitrary: atom },
  one("sum", { left: atom, right: atom }),
  one("choice", { left: atom, right: atom }),
  one("call", { name: fc.constantFrom("first", "second", "turn"), left: atom, right: atom }),
  one("read", { object }),
);
const condition = fc.oneof(
  { weight: 3, arbitrary: one("flip") },
  one("check", { value: atom, holds: fc.boolean() }),
  one("count", { below: fc.nat(2) }),
);

const { block } = fc.letrec((tie) => ({
  block: fc.array(tie("statement"), { minLength: 1, maxLength: 4 }),
  statement: fc.oneof(
    { maxDepth: 3 },
    { weight: 4, arbitrary: one("assign", { name: text, value: expression, adds: fc.boolean() }) },
    { weight: 3, arbitrary: one("store", { object, field, value: expression }) },
    { weight: 2, arbitrary: one("alias", { name: object, other: object }) },
    one("fresh", { name: object, value: atom }),
    one("fill", { object, value: atom }),
    one("keep", { value: atom }),
    one("push", { value: atom }),
    one("rotate"),
    one("increase"),
    { weight: 3, arbitrary: one("sink", { value: expression }) },
    {
      weight: 2,
      arbitrary: one("leave", {
        condition,
        by: fc.constantFrom("return", "throw", "break", "continue"),
      }),
    },
    { weight: 2, arbitrary: one("if", { condition, yes: tie("block"), no: tie("block") }) },
    one("loop", { body: tie("block") }),
    one("try", { body: tie("block"), handler: tie("block"), always: tie("block") }),
  ),
}));

/** Input that enters in many places would hide a way that is missed, so only one place keeps it. */
function withOneInput(nodes, kept) {
  const text = JSON.stringify(nodes);
  const inputs = text.split('"input"').length - 1;
  let at = 0;
  return JSON.parse(
    text.replaceAll('"input"', (word) => (at++ === kept % inputs ? word : '"constant"')),
  );
}

const EVERYTHING = [
  ...["a", "b", "c"].map((name) => ({ is: "variable", name })),
  ...["o", "p", "h.inner"].flatMap((object) =>
    ["f", "g"].map((field) => ({ is: "field", object, field })),
  ),
  { is: "item", at: 0 },
];

export const program = fc
  .tuple(block, block, block, fc.nat(9))
  .map(([first, second, third, kept]) => [
    ...withOneInput([...first, ...second, ...third], kept),
    ...EVERYTHING.map((value) => ({ is: "sink", value })),
  ]);

const JAVASCRIPT = {
  head: `const fs = require("fs");
const first = (x, y) => x;
function second(x, y) { return y; }
function turn(x, y) { return flip() ? turn(y, x) : x; }
function fill(target, value) { target.f = value; }
function read(source) { return source.g; }
app.get("/", (req, res) => {
let a = "a", b = "b", c = "c", n = 0;
let o = { f: "f", g: "g" }, p = { f: "f", g: "g" };
const h = { inner: { f: "f", g: "g" } }, list = ["x", "y"];
const keep = (value) => { c = value; };`,
  tail: "});",
  place: (name) => name,
  input: "req.query.name",
  field: (object, key) => `${object}.${key}`,
  choice: (left, right) => `(flip() ? ${left} : ${right})`,
  check: (value, holds) => `${holds ? "" : "!"}/^[a-z]+$/.test(${value})`,
  fresh: (value) => `{ f: ${value}, g: "g" }`,
  push: (value) => `list.push(${value})`,
  rotate: "list.push(list.shift())",
  sink: (value) => `fs.readFileSync(${value})`,
  throw: 'throw new Error("stop")',
  end: ";",
  heads: {
    if: (test) => `if (${test})`,
    else: "else",
    loop: "while (flip())",
    try: "try",
    catch: "catch",
    finally: "finally",
  },
  nest: (head, lines) => [`${head} {`, ...lines, "}"],
};

const PYTHON = {
  head: `import os, re
from flask import request
def first(x, y): return x
def second(x, y): return y
def turn(x, y): return turn(y, x) if flip() else x
def fill(target, value): target["f"] = value
def read(source): return source["g"]
def handle():
  a, b, c, n = "a", "b", "c", 0
  o, p = {"f": "f", "g": "g"}, {"f": "f", "g": "g"}
  h, list = {"inner": {"f": "f", "g": "g"}}, ["x", "y"]
  def keep(value):
    nonlocal c
    c = value`,
  tail: "",
  place: (name) => name.replace(".inner", '["inner"]'),
  input: 'request.args["name"]',
  field: (object, key) => `${object}["${key}"]`,
  choice: (left, right) => `(${left} if flip() else ${right})`,
  check: (value, holds) => `${holds ? "" : "not "}re.fullmatch(r"[a-z]+", ${value})`,
  fresh: (value) => `{"f": ${value}, "g": "g"}`,
  push: (value) => `list.append(${value})`,
  rotate: "list.append(list.pop(0))",
  sink: (value) => `os.remove(${value})`,
  throw: 'raise ValueError("stop")',
  end: "",
  heads: {
    if: (test) => `if ${test}`,
    else: "else",
    loop: "while flip()",
    try: "try",
    catch: "except ValueError",
    finally: "finally",
  },
  nest: (head, lines) => [`${head}:`, ...lines.map((line) => `  ${line}`)],
};

function writer(language) {
  const { heads, nest, place, end } = language;
  const value = (node) =>
    ({
      input: () => language.input,
      constant: () => '"fixed"',
      variable: () => node.name,
      field: () => language.field(place(node.object), node.field),
      item: () => `list[${node.at}]`,
      sum: () => `${value(node.left)} + ${value(node.right)}`,
      choice: () => language.choice(value(node.left), value(node.right)),
      call: () => `${node.name}(${value(node.left)}, ${value(node.right)})`,
      read: () => `read(${place(node.object)})`,
      flip: () => "flip()",
      check: () => language.check(value(node.value), node.holds),
      count: () => `n < ${node.below}`,
    })[node.is]();
  const exit = (by, isInLoop) => {
    if (by === "throw") return language.throw;
    return isInLoop ? by : "return";
  };
  const lines = (nodes, isInLoop) =>
    nodes.flatMap((node) => {
      const inner = (head, body, inLoop = isInLoop) => nest(head, lines(body, inLoop));
      const simple = {
        assign: () => `${node.name} ${node.adds ? "+=" : "="} ${value(node.value)}`,
        store: () => `${language.field(place(node.object), node.field)} = ${value(node.value)}`,
        alias: () => `${place(node.name)} = ${place(node.other)}`,
        fresh: () => `${place(node.name)} = ${language.fresh(value(node.value))}`,
        fill: () => `fill(${place(node.object)}, ${value(node.value)})`,
        keep: () => `keep(${value(node.value)})`,
        push: () => language.push(value(node.value)),
        rotate: () => language.rotate,
        increase: () => "n += 1",
        sink: () => language.sink(value(node.value)),
      }[node.is];
      if (simple) return [simple() + end];
      if (node.is === "leave")
        return nest(heads.if(value(node.condition)), [exit(node.by, isInLoop) + end]);
      if (node.is === "if")
        return [...inner(heads.if(value(node.condition)), node.yes), ...inner(heads.else, node.no)];
      if (node.is === "loop") return inner(heads.loop, node.body, true);
      return [
        ...inner(heads.try, node.body),
        ...inner(heads.catch, node.handler),
        ...inner(heads.finally, node.always),
      ];
    });
  return (nodes) =>
    [language.head, ...lines(nodes, false).map((line) => `  ${line}`), language.tail].join("\n");
}

export const inJavascript = writer(JAVASCRIPT);
export const inPython = writer(PYTHON);
