// The changed lines of a Vitest project under `notyet mutate` and under Stryker.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { commit, HEADING, MACHINE, medians, NOTYET, row, run, scratchRepo } from "./support.ts";

const PACKAGES = {
  vitest: "4.1.12",
  "@stryker-mutator/core": "9.6.1",
  "@stryker-mutator/vitest-runner": "9.6.1",
};
const OLD = "export const VAT = 0.2;\n";
const CHANGED = `export function shipping(weight, isMember) {
  if (weight > 20) return 30;
  if (isMember && weight < 5) return 0;
  return 4 + weight * 2;
}
`;
const TEST = `import { expect, test } from "vitest";
import { shipping } from "./price.js";
test("heavy", () => expect(shipping(25, false)).toBe(30));
test("light", () => expect(shipping(3, false)).toBe(10));
test("member", () => expect(shipping(3, true)).toBe(0));
`;
const STRYKER = {
  testRunner: "vitest",
  mutate: ["src/price.js:2-6"],
  reporters: ["json"],
  plugins: ["@stryker-mutator/vitest-runner"],
};

const repo = scratchRepo();
const others = Array.from({ length: 20 }, (_, at) => [
  [`src/part${at}.js`, `export const part = () => ${at};\n`],
  [
    `src/part${at}.test.js`,
    `import { expect, test } from "vitest";\nimport { part } from "./part${at}.js";\ntest("part", () => expect(part()).toBe(${at}));\n`,
  ],
]).flat();
const files: Record<string, string> = {
  ...Object.fromEntries(others),
  ".gitignore": "node_modules\nreports\n.stryker-tmp\n",
  ".claude/notyet.yaml": "commands: { test: npm test }\n",
  "package.json": JSON.stringify({
    type: "module",
    scripts: { test: "vitest run" },
    devDependencies: PACKAGES,
  }),
  "stryker.config.json": JSON.stringify(STRYKER),
  "src/price.js": OLD,
};
for (const [name, text] of Object.entries(files)) {
  mkdirSync(dirname(join(repo, name)), { recursive: true });
  writeFileSync(join(repo, name), text);
}
run(["npm", "install", "--legacy-peer-deps"], repo);
commit(repo);
writeFileSync(join(repo, "src/price.js"), OLD + CHANGED);
writeFileSync(join(repo, "src/price.test.js"), TEST);

let ourReport = "";
const [ours = 0, theirs = 0] = medians(
  Number(process.argv[2] ?? 5),
  () => {
    rmSync(join(repo, ".git/notyet/runs"), { recursive: true, force: true });
    const { ms, stdout } = run([NOTYET, "mutate", "--format", "json"], repo);
    ourReport = stdout;
    return ms;
  },
  () => run(["node_modules/.bin/stryker", "run"], repo).ms,
);

interface StrykerMutant {
  status: string;
  replacement: string;
  location: { start: { line: number } };
}
const { findings }: { findings: { line: number; message: string }[] } = JSON.parse(ourReport);
const mutants: StrykerMutant[] = JSON.parse(
  readFileSync(join(repo, "reports/mutation/mutation.json"), "utf8"),
).files["src/price.js"].mutants;
const survivors = mutants.filter(({ status }) => status === "Survived");
const missed = survivors.filter(
  ({ replacement, location }) =>
    !findings.some(
      ({ line, message }) =>
        line === location.start.line && message.includes(`becomes \`${replacement}\``),
    ),
);
console.log(`${MACHINE}\n\n${HEADING}`);
row("`mutate` on five changed lines, beside Stryker", ours, theirs, 0.33);
console.log(
  `\nSurvivors: ${findings.length} here, ${survivors.length} of Stryker's, of which ${missed.length} are missed.`,
);
if (missed.length > 0) process.exitCode = 1;
