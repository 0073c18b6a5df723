import { expect, test } from "bun:test";
import { Project } from "../support/project.ts";

const FILES = 3;
const EACH = 4;
const ROUNDS = 14;

function randomFrom(start) {
  let seed = start;
  return (below) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
}

const LANGUAGES = {
  js: {
    head: (file) =>
      `import fs from "node:fs";\nimport path from "node:path";\n${file + 1 < FILES ? `import * as next from "./m${file + 1}.js";\n` : ""}`,
    fn: (name, body) => `export function ${name}(v) {\n  return ${body};\n}\n`,
    sink: (value) => `fs.readFileSync("/data/" + ${value})`,
    cleaned: "path.basename(v)",
    routes: (calls) =>
      `import * as next from "./m0.js";\n${calls.map((call, at) => `app.get("/${at}", (req, res) => {\n  res.json(${call("req.query.v")});\n});\n`).join("")}`,
  },
  py: {
    head: (file) => `import os\n${file + 1 < FILES ? `import m${file + 1} as next\n` : ""}`,
    fn: (name, body) => `def ${name}(v):\n    return ${body}\n\n`,
    sink: (value) => `open("/data/" + ${value})`,
    cleaned: "os.path.basename(v)",
    routes: (calls) =>
      `from flask import request\nimport m0 as next\n${calls.map((call, at) => `@app.route("/${at}")\ndef r${at}():\n    ${call('request.args["v"]')}\n\n`).join("")}`,
  },
};

/** Each function goes through an object's field, and the sink is what a Flask view returns. */
LANGUAGES["classes.py"] = {
  ...LANGUAGES.py,
  // Calls within a file would pass the depth at which they are still told apart.
  callsOwn: false,
  head: (file) => `from markupsafe import escape\n${LANGUAGES.py.head(file)}`,
  fn: (name, body) => `class Of_${name}:
    def __init__(self, v):
        self.held = v

    def result(self):
        v = self.held
        return ${body}

def ${name}(v):
    return Of_${name}(v).result()

`,
  sink: (value) => `"<p>" + ${value}`,
  cleaned: "escape(v)",
  routes: (calls) => LANGUAGES.py.routes(calls.map((call) => (input) => `return ${call(input)}`)),
};

test.each([
  ["js", 11],
  ["js", 23],
  ["py", 37],
  ["py", 41],
  ["classes.py", 97],
  ["classes.py", 59],
])("%s, seed %d: a check that trusts its record finds what a whole one does", (kind, seed) => {
  const random = randomFrom(seed);
  const pick = (...all) => all[random(all.length)];
  const { head, fn, sink, cleaned, routes, callsOwn = true } = LANGUAGES[kind];
  const ending = kind.split(".").at(-1);
  const bodyOf = (file, at) => {
    const value = pick("v", "v", "v", "v", "v", '"fixed"', cleaned, '"a" + v');
    const own = callsOwn && at + 1 < EACH ? `f${file}_${at + 1}(${value})` : value;
    if (file + 1 === FILES) return pick(sink(value), sink(value), own);
    const onward = `next.f${file + 1}_${random(EACH)}`;
    return pick(`${onward}(${value})`, `${onward}(${value})`, `${onward}(${own})`, own);
  };
  const routeOf = () => {
    const [to, isInput] = [random(EACH), random(4) > 0];
    return (input) => `next.f0_${to}(${isInput ? input : '"fixed"'})`;
  };
  const bodies = Array.from({ length: FILES }, (_, file) =>
    Array.from({ length: EACH }, (_, at) => bodyOf(file, at)),
  );
  const calls = Array.from({ length: 3 }, routeOf);
  const files = () => ({
    [`routes.${ending}`]: routes(calls),
    ...Object.fromEntries(
      bodies.map((own, file) => [
        `m${file}.${ending}`,
        head(file) + own.map((body, at) => fn(`f${file}_${at}`, body)).join(""),
      ]),
    ),
  });

  const project = Project.create(files());
  const blockedWith = (env) =>
    JSON.parse(project.run(["check", "--format", "json"], { env }).stdout)
      .findings.filter(({ severity }) => severity === "block")
      .map(({ rule, file, line }) => `${rule} ${file}:${line}`);
  let blocked = 0;
  for (let round = 0; round < ROUNDS; round++) {
    for (let edits = 2 + random(4); edits > 0; edits--) {
      const [file, at] = [random(FILES + 1), random(EACH)];
      if (file === FILES) calls[at % calls.length] = routeOf();
      else bodies[file][at] = bodyOf(file, at);
    }
    project.write(files());
    const whole = blockedWith({ NOTYET_SHORTCUTS: "off" });
    expect(blockedWith({})).toEqual(whole);
    blocked += whole.length;
    if (project.git("status", "--porcelain")) project.commit();
  }
  expect(blocked).toBeGreaterThan(0);
});
