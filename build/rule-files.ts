import { readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import braces from "braces";
import * as v from "valibot";
import { readYaml } from "../src/config/yaml-file.ts";
import { DANGERS, KINDS, LIST_METHODS } from "../src/flow/ir/knowledge.ts";
import { RULE_GROUPS } from "../src/gates/index.ts";
import { SEVERITIES } from "../src/model/finding.ts";
import { EFFORTS, FOCUSES } from "../src/model/rule.ts";
import { WrittenFlow } from "./call-flows.ts";

const Patterns = v.pipe(
  v.array(v.string()),
  v.transform((patterns) => patterns.flatMap((pattern) => expandAlternatives(pattern))),
);

/** The library leaves a brace after `$` alone, as a shell would. */
function expandAlternatives(pattern: string): string[] {
  return braces(pattern.replaceAll("$", "§"), { expand: true }).map((one) =>
    one.replaceAll("§", "$"),
  );
}

const Sink = v.strictObject({
  call: v.optional(Patterns),
  assign: v.optional(Patterns),
  key: v.optional(Patterns),
  arg: v.optional(v.union([v.literal("all"), v.array(v.union([v.number(), v.string()]))])),
  option: v.optional(v.string()),
  pick: v.optional(v.string()),
  isFragment: v.optional(v.boolean()),
  onlyText: v.optional(v.boolean()),
  path: v.optional(v.array(v.string())),
  blocks: v.optional(v.picklist(KINDS)),
  danger: v.optional(v.picklist(DANGERS)),
  when: v.optional(v.string()),
  confirm: v.optional(v.string()),
  check: v.optional(v.string()),
  equals: v.optional(v.array(v.union([v.string(), v.number(), v.boolean()]))),
  label: v.optional(v.string()),
  message: v.optional(v.string()),
  needs: v.optional(v.string()),
});

const Prose = v.pipe(v.string(), v.trim(), v.nonEmpty());

const RuleFile = v.strictObject({
  id: v.string(),
  severity: v.picklist(SEVERITIES),
  cwe: v.optional(v.pipe(v.string(), v.regex(/^CWE-\d+$/))),
  title: Prose,
  why: Prose,
  reports: Prose,
  leaves: Prose,
  fix: Prose,
  examples: v.optional(
    v.array(v.strictObject({ file: v.string(), bad: v.string(), good: v.string() })),
    [],
  ),
  focus: v.optional(v.picklist(FOCUSES)),
  effort: v.optional(v.picklist(EFFORTS)),
  message: v.optional(v.string()),
  match: v.optional(
    v.record(v.picklist(["js", "py", "go", "java"]), v.record(v.string(), v.unknown())),
    {},
  ),
  danger: v.optional(v.picklist(DANGERS)),
  blocks: v.optional(v.picklist(KINDS)),
  forModelOutputOf: v.optional(v.string()),
  sinks: v.optional(v.record(v.string(), v.array(Sink)), {}),
});

const Groups = v.record(v.string(), Patterns);
const FlowFile = v.strictObject({
  roles: v.optional(Groups, {}),
  untrusted: Groups,
  ownAddress: Patterns,
  notUntrusted: Patterns,
  objects: Groups,
  model: Patterns,
  fetchers: Patterns,
  constants: Patterns,
  cleaners: Groups,
  cleanParts: Groups,
  checks: Groups,
  passes: Patterns,
  reopens: Groups,
});

const CallsFile = v.strictObject({
  flows: v.pipe(
    v.record(v.string(), v.array(WrittenFlow)),
    v.transform((all) =>
      Object.entries(all).map(([names, flows]) => ({ names: expandAlternatives(names), flows })),
    ),
  ),
  listMethods: v.record(v.string(), v.picklist(LIST_METHODS)),
  reorders: Patterns,
  lookUps: Patterns,
  stores: v.optional(Patterns, []),
  lookUpVerbs: v.pipe(
    v.string(),
    v.transform((words) => words.split(" ")),
  ),
  validated: Patterns,
  routePaths: Patterns,
  imports: Patterns,
  settings: Patterns,
  stashes: Patterns,
  tests: Groups,
});

const SecretFormats = v.array(
  v.strictObject({
    label: v.string(),
    hint: v.string(),
    pattern: v.string(),
    sample: v.string(),
    publicNear: v.optional(v.string()),
  }),
);

function read<S extends v.GenericSchema>(path: string, schema: S): v.InferOutput<S> {
  const [document] = readYaml(path, readFileSync(path, "utf8"));
  if (!document) throw new Error(`${path} is empty`);
  return document.parse(schema);
}

export const filesLike = (glob: string): string[] =>
  [...new Bun.Glob(glob).scanSync()].map((path) => path.replaceAll("\\", "/")).sort();

export function readRules() {
  return RULE_GROUPS.flatMap((gate) => filesLike(`rules/${gate}/*.yml`)).map((path) => {
    const rule = read(path, RuleFile);
    const gate = basename(dirname(path));
    if (rule.id !== basename(path, ".yml"))
      throw new Error(`${path} must be named after its id, ${rule.id}`);
    if (gate === "security" && !rule.cwe) throw new Error(`${path} names no CWE`);
    return { ...rule, gate };
  });
}

export type Rule = ReturnType<typeof readRules>[number];

export function readFlowData() {
  return Object.fromEntries(
    filesLike("rules/flow/*.yml").map((path) => [
      basename(path, ".yml"),
      { ...read(path, FlowFile), ...read(`rules/flow/calls/${basename(path)}`, CallsFile) },
    ]),
  );
}

export function readSecretFormats() {
  return read("rules/secret-formats.yml", SecretFormats);
}

export function readPythonPackages() {
  return read(
    "rules/python-packages.yml",
    v.strictObject({ standard: v.string(), providedBy: v.record(v.string(), v.array(v.string())) }),
  );
}
