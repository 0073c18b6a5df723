import { afterEach, expect, test } from "bun:test";
import fc from "fast-check";
import { syntaxOf } from "../../src/languages/index.ts";
import { readCases, rulesWithCases, scan } from "../support/cases.ts";
import { FAULT, Project, SOUND } from "../support/project.ts";

const cases = rulesWithCases().flatMap(({ id }) => readCases(id));
const scripts = cases.filter(({ file }) => syntaxOf(file)?.family === "js");

afterEach(() => delete process.env.NOTYET_SHORTCUTS);

async function expectSameWithout(file, text, config) {
  process.env.NOTYET_SHORTCUTS = "off";
  const all = (await scan(file, text, config)).findings;
  delete process.env.NOTYET_SHORTCUTS;
  expect((await scan(file, text, config)).findings).toEqual(all);
}

test("the prefilter loses no finding of any case", async () => {
  for (const { file, text, config } of cases) await expectSameWithout(file, text, config);
});

const DISGUISES = [
  (text) => text,
  (text) => text.replace(/(?<=\w)\(/g, " /* here */ ("),
  (text) => text.replace(/(?<=[\w)])\.(?=[a-z]\w+\()/g, "\n  ."),
  (text) => `/**\n * Never call \`eval(x)\`.\n */\n${text}`,
  (text) => `${text}\nconst page = \`\n/**\n * \${eval(location.hash)}\n */\n\`;`,
  (text) => `${text}\n/**\n * a */ eval(location.hash); /*\n */`,
  (text) => `${text}\nconst { Function: Make } = globalThis; Make(location.hash);`,
];

test("nor of two cases joined and disguised", () =>
  fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...scripts),
      fc.constantFrom(...scripts),
      fc.constantFrom(...DISGUISES),
      (first, second, disguise) =>
        expectSameWithout(first.file, disguise(`${first.text}\n;${second.text}`), first.config),
    ),
    { seed: 1, numRuns: 400 },
  ));

test("the caches of scans and imports follow every edit", () => {
  const names = Array.from({ length: 110 }, (_, at) => `src/f${at}.ts`);
  const contents = [
    FAULT,
    SOUND,
    'import "./f0";\n',
    'export const a = 1;\n\nexport const b = () => import("./f1");\n',
    "const t = `${require('./f2')}\n\nconst inside`;\n",
  ];
  const configs = [
    "",
    "rules: { dynamic-code-exec: warn }\n",
    "security: { sanitizers: [JSON.parse] }\n",
  ].map((more) => `${more}architecture: { boundaries: [{ noCycles: "src/**" }] }`);
  const project = Project.create(Object.fromEntries(names.map((name) => [name, SOUND])));
  const reportWith = (env) =>
    JSON.parse(project.run(["check", "--all", "--format", "json"], { env }).stdout).findings;
  const edits = fc.dictionary(fc.constantFrom(...names.slice(0, 4)), fc.constantFrom(...contents), {
    minKeys: 2,
  });
  fc.assert(
    fc.property(edits, fc.constantFrom(...configs), (files, config) => {
      project.write({ ...files, ".claude/notyet.yaml": config });
      expect(reportWith({})).toEqual(reportWith({ NOTYET_SHORTCUTS: "off" }));
    }),
    { seed: 1, numRuns: 12 },
  );
});
