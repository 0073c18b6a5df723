import { expect, test } from "bun:test";
import fc from "fast-check";
import { scan } from "./support/cases.ts";
import { inJavascript, inPython, program } from "./support/programs.ts";
import { execute } from "./support/project.ts";

const INPUT = "../input";
/** Each run decides its branches by the bits of one of these. */
const RUNS = Array.from({ length: 60 }, (_, at) => (at * 2654435761) % 2 ** 14);
const programs = fc.sample(program, {
  seed: Number(process.env.SEED ?? 1),
  numRuns: Number(process.env.RUNS ?? 150),
});

/** Gives each sink its line, so that a run can tell which of them input reached. */
const numbered = (text, sink) =>
  text
    .split("\n")
    .map((line, at) => line.replace(`${sink}(`, `reach(${at + 1}, `))
    .join("\n");

function reachedInJavascript(text) {
  const reached = new Set();
  const run = new Function("require", "app", "flip", "reach", numbered(text, "fs.readFileSync"));
  for (let bits of RUNS) {
    const flip = () => {
      bits /= 2;
      return Math.floor(bits) % 2 === 1;
    };
    const get = (_, handler) => handler({ query: { name: INPUT } });
    try {
      run(
        () => ({}),
        { get },
        flip,
        (line, value) => value.includes(INPUT) && reached.add(line),
      );
    } catch (error) {
      if (error.message !== "stop") throw error;
    }
  }
  return [...reached];
}

const PYTHON_RUNNER = `
import json, sys, types
sys.modules["flask"] = types.SimpleNamespace(request=types.SimpleNamespace(args={"name": "${INPUT}"}))
def reached_in(text):
    reached, state = set(), [0]
    def flip():
        state[0] //= 2
        return state[0] % 2 == 1
    names = {"flip": flip, "reach": lambda line, value: "${INPUT}" in value and reached.add(line)}
    exec(text, names)
    for state[0] in ${JSON.stringify(RUNS)}:
        try: names["handle"]()
        except ValueError: pass
    return list(reached)
print(json.dumps([reached_in(text) for text in json.load(sys.stdin)]))
`;

function reachedInPython(texts) {
  const input = JSON.stringify(texts.map((text) => numbered(text, "os.remove")));
  return JSON.parse(execute(["python3", "-W", "ignore", "-c", PYTHON_RUNNER], { input }).stdout);
}

test.each([
  ["a.js", inJavascript, (texts) => texts.map(reachedInJavascript), "readFileSync"],
  ["a.py", inPython, reachedInPython, "os.remove"],
])(
  "in generated programs (%s), every sink that input really reaches is found",
  async (file, write, run, sink) => {
    const texts = programs.map(write);
    const reached = run(texts);
    const counts = { reached: 0, quiet: 0, others: 0 };
    const missed = [];
    for (const [at, text] of texts.entries()) {
      const { findings, unchecked } = await scan(file, text);
      const found = new Set(findings.map(({ line }) => line));
      const lines = reached[at].filter((line) => !found.has(line));
      if (lines.length + unchecked.length > 0)
        missed.push(`line ${lines} ${JSON.stringify(unchecked)} of\n${text}`);
      const sinks = text.split(`${sink}(`).length - 1;
      counts.reached += reached[at].length;
      counts.others += sinks - reached[at].length;
      counts.quiet += sinks - found.size;
    }
    expect(
      missed
        .toSorted((a, b) => a.length - b.length)
        .slice(0, 1)
        .join(),
    ).toBe("");
    // Neither side of the comparison is empty: input reaches many sinks, and most others stay quiet.
    expect(counts.reached).toBeGreaterThan(texts.length / 2);
    expect(counts.quiet).toBeGreaterThan(counts.others * 0.6);
  },
);
