import * as v from "valibot";
import type { Severity } from "../model/finding.ts";
import { isInside } from "../model/layout.ts";
import type { Grammar, Matcher } from "../syntax/scanner.ts";
import { Glob } from "./fields.ts";
import { globMatcher } from "./globs.ts";
import { readYaml, type YamlDocument } from "./yaml-file.ts";

/** The names by which ast-grep knows the languages that notyet embeds. */
const LANGUAGES: Record<string, Grammar> = {
  javascript: "javascript",
  js: "javascript",
  jsx: "javascript",
  typescript: "typescript",
  ts: "typescript",
  tsx: "tsx",
  python: "python",
  py: "python",
  go: "go",
  golang: "go",
  java: "java",
};
const SEVERITIES = {
  error: "block",
  warning: "warn",
  info: "warn",
  hint: "warn",
  off: "off",
} as const;

const Text = v.string("must be text");
const Texts = v.array(Text, "must be a list");
const Section = v.record(v.string(), v.unknown(), "must be a set of `key: value` lines");
const RuleGlob = v.union(
  [
    Glob,
    v.pipe(
      v.object({ glob: Glob }),
      v.transform(({ glob }) => glob),
    ),
  ],
  "must be a glob",
);
const Globs = v.optional(v.array(RuleGlob, "must be a list of globs"));

const RuleDocument = v.strictObject({
  id: v.pipe(Text, v.regex(/^[\w.-]+$/, "must hold only letters, digits, dots and dashes")),
  language: v.pipe(
    Text,
    v.toLowerCase(),
    v.picklist(Object.keys(LANGUAGES), "must be JavaScript, TypeScript, Tsx, Python, Go or Java"),
  ),
  rule: Section,
  constraints: v.optional(Section),
  utils: v.optional(Section),
  transform: v.optional(Section),
  fix: v.optional(v.string("must be text: a fix that expands its range is not supported")),
  rewriters: v.optional(v.never("is not supported")),
  severity: v.optional(
    v.picklist(
      Object.keys(SEVERITIES) as (keyof typeof SEVERITIES)[],
      "must be error, warning, info, hint or off",
    ),
    "hint",
  ),
  message: v.optional(Text),
  note: v.optional(Text),
  files: Globs,
  ignores: Globs,
  url: v.optional(Text),
  labels: v.optional(Section),
  metadata: v.optional(Section),
});
const TestDocument = v.strictObject({
  id: Text,
  valid: v.optional(Texts, []),
  invalid: v.optional(Texts, []),
});

export interface CustomRule {
  id: string;
  grammar: Grammar;
  severity: Severity | "off";
  message: string;
  note: string | undefined;
  /** What replaces a match. */
  rewrite: string | undefined;
  matcher: Matcher;
  covers(path: string): boolean;
  source: YamlDocument;
}

export type RuleTest = v.InferOutput<typeof TestDocument> & { source: YamlDocument };

export const folderOf = (given: string): string => given.replace(/^\.\/|\/+$/g, "");

function documentsIn(files: Record<string, string>, folders: string[]): YamlDocument[] {
  const paths = Object.keys(files).filter(
    (path) => folders.some((folder) => isInside(path, folder)) && !path.includes("/__snapshots__/"),
  );
  return paths.flatMap((path) => readYaml(path, files[path] as string));
}

const isTest = ({ value }: YamlDocument): boolean =>
  typeof value === "object" && value !== null && ("valid" in value || "invalid" in value);

function ruleOf(source: YamlDocument): CustomRule {
  const {
    id,
    language,
    severity,
    message,
    note,
    fix,
    files,
    ignores = [],
    rule,
    constraints,
    utils,
    transform,
  } = source.parse(RuleDocument);
  const [isListed, isIgnored] = [globMatcher(files ?? ["**"]), globMatcher(ignores)];
  return {
    id,
    grammar: LANGUAGES[language] as Grammar,
    severity: SEVERITIES[severity],
    message: message ?? `the code matches ${id}`,
    note,
    rewrite: fix,
    matcher: {
      rule,
      ...(constraints && { constraints }),
      ...(utils && { utils }),
      ...(transform && { transform }),
    },
    covers: (path) => isListed(path) && !isIgnored(path),
    source,
  };
}

export function readCustomRules(
  files: Record<string, string>,
  folders: string[],
  takenIds: string[],
): CustomRule[] {
  const rules = documentsIn(files, folders)
    .filter((document) => !isTest(document))
    .map(ruleOf);
  const ids = new Set(takenIds);
  for (const { id, source } of rules) {
    if (ids.has(id)) throw source.failure(["id"], `another rule is named \`${id}\` already`);
    ids.add(id);
  }
  return rules;
}

export function readRuleTests(files: Record<string, string>, folders: string[]): RuleTest[] {
  return documentsIn(files, folders)
    .filter(isTest)
    .map((source) => ({ ...source.parse(TestDocument), source }));
}
