/**
 * Scores the built binary on a checkout of an OWASP Benchmark: `bun bench/owasp.ts FOLDER`.
 * `--wrong` also lists the cases that it gets wrong.
 */
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, parse, resolve } from "node:path";
import { parseArgs } from "node:util";

/** The suite's categories that a rule is about, with the rules that count as catching one. */
const RULES = {
  cmdi: ["shell-injection"],
  codeinj: ["dynamic-code-exec"],
  crypto: ["weak-crypto"],
  deserialization: ["unsafe-deserialization"],
  pathtraver: ["path-traversal"],
  redirect: ["open-redirect"],
  sqli: ["sql-injection"],
  xss: ["unsafe-html-sink"],
  ldapi: ["ldap-injection"],
  xpathi: ["xpath-injection"],
  xxe: ["xxe"],
};

const { values, positionals } = parseArgs({
  options: { wrong: { type: "boolean" }, program: { type: "string", default: "dist/notyet" } },
  allowPositionals: true,
});
const [folder] = positionals;
const answers = folder && readdirSync(folder).find((name) => /^expectedresults.*\.csv$/.test(name));
if (!answers) throw new Error("name a checkout that holds the suite's expectedresults file");

const flags = ["check", "--all", "--quick", "--gate", "security", "--format", "json"];
const run = spawnSync(resolve(values.program), flags, { cwd: folder, maxBuffer: 2 ** 28 });
const { findings, unchecked } = JSON.parse(run.stdout.toString());
const fired = new Set(
  findings.flatMap(({ rule, file, trace = [] }) =>
    [file, ...trace.map((step) => step.file)].map((path) => `${parse(path).name} ${rule}`),
  ),
);

const cases = readFileSync(join(folder, answers), "utf8")
  .split(/\r?\n/)
  .map((line) => line.split(","))
  .filter(([, category]) => Object.hasOwn(RULES, category))
  .map(([name, category, label]) => ({
    name,
    category,
    isFault: label === "true",
    isFlagged: RULES[category].some((rule) => fired.has(`${name} ${rule}`)),
  }));

function share(some, isFault) {
  const all = some.filter((one) => one.isFault === isFault);
  const flagged = all.filter((one) => one.isFlagged).length;
  return `${flagged} of ${all.length} (${((100 * flagged) / all.length).toFixed(1)}%)`;
}

const groups = { ...Object.groupBy(cases, ({ category }) => category), all: cases };
console.table(
  Object.entries(groups).map(([category, some]) => ({
    category,
    caught: share(some, true),
    "false alarms": share(some, false),
  })),
);
console.log(`${unchecked.length} not checked`);
for (const { name, category, isFault, isFlagged } of values.wrong ? cases : [])
  if (isFault !== isFlagged) console.log(isFault ? "missed" : "false alarm", category, name);
