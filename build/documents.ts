import { readFileSync } from "node:fs";
import { toJsonSchema } from "@valibot/to-json-schema";
import { ConfigSchema } from "../src/config/schema.ts";
import { type Rule, readRules, readSecretFormats } from "./rule-files.ts";

export function configSchema(): string {
  return `${JSON.stringify({ title: "notyet config", ...toJsonSchema(ConfigSchema, { typeMode: "input", errorMode: "ignore" }) }, null, 2)}\n`;
}

function section(rule: Rule): string {
  const fenced = (file: string, code: string): string =>
    `\`\`\`${file.split(".").at(-1)}\n${code.trimEnd()}\n\`\`\``;
  return [
    `## ${rule.id}`,
    `${rule.title}. ${rule.why}`,
    `- **Reports:** ${rule.reports}\n- **Leaves alone:** ${rule.leaves}\n- **Fix:** ${rule.fix}`,
    ...rule.examples.flatMap(({ file, bad, good }) => [
      `Faulty \`${file}\`:`,
      fenced(file, bad),
      "Fixed:",
      fenced(file, good),
    ]),
  ].join("\n\n");
}

function ruleReference(rules: Rule[]): string {
  const rows = rules.map(
    ({ id, gate, severity, cwe, title, focus, effort }) =>
      `| [\`${id}\`](#${id}) | ${focus ? `review: ${focus}, ${effort}` : gate} | ${severity} | ${cwe ?? ""} | ${title} |`,
  );
  const formats = readSecretFormats().map(({ label }) => label);
  return `${[
    "# Rules",
    "<!-- Generated from rules/ by `npm run docs`. -->",
    "This page lists every built-in rule, with what it reports, what it leaves alone and how to fix it. A finding names its rule, and `notyet explain` prints the same entry. A rule's gate is the group of checks that it belongs to. Its [severity](loop.md#severities) says whether it holds the agent, and the config can change that:",
    '```yaml\nrules: { missing-owner-check: block, mutant-survived: "off" }\n```',
    "In test files and fixtures, `hardcoded-secret` is the only security rule that runs. [How values are followed](security.md) defines the words constant, cleaned, dynamic and untrusted.",
    ["| rule | gate | severity | CWE | about |", "|---|---|---|---|---|", ...rows].join("\n"),
    ...rules.map(section),
    "## Key formats",
    `\`hardcoded-secret\` knows these ${formats.length} formats: ${formats.join(", ")}.`,
  ].join("\n\n")}\n`;
}

function skill(rules: Rule[]): string {
  const head = readFileSync("skills/notyet/SKILL.md", "utf8").split(ADVICE_HEADING)[0];
  return `${head}${ADVICE_HEADING}\n\n${rules
    .filter(({ gate }) => gate !== "review")
    .map(({ id, fix }) => `- \`${id}\`: ${fix}`)
    .join("\n")}\n`;
}

/** What follows this heading in the skill is generated. */
const ADVICE_HEADING = "## The fix for each rule";

/** The committed files that are made from the rules and the config's schema, by path. */
export function documents() {
  const rules = readRules();
  return {
    "docs/rules.md": ruleReference(rules),
    "docs/notyet.schema.json": configSchema(),
    "skills/notyet/SKILL.md": skill(rules),
  };
}
