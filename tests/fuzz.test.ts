import { expect, test } from "bun:test";
import fc from "fast-check";
import { eventOf } from "../src/clients/claude-code/protocol.ts";
import { parseInput } from "../src/hook/input.ts";
import { scriptOf } from "../src/languages/scripts.ts";
import { Failure } from "../src/model/failure.ts";
import { Failures } from "../src/report/failures.ts";
import { status } from "../src/system/git/status.ts";
import { scan } from "./support/cases.ts";
import { Project } from "./support/project.ts";

const RUNS = { seed: 1, numRuns: 300 };
const soup = (pieces) =>
  fc
    .array(
      fc.oneof(
        { weight: 6, arbitrary: fc.constantFrom(...pieces) },
        fc.string({ unit: "grapheme", maxLength: 3 }),
      ),
      {
        maxLength: 30,
        size: "max",
      },
    )
    .map((all) => all.join(""));

test("hook input is an event, is passed over, or is refused with a cause", () => {
  const any = fc.jsonValue({ maxDepth: 2 });
  const event = fc.record(
    {
      hook_event_name: fc.constantFrom("Stop", "PreToolUse", "__proto__", "toString"),
      session_id: any,
      cwd: fc.oneof(any, fc.constant("/")),
      tool_input: any,
      background_tasks: any,
    },
    { requiredKeys: ["hook_event_name"] },
  );
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.json(), event.map(JSON.stringify)), (input) => {
      try {
        expect(["undefined", "string"]).toContain(typeof eventOf(parseInput(input))?.cwd);
      } catch (error) {
        expect(error).toBeInstanceOf(Failure);
      }
    }),
    RUNS,
  );
});

test("no comment makes a finding vanish, and only one with a reason waives it", () =>
  fc.assert(
    fc.asyncProperty(
      soup([
        "verify-ignore",
        "(",
        ")",
        ":",
        " ",
        "dynamic-code-exec",
        ",",
        "*/",
        "-->",
        "//",
        "why",
      ]),
      async (comment) => {
        const [finding] = (await scan("a.js", `eval(x); // ${comment}`)).findings;
        expect(finding.rule).toBe("dynamic-code-exec");
        if (finding.waiver !== undefined)
          expect(comment).toMatch(/verify-ignore.*:.*[\p{L}\p{N}]/u);
      },
    ),
    RUNS,
  ));

const MARKUP = [
  "<script>",
  "</script>",
  "<template>",
  "<p ",
  ">",
  "</p>",
  "/>",
  'v-html="',
  'v-for="a in ',
  '"',
  "{@html ",
  "{#each a as b",
  "{#await ",
  "{/each}",
  "{",
  "}",
  "set:html={",
  "---\n",
  "<!--",
  "-->",
  "`",
  "x",
  "\n",
  "$: y =",
  "a.map(b",
];

test.each(["vue", "svelte", "astro", "html"])(
  "any %s splits into a script whose offsets lie in the file, and scans without a fault of its own",
  (extension) =>
    fc.assert(
      fc.asyncProperty(soup(MARKUP), async (text) => {
        const script = await scriptOf(`a.${extension}`, text);
        const offsets = Array.from({ length: script.text.length }, (_, at) => script.toFile(at));
        expect(offsets.filter((offset) => !(offset >= 0 && offset <= text.length))).toEqual([]);
        expect(
          (await scan(`a.${extension}`, text)).unchecked.filter(({ cause }) =>
            cause.includes("failed"),
          ),
        ).toEqual([]);
      }),
      RUNS,
    ),
);

test("git's listing gives back any file name", () => {
  const name = soup([" ", "\n", "\t", '"', "\\", "-", "#", "? ", "1 .M ", "é", "*"]).map(
    (text) => `${text.replace(/[/\0]/g, "").slice(0, 40).toWellFormed()}_`,
  );
  fc.assert(
    fc.property(fc.uniqueArray(name, { minLength: 1 }), fc.boolean(), (names, isStaged) => {
      const project = Project.create(null).write(Object.fromEntries(names.map((one) => [one, ""])));
      if (isStaged) project.git("add", "-A");
      expect(status(project.root).dirty.sort()).toEqual(names.sort());
    }),
    { seed: 1, numRuns: 25 },
  );
});

test("any runner output gives a bounded excerpt", () => {
  const line = soup([
    " FAIL  ",
    "  ● ",
    "(fail) ",
    "not ok 1 - ",
    "___ ",
    " ___",
    "--- FAIL: ",
    "a.ts(1,2): error TS1: ",
    " > ",
    "error",
    "x".repeat(500),
  ]);
  fc.assert(
    fc.property(fc.array(line, { maxLength: 80, size: "max" }), (lines) => {
      const failures = new Failures();
      for (const one of lines) failures.read(one);
      expect([failures.excerpt.length <= 3010, failures.named.length <= lines.length]).toEqual([
        true,
        true,
      ]);
    }),
    { ...RUNS, numRuns: 100 },
  );
});
