import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { ALL_GATES } from "../src/gates/index.ts";
import { SITE_FORMS } from "../src/gates/security/rule.ts";
import { digest } from "../src/system/digest.ts";
import { documents } from "./documents.ts";
import { AXE_FILE, packed, WASM_FILES } from "./embedded-wasm.ts";
import {
  filesLike,
  type Rule,
  readFlowData,
  readPythonPackages,
  readRules,
  readSecretFormats,
} from "./rule-files.ts";

export const version = (): string => JSON.parse(text("package.json")).version;
const text = (path: string): string => readFileSync(path, "utf8");

function writeModule(file: string, name: string, type: string, value: unknown): void {
  mkdirSync("generated", { recursive: true });
  writeFileSync(
    `generated/${file}.ts`,
    `export const ${name}: ${type} = ${JSON.stringify(value)};\n`,
  );
}

/** A table with a row for each language, of which a run builds only those that it reads. */
function writeTable(file: string, name: string, type: string, rows: object): void {
  const getters = Object.entries(rows).map(
    ([key, row]) =>
      `  get ${key}() { return made.${key} ??= JSON.parse(${JSON.stringify(JSON.stringify(row))}); },\n`,
  );
  writeFileSync(
    `generated/${file}.ts`,
    `const made: Partial<${type}> = {};\nexport const ${name} = {\n${getters.join("")}} as ${type};\n`,
  );
}

/** Only a pattern that is written out is compiled with the binary. Each is made when it is used. */
function writeSinkNeeds(rules: Pick<Rule, "sinks">[]): void {
  const sinks = rules.flatMap((rule) => Object.values(rule.sinks).flat());
  const rows = [...new Set(sinks.flatMap(({ needs }) => needs ?? []))].map(
    (needs) => `  ${JSON.stringify(needs)}: () => ${new RegExp(needs, "i")},\n`,
  );
  writeFileSync(
    "generated/sink-needs.ts",
    `export const sinkNeeds: Record<string, () => RegExp> = {\n${rows.join("")}};\n`,
  );
}

/** The files of each preset, by their path in its folder. */
function presetFiles(): Record<string, Record<string, string>> {
  const presets: Record<string, Record<string, string>> = {};
  for (const path of filesLike("skills/presets/*/**")) {
    const [, , name = "", ...rest] = path.split("/");
    presets[name] = { ...presets[name], [rest.join("/")]: text(path) };
  }
  return presets;
}

function sinkWords(rules: Pick<Rule, "sinks">[]): Record<string, Record<string, unknown[]>> {
  const index: Record<string, Record<string, unknown[]>> = { js: {}, py: {}, go: {}, java: {} };
  for (const [at, { sinks }] of rules.entries()) {
    for (const [family, byWord] of Object.entries(index)) {
      const entries = (sinks[family] ?? []).flatMap((sink, sinkAt) =>
        SITE_FORMS.flatMap((form) =>
          (sink[form] ?? []).map((pattern) => [at, sinkAt, form, pattern] as const),
        ),
      );
      for (const entry of entries) {
        const word = /[\w$]+(?=[^\w$]*$)/.exec(entry[3])?.[0] ?? "";
        byWord[word] = [...(byWord[word] ?? []), entry];
      }
    }
  }
  return index;
}

/**
 * Turns rules, skills and templates into modules under generated/, so that no YAML of notyet's own
 * is parsed at run time.
 */
export function generate(): void {
  const rules = readRules();
  const manuals = rules.map(
    ({ danger, blocks, forModelOutputOf, sinks, match, message, ...manual }) => manual,
  );
  const security = rules
    .filter(({ gate }) => gate === "security")
    .map(({ id, danger, blocks, forModelOutputOf, sinks }) => ({
      id,
      danger,
      blocks,
      forModelOutputOf,
      sinks,
    }));
  const formats = readSecretFormats().map(({ sample, ...format }) => format);
  const made = documents();
  const templates = {
    launcher: text("src/install/templates/notyet.sh"),
    config: text("src/install/templates/notyet.yaml"),
    configSchema: made["docs/notyet.schema.json"],
    skill: made["skills/notyet/SKILL.md"],
    runSkill: text("skills/run-app/SKILL.md"),
    verifierSkill: text("skills/verifier-notyet/SKILL.md"),
    reviewSkill: text("skills/notyet-review/SKILL.md"),
    goalSkill: text("skills/notyet-goal/SKILL.md"),
  };

  for (const [name, path] of Object.entries(WASM_FILES))
    writeModule(`wasm-${name}`, "packed", "string", packed(path));
  writeModule("axe", "packed", "string", packed(AXE_FILE));
  writeModule(
    "python-packages",
    "pythonPackages",
    "{ standard: string; providedBy: Record<string, string[]> }",
    readPythonPackages(),
  );
  writeModule("presets", "presets", "Record<string, Record<string, string>>", presetFiles());
  const wordings = Object.fromEntries(ALL_GATES.map(({ name, wording }) => [name, wording]));
  writeModule("wordings", "wordings", 'Record<string, "names-subject" | "gives-reason">', wordings);
  writeModule(
    "opencode-plugin",
    "opencodePlugin",
    "string",
    text("src/clients/opencode/plugin.js.txt"),
  );
  writeModule("version", "VERSION", "string", version());
  writeModule("manuals", "manuals", 'import("../src/model/rule.ts").RuleManual[]', manuals);
  writeModule(
    "security-rules",
    "securityRules",
    'import("../src/gates/security/rule.ts").SecurityRule[]',
    security,
  );
  const review = rules
    .filter(({ gate }) => gate === "review")
    .map(({ id, effort, message = "", match }) => ({ id, effort, message, match }));
  writeModule(
    "review-rules",
    "reviewRules",
    'import("../src/gates/review/rule.ts").ReviewRule[]',
    review,
  );
  writeTable(
    "sink-words",
    "sinkWords",
    'import("../src/gates/security/prefilter.ts").SinkWords',
    sinkWords(security),
  );
  writeSinkNeeds(security);
  writeModule(
    "build-id",
    "BUILD_ID",
    "string",
    digest(["package.json", ...filesLike("{src,rules,wasm}/**")].map(text).join("\0")),
  );
  writeTable("flow-data", "flowData", 'import("../src/flow/index.ts").AllFlowData', readFlowData());
  writeModule(
    "secret-formats",
    "secretFormats",
    "{ label: string; hint: string; pattern: string; publicNear?: string }[]",
    formats,
  );
  writeModule(
    "templates",
    "templates",
    `Record<${Object.keys(templates)
      .map((key) => `"${key}"`)
      .join(" | ")}, string>`,
    templates,
  );
}
