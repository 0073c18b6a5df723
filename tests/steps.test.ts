import { expect, test } from "bun:test";
import { timeSpent } from "../src/report/time-spent.ts";
import { containers, contains, stepsOf } from "../src/runners/steps.ts";

const stepsWith = (scripts, line) => stepsOf(line, ".", () => JSON.stringify({ scripts }));
const holds = (outer, inner, more = {}, manager = "npm") => {
  const scripts = { outer, inner, ...more };
  return contains(
    stepsWith(scripts, `${manager} run outer`),
    stepsWith(scripts, `${manager} run inner`),
  );
};

test.each([
  ["tsc && vite build", "tsc --project tsconfig.json --pretty --noEmit"],
  ["tsc -b && vite build", "tsc --noEmit"],
  ["vue-tsc --noEmit && vite build", "npx vue-tsc"],
  ["npm run inner && vitest run", "eslint . && prettier --check ."],
  ["run-s inner", "eslint src"],
  ["yarn inner && jest", "eslint src || echo failed"],
])("`%s` does the work of `%s`", (outer, inner) => expect(holds(outer, inner)).toBe(true));

test.each([
  ["tsc; vite build", "tsc"],
  ["tsc || true", "tsc"],
  ["tsc | tee log", "tsc"],
  ["tsc & vite build", "tsc"],
  ["cd lib && tsc", "tsc"],
  ["exit 0 && tsc", "tsc"],
  ["tsc -p tsconfig.build.json", "tsc --noEmit"],
  ["tsc --noCheck", "tsc"],
  ["tsc", "tsc -b"],
  ["tsc", "tsc && tsc -p tests"],
  ["eslint src", "eslint src tests"],
  ["npm run inner -- --quiet", "eslint src"],
  ["eslint 'src/**'", "eslint src/**"],
])("`%s` does not do the work of `%s`", (outer, inner) => expect(holds(outer, inner)).toBe(false));

test("a `pre` script counts only under npm, which is sure to run it", () => {
  expect(holds("vite build", "tsc", { preouter: "tsc" })).toBe(true);
  expect(holds("vite build", "tsc", { preouter: "tsc" }, "yarn")).toBe(false);
  expect(holds("tsc", "tsc", { preinner: "node check.js" })).toBe(false);
});

test("scripts that call each other in a circle end", () => {
  expect(stepsWith({ a: "npm run b", b: "npm run a" }, "npm run a")).toHaveLength(1);
});

test("of any sets, each one left out is inside one that is kept", () => {
  let seed = 7;
  const random = (below) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
  for (let round = 0; round < 300; round++) {
    const items = Array.from({ length: 1 + random(6) }, () => ({ bits: random(16) }));
    const isInside = (inner, outer) => (inner.bits & outer.bits) === inner.bits;
    const found = containers(items, isInside);
    const kept = items.filter((item) => !found.has(item));
    for (const [inner, outer] of found)
      expect([kept.includes(outer), isInside(inner, outer)]).toEqual([true, true]);
    expect(kept.filter((one) => kept.some((to) => to !== one && isInside(one, to)))).toEqual([]);
  }
});

test("a slow stop names its longest parts, and a quick one says nothing", () => {
  const verdict = {
    gates: [
      { gate: "security", ms: 200 },
      { gate: "commands", ms: 41_000 },
      { gate: "runtime", ms: 12_400 },
    ],
    timings: [
      { gate: "commands", what: "`lint`", seconds: 9 },
      { gate: "commands", what: "`test`", seconds: 40.6 },
    ],
  };
  expect(timeSpent(verdict, 54)).toEqual([
    "This stop took 54 s: `test` 41 s, the runtime gate 12 s, `lint` 9 s.",
  ]);
  expect(timeSpent(verdict, 29)).toEqual([]);
});
