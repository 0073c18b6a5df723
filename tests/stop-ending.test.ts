import { expect, test } from "bun:test";
import fc from "fast-check";
import { NO_ATTEMPTS } from "../src/hook/session/attempts.ts";
import { endingOf } from "../src/hook/stop/ending.ts";

const LIMITS = { attempts: 3, maxBlocks: 8 };
const FRESH = { turnIsOpen: true, attempts: NO_ATTEMPTS, disclosed: [], faultyFiles: [] };

const finding = (code, fields = {}) => ({
  gate: "security",
  rule: "rule",
  severity: "block",
  file: `${code}.js`,
  identity: { code, parts: [] },
  ...fields,
});
const FAULT = finding("a");
const DISCLOSURE = finding("d", { gate: "integrity", severity: "disclose" });

const stop = (findings, fields = {}) => ({
  findings,
  digest: "same",
  lastMessage: "Done.",
  isPlanning: false,
  ...fields,
});

/** The endings of a turn's stops, up to the one that closes it. */
function play(stops, limits = LIMITS) {
  const endings = [];
  for (const one of stops) {
    endings.push(endingOf(endings.at(-1)?.next ?? FRESH, one, limits));
    if (!endings.at(-1).next.turnIsOpen) break;
  }
  return endings;
}
const kinds = (...stops) => play(stops).map(({ kind }) => kind);

test("a warning passes, and a pass forgets the attempts", () => {
  const [, passed] = play([stop([FAULT]), stop([finding("w", { severity: "warn" })])]);
  expect(passed).toEqual({ kind: "passed", next: { ...FRESH, turnIsOpen: false } });
});

test("a disclosure blocks once", () => {
  expect(kinds(stop([DISCLOSURE]), stop([DISCLOSURE]))).toEqual(["blocked", "passed"]);
});

test("a disclosure alone is never handed over", () => {
  const endings = play([stop([FAULT]), stop([DISCLOSURE])], { attempts: 3, maxBlocks: 1 });
  expect(endings.map(({ kind }) => kind)).toEqual(["blocked", "passed"]);
});

test("a plan is not held, and uses up no attempt and no disclosure", () => {
  const holding = [FAULT, DISCLOSURE];
  expect(play([stop(holding, { isPlanning: true })])).toEqual([
    { kind: "postponed", next: FRESH, holding },
  ]);
});

test("a question pauses only after a block, and with the files unchanged", () => {
  const asks = (digest) => stop([FAULT], { lastMessage: "Keep it?", digest });
  expect(kinds(asks("1"), asks("2"), asks("2"))).toEqual(["blocked", "blocked", "paused"]);
});

test("stops without progress are handed over", () => {
  expect(play(Array(9).fill(stop([FAULT]))).at(-1)).toMatchObject({
    kind: "handed-over",
    cause: "Handed over to you after 3 blocks: 3 in a row brought no progress.",
  });
});

test("fewer failures or a later stage are progress", () => {
  const failing = (gate, weight) => stop([finding("c", { gate, weight })]);
  const stops = [
    stop([FAULT]),
    failing("commands", 5),
    failing("commands", 4),
    failing("runtime", 9),
  ];
  expect(play(stops).map(({ next }) => next.attempts.stalls)).toEqual([0, 0, 0, 0]);
});

test("a block remembers the files with a security fault other than a secret", () => {
  const others = [finding("s", { secret: {} }), finding("c", { gate: "commands" })];
  expect(play([stop([FAULT, FAULT, ...others])])[0].next.faultyFiles).toEqual(["a.js"]);
});

test("in any turn no fault passes, the blocks are capped, and the input is left alone", () => {
  const anyFinding = fc
    .record({
      code: fc.constantFrom("a", "b", "c"),
      gate: fc.constantFrom("security", "integrity", "commands", "runtime"),
      severity: fc.constantFrom("block", "block", "disclose", "warn"),
      weight: fc.nat(4),
    })
    .map(({ code, ...fields }) => finding(code, fields));
  const anyStop = fc.record({
    findings: fc.array(anyFinding, { maxLength: 5 }),
    digest: fc.constantFrom("1", "2"),
    lastMessage: fc.constantFrom("Done.", "Done.", "Keep it?"),
    isPlanning: fc.constantFrom(false, false, false, true),
  });
  const anyLimits = fc.record({
    attempts: fc.integer({ min: 1, max: 4 }),
    maxBlocks: fc.integer({ min: 1, max: 6 }),
  });
  const turn = fc.array(anyStop, { minLength: 12, maxLength: 20 });
  const property = fc.property(turn, anyLimits, (stops, limits) => {
    const before = JSON.stringify([stops, FRESH]);
    const endings = play(stops, limits);
    const blocks = endings.filter(({ kind }) => kind === "blocked");
    expect(blocks.length).toBeLessThanOrEqual(limits.maxBlocks);
    for (const [at, { kind, next }] of endings.entries()) {
      const hasFault = stops[at].findings.some(({ severity }) => severity === "block");
      if (kind === "passed") expect(hasFault).toBe(false);
      if (kind === "paused" || kind === "handed-over")
        expect([hasFault, blocks.length > 0]).toEqual([true, true]);
      if (stops[at].isPlanning) expect(["passed", "postponed"]).toContain(kind);
      expect(next.turnIsOpen).toBe(kind === "blocked" || kind === "postponed");
    }
    expect(JSON.stringify([stops, FRESH])).toBe(before);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
