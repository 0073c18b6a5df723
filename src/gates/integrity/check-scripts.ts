import { posix } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseYaml } from "yaml";
import { regex } from "../../model/regex.ts";
import { RECIPE_FILE, recipesBehind, targetsIn } from "../../runners/recipes.ts";
import type { Script, ScriptFiles } from "../../runners/script.ts";
import { scriptIn } from "../../runners/scripts.ts";

export const CI_FILE = /(?:^|\/)(?:\.github\/workflows\/[^/]+|\.gitlab-ci)\.ya?ml$/;
export const MANIFEST = /(?:^|\/)(?:package\.json|deno\.jsonc?)$/;
export const CHECK_SCRIPT = regex`
  ^(?:test|lint|build|type-?check|check|ci|verify|validate|coverage|e2e)s?
  (?:$|[:_-](?!.*(?:watch|fix|ui\b|debug|dev|update|one|file)))
`;

export function writtenScripts(text: string | undefined): Record<string, unknown> {
  const { scripts, tasks } = parseJsonc(text ?? "") ?? {};
  return { ...scripts, ...tasks };
}

/** The scripts of a manifest, or the targets of a Makefile, by name. */
export function namedScripts(files: ScriptFiles, file: string): Map<string, () => Script[]> {
  const cwd = posix.dirname(file);
  if (!RECIPE_FILE.test(file)) {
    const names = Object.keys(writtenScripts(files.text(file)));
    return new Map(names.map((name) => [name, () => scriptIn(files, cwd, name, [], file)]));
  }
  const program = /justfile$/i.test(file) ? "just" : "make";
  return new Map(
    targetsIn(files, file).map((name) => [name, () => recipesBehind(files, cwd, [program, name])]),
  );
}

interface Part {
  run?: unknown;
  script?: unknown;
  uses?: unknown;
  id?: unknown;
  with?: unknown;
  on?: unknown;
  if?: unknown;
  shell?: unknown;
  allow_failure?: unknown;
  "continue-on-error"?: unknown;
  "working-directory"?: unknown;
  defaults?: { run?: Part };
}

function isOff({ if: condition, on }: Part): boolean {
  const triggers =
    typeof on === "object" && !Array.isArray(on) ? Object.keys(on ?? {}) : [on ?? []].flat();
  return (
    /^(?:\$\{\{\s*)?false(?:\s*\}\})?$/.test(String(condition)) ||
    (triggers.length > 0 && triggers.every((trigger) => trigger === "workflow_dispatch"))
  );
}

function stepsIn(data: unknown, above: Script, asked: string[]): Script[] {
  if (typeof data !== "object" || data === null || isOff(data)) return [];
  const part: Part = { ...(data as Part).defaults?.run, ...data };
  const { run, script, uses, shell, defaults: _defaults, with: _inputs, ...rest } = part;
  // A later step may fail in the place of one that is allowed to.
  const continues = part["continue-on-error"] === true && !asked.includes(String(part.id));
  const here: Script = {
    ...above,
    cwd: posix.normalize(String(part["working-directory"] ?? above.cwd)),
    options:
      shell === "bash" ? "-e -o pipefail" : String(shell ?? above.options).replace(/^sh$/, "-e"),
    isLenient: above.isLenient || continues || part.allow_failure === true,
  };
  const lines = [run ?? script ?? []].flat().filter((line) => typeof line === "string");
  const isDelegated =
    typeof uses === "string" && /^\.\/|\.ya?ml|lint|ruff|biome|pre-commit/.test(uses);
  const text = isDelegated
    ? `uses ${uses}`
    : lines.join("\n").replace(/\$\{\{.*?\}\}/g, "$$CI_VALUE");
  const isShell = !/^(?:pwsh|powershell|cmd|python|node)/.test(here.options ?? "");
  // Other shells are not read, so only the programs at the start of their lines count.
  const readable = isShell ? text : (text.match(/^[\w ./:=-]+$/gm) ?? []).join(" &&\n");
  return [
    ...(readable ? [{ ...here, text: readable }] : []),
    ...Object.values(rest).flatMap((inner) => stepsIn(inner, here, asked)),
  ];
}

/** The shell steps of a CI file. Throws when it does not parse. */
export function pipelineIn(files: ScriptFiles, file: string): Script[] {
  const data = parseYaml(files.text(file) ?? "", { logLevel: "error", merge: true });
  const options = file.includes(".gitlab-ci") ? "-e -o pipefail" : "-e";
  const outcomes =
    files.text(file)?.matchAll(/steps\.([\w-]+)\.outcome.*\s+run:[\s|]*(?:echo.*\s+)*exit 1/g) ??
    [];
  return stepsIn(
    data,
    { file, cwd: ".", text: "", options },
    [...outcomes].map(([, id = ""]) => id),
  );
}
