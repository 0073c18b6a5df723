import { posix } from "node:path";
import type { Script, ScriptFiles } from "./script.ts";
import { valuesOf } from "./words.ts";

interface Rule {
  file: string;
  needs: string[];
  lines: string[];
}

const RULE =
  /^@?([\w./-][^:=#\n]*?)\s*::?(?!=)([^#;\n]*)(?:;(.*)|.*)((?:\n(?:[ \t]+.*|#.*|(?:ifn?(?:eq|def)|else|endif)\b.*|$))*)/gm;
const VARIABLE = /^(?:export |override )?([\w.]+)[ \t]*([:?+]*)=[ \t]*([^#\n]*)/gm;
const DEEPEST = 6;

export const RECIPE_FILE = /(?:^|\/)(?:GNUmakefile|[Mm]akefile|\.?[Jj]ustfile)$/;
const isJust = (file: string): boolean => /justfile$/i.test(file);

/** A Makefile or a justfile, with the files that it includes. */
function textsOf(files: ScriptFiles, file: string, cwd: string, depth = 0): [string, string][] {
  const text = (files.text(file) ?? "").replace(/\r/g, "").replace(/\\\n\s*/g, " ");
  const included = [...text.matchAll(/^(?:-?include|import) +(.*)/gm)]
    .flatMap(([, names = ""]) => names.replace(/["']/g, "").split(/\s+/))
    .filter((name) => depth < DEEPEST && /^[\w./-]+$/.test(name))
    .flatMap((name) => textsOf(files, posix.join(cwd, name), cwd, depth + 1));
  return [[file, text], ...included];
}

function rulesIn(texts: [string, string][]): Map<string, Rule[]> {
  const rules = new Map<string, Rule[]>();
  for (const [file, text] of texts)
    for (const [, names = "", needs = "", inline = "", recipe = ""] of text.matchAll(RULE)) {
      const lines = [inline, ...recipe.split("\n").filter((line) => /^\s/.test(line))];
      const rule = {
        file,
        needs: needs.includes("=") ? [] : (needs.match(/[^\s|]+/g) ?? []),
        lines: lines.map((line) => line.trim()).filter(Boolean),
      };
      // In a justfile, the words after the name are parameters.
      for (const name of names.split(/\s+/).slice(0, isJust(file) ? 1 : undefined))
        rules.set(name, [...(rules.get(name) ?? []), rule]);
    }
  return rules;
}

function variablesIn(texts: [string, string][]): Map<string, string> {
  const variables = new Map([["MAKE", "make"]]);
  for (const [file, text] of texts)
    for (const [, name = "", how, written = ""] of text.matchAll(VARIABLE)) {
      const value = isJust(file) ? written.trim().replace(/^["']|["']$/g, "") : written.trim();
      if (how === "+") variables.set(name, `${variables.get(name) ?? ""} ${value}`);
      else if (how !== "?" || !variables.has(name)) variables.set(name, value);
    }
  return variables;
}

/** What make computes stays as a `$(…)`, which to a shell is an unknown value too. */
function expanded(text: string, variables: Map<string, string>, depth = 0): string {
  return text.replace(/\$\$|\$[({]([\w.]+)[)}]|\{\{\s*(\w+)\s*\}\}/g, (whole, ofMake, ofJust) => {
    if (whole === "$$") return "$";
    const value = depth < DEEPEST ? variables.get(ofMake ?? ofJust) : undefined;
    return value === undefined ? `$(${ofMake ?? ofJust})` : expanded(value, variables, depth + 1);
  });
}

export const targetsIn = (files: ScriptFiles, file: string): string[] => [
  ...rulesIn(textsOf(files, file, posix.dirname(file))).keys(),
];

/** The lines that `make` or `just` runs, in order. Each has a shell of its own. */
export function recipesBehind(files: ScriptFiles, from: string, words: string[]): Script[] {
  const cwd = posix.join(from, valuesOf(words, /^(?:-C|--directory)$/)[0] ?? ".");
  const usual =
    words[0] === "just"
      ? ["justfile", "Justfile", ".justfile"]
      : ["GNUmakefile", "Makefile", "makefile"];
  const file = [...valuesOf(words, /^(?:-f|--(?:just|make)?file)$/), ...usual]
    .map((name) => posix.join(cwd, name))
    .find((path) => files.has(path));
  if (!file) return [];
  const texts = textsOf(files, file, cwd);
  const [rules, variables] = [rulesIn(texts), variablesIn(texts)];
  for (const [, name, value = ""] of words.map((word) => /^(\w+)=(.*)/.exec(word) ?? []))
    if (name) variables.set(name, value);
  const flags = `${words.join(" ")} ${variables.get("MAKEFLAGS") ?? ""}`;
  const shell = `${variables.get("SHELL")} ${variables.get(".SHELLFLAGS")}`;
  const options = `${/ -\w*e/.test(shell) ? "set -e; " : ""}${/pipefail/.test(shell) ? "set -o pipefail; " : ""}`;
  const isIgnored = (target: string): boolean =>
    / (?:-[in]|--ignore-errors|--dry-run)(?: |$)/.test(flags) ||
    !!rules.get(".IGNORE")?.some(({ needs }) => needs.length === 0 || needs.includes(target));

  const done = new Set<string>();
  const linesOf = (target: string): Script[] => {
    if (done.has(target)) return [];
    done.add(target);
    const own = rules.get(target) ?? [];
    const needed = own.flatMap(({ needs }) => expanded(needs.join(" "), variables).split(" "));
    // A later recipe replaces an earlier one.
    const { file: holder, lines = [] } = own.findLast((rule) => rule.lines.length > 0) ?? {};
    const isOneShell = rules.has(".ONESHELL") || lines[0]?.startsWith("#!");
    return [
      ...needed.flatMap(linesOf),
      ...(isOneShell ? [lines.join("\n").replace(/^@/gm, "")] : lines).map((line) => {
        const [, marks = "", text = ""] = /^([@+\s-]*)(.*)/s.exec(expanded(line, variables)) ?? [];
        const isLenient = marks.includes("-") || isIgnored(target);
        return { cwd, file: holder, text: options + text, isLenient };
      }),
    ];
  };
  const named = words
    .slice(1)
    .filter(
      (word, at) =>
        /^[\w./][^=]*$/.test(word) && !/^-[Cfj]$/.test(words[at] ?? "") && !/^\d+$/.test(word),
    );
  const first = variables.get(".DEFAULT_GOAL") ?? [...rules.keys()].find((name) => name[0] !== ".");
  return (named.length > 0 ? named : [first ?? ""]).flatMap(linesOf);
}
