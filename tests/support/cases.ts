import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readRules } from "../../build/rule-files.ts";
import { readPolicy } from "../../src/config/policy.ts";
import { merged } from "../../src/gates/findings.ts";
import { scanRows } from "../../src/gates/security/rows/scan.ts";
import { scanFile } from "../../src/gates/security/scan-file.ts";
import { withFakeKeys } from "./fake-keys.ts";
import { CHECKOUT } from "./scratch.ts";

/** guard-removed compares two versions, so its cases are in guards.test.ts. */
export const rulesWithCases = () =>
  readRules().filter(({ gate, id }) => gate === "security" && id !== "guard-removed");

/**
 * tests/cases/RULE.cases holds that rule's cases. Each begins with "=== flag | file name | why" or
 * "=== leave | ...", and goes on with the file's text. "flag 2" expects two findings, and "flag
 * other-rule" one of that rule. Lines before the first case are the config.
 */
export function readCases(rule) {
  const [config, ...blocks] = readFileSync(
    join(CHECKOUT, `tests/cases/${rule}.cases`),
    "utf8",
  ).split(/^=== /m);
  return blocks.map((block) => {
    const [header, ...lines] = block.split("\n");
    const [label, file, why] = header.split(" | ");
    const [verb, detail = "1"] = label.split(" ");
    const expected =
      verb === "leave" ? [] : /^\d+$/.test(detail) ? Array(Number(detail)).fill(rule) : [detail];
    return { rule, file, why, config, expected, text: withFakeKeys(lines.join("\n"), why) };
  });
}

export function scan(file, text, config = "") {
  return scanFile(file, { kind: "text", text }, readPolicy({ ".claude/notyet.yaml": config }));
}

/** The rules that fire on a file, and the reasons for which it could not be checked. */
export async function verdictOn(file, text, config) {
  const read = (path) => (path === file ? { kind: "text", text } : { kind: "absent" });
  const { findings, unchecked } = merged([
    await scan(file, text, config),
    await scanRows({ paths: [file], read, isPartial: false }, Infinity),
  ]);
  return [...findings.map(({ rule }) => rule), ...unchecked.map(({ cause }) => cause)];
}

/**
 * A case of tests/cases/NAME.changes is "=== name | rule | why" or "=== name | clean rule | why",
 * then "--- before path", "--- path" and "--- deleted path".
 */
export function readChanges(file) {
  const blocks = readFileSync(join(CHECKOUT, `tests/cases/${file}.changes`), "utf8").split(
    /^=== /m,
  );
  return blocks.slice(1).map((block) => {
    const [header, ...files] = block.split(/^--- /m);
    const [name, label, why] = header.trim().split(" | ");
    const sides = { before: new Map(), after: new Map(), deleted: new Map() };
    for (const file of files) {
      const [, side = "after", path, text] = /^(?:(before|deleted) )?(.*)\n([\s\S]*)$/.exec(file);
      sides[side].set(path, text);
    }
    return [`${name}: ${why}`, sides, label.startsWith("clean") ? [] : [label]];
  });
}
