import { expect, test } from "bun:test";
import fc from "fast-check";
import { setUp } from "../src/clients/claude-code/set-up.ts";
import { readPolicy } from "../src/config/policy.ts";
import { decide, NO_ATTEMPTS } from "../src/hook/session/attempts.ts";
import { withLines, withoutLines } from "../src/install/managed-text.ts";
import { runStaticGates } from "../src/pipeline/static-gates.ts";
import { plain } from "../src/report/plain.ts";
import { anthropicKey } from "./support/fake-keys.ts";

fc.configureGlobal({ seed: 1, numRuns: 100 });

const STATEMENTS = ["eval(code);", "el.innerHTML = html;", "new Function(body);", "log(code);"];
const tree = fc.array(
  fc.record({ file: fc.constantFrom("a.js", "b.ts", "c.tsx"), kind: fc.nat(3), indent: fc.nat(4) }),
  {
    maxLength: 8,
  },
);

function contentOf(lines, path) {
  const own = lines.filter(({ file }) => file === path);
  return {
    kind: "text",
    text: own.map(({ kind, indent }) => `${" ".repeat(indent)}${STATEMENTS[kind]}\n`).join(""),
  };
}

test("the new findings are exactly the copies of a fault beyond those that the baseline had, wherever they moved", async () => {
  await fc.assert(
    fc.asyncProperty(tree, tree, async (before, after) => {
      const change = {
        paths: ["a.js", "b.ts", "c.tsx"],
        read: (path) => contentOf(after, path),
        references: [(paths) => new Map(paths.map((path) => [path, contentOf(before, path)]))],
        gateFileEdits: [],
        leftOpen: [],
      };
      const copies = (lines, wanted) => lines.filter(({ kind }) => kind === wanted).length;
      const added = [0, 1, 2].reduce(
        (sum, kind) => sum + Math.max(0, copies(after, kind) - copies(before, kind)),
        0,
      );
      expect((await runStaticGates(change, readPolicy({}))).findings).toHaveLength(added);
    }),
  );
});

test("no agent is held past maxBlocks, and one that keeps making progress is held until then", () => {
  const limits = fc.record({
    attempts: fc.integer({ min: 1, max: 5 }),
    maxBlocks: fc.integer({ min: 1, max: 20 }),
  });
  const blocksFor = (openAt, config) => {
    let decision = { ending: "blocked", attempts: NO_ATTEMPTS };
    for (let stop = 0; decision.ending === "blocked" && stop < 50; stop++)
      decision = decide(
        decision.attempts,
        { open: openAt(stop), digest: String(stop), lastMessage: "Done." },
        config,
      );
    return decision.attempts.blocks;
  };
  fc.assert(
    fc.property(limits, fc.func(fc.integer({ min: 1, max: 9 })), (config, openAt) => {
      expect(blocksFor(openAt, config)).toBeLessThanOrEqual(config.maxBlocks);
      expect(blocksFor((stop) => 99 - stop, config)).toBe(config.maxBlocks);
      expect(blocksFor(() => 1, config)).toBe(Math.min(config.attempts, config.maxBlocks));
    }),
  );
});

test("registering the hooks is idempotent, and taking them out gives back the user's settings", () => {
  const group = fc.record({
    hooks: fc.array(fc.record({ type: fc.constant("command"), command: fc.string() }), {
      minLength: 1,
    }),
  });
  const hooks = fc.dictionary(
    fc.constantFrom("Stop", "PreToolUse", "Notification"),
    fc.array(group, { minLength: 1 }),
    {
      minKeys: 1,
    },
  );
  const settings = fc.record({ hooks, other: fc.jsonValue({ maxDepth: 2 }) }, { requiredKeys: [] });
  fc.assert(
    fc.property(settings, fc.constantFrom(0, 2, "\t"), (value, indent) => {
      const before = JSON.stringify(value, null, indent);
      const registered = (text) =>
        setUp.register("settings.json", text, [".claude/hooks/notyet.sh"], false);
      expect(registered(registered(before))).toBe(registered(before));
      // Settings that are left empty are removed.
      expect(JSON.parse(setUp.unregister("settings.json", registered(before)) ?? "{}")).toEqual(
        JSON.parse(before),
      );
    }),
  );
});

test("lines added to an ignore file come out again without a trace", () => {
  fc.assert(
    fc.property(fc.array(fc.string()), fc.constantFrom("\n", "\r\n"), (lines, eol) => {
      const text = lines.map((line) => line + eol).join("");
      expect(withoutLines(withLines(text, ["/notyet-own"]), ["/notyet-own"])).toBe(text);
    }),
  );
});

test("text from a repository comes out with no control character and no key", () => {
  const text = fc.string({ unit: "binary" });
  fc.assert(
    fc.property(text, text, fc.nat(), (before, after, seed) => {
      const shown = plain(`${before} ${anthropicKey(seed)} ${after}`);
      expect(shown).not.toMatch(/\p{Cc}/u);
      expect(shown).not.toContain(anthropicKey(seed).slice(-20));
    }),
  );
});
