import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import { type Program, programOf } from "../../flow/index.ts";
import { syntaxOf } from "../../languages/index.ts";
import { extensionOf } from "../../model/paths.ts";
import type { Node } from "../../syntax/node.ts";
import { withParsed } from "../../syntax/parse.ts";

/** A tool's config as the values under each path of keys. The items of a list share their path. */
export type Settings = Map<string, string[]>;
export const SEPARATOR = " > ";

function flatten(value: unknown, keys: string[], into: Settings): Settings {
  const path = keys.join(SEPARATOR);
  if (Array.isArray(value)) for (const item of value) flatten(item, keys, into);
  else if (typeof value === "object" && value !== null)
    for (const [key, item] of Object.entries(value)) flatten(item, [...keys, key], into);
  else if (value !== undefined) into.set(path, [...(into.get(path) ?? []), String(value)]);
  return into;
}

/**
 * The literal data in a config that is code. Calls such as `defineConfig` stand for their
 * arguments.
 */
function dataOf(program: Program, node: Node, depth = 0): unknown {
  const target = program.resolve(node);
  const expr = program.expr(target);
  const inner = (value: Node): unknown =>
    depth < 12 ? dataOf(program, value, depth + 1) : undefined;
  if (expr.is === "literal") return expr.value;
  if (expr.is === "record")
    return expr.entries.map(({ key, value }) =>
      key === undefined ? inner(value) : { [key]: inner(value) },
    );
  if (expr.is === "function") return program.resultsOf(target).map(inner);
  if (expr.is === "list") return expr.items.map(({ value }) => inner(value));
  if (expr.is !== "call") return target.text;
  const given = expr.args.map(({ value }) => inner(value));
  return expr.callee.text === "globalIgnores" ? { ignores: given } : given;
}

/** Python's INI dialect, in which an indented line continues a value. */
function dataOfIni(text: string): unknown {
  return text
    .replace(/^[ \t]*[#;].*$/gm, "")
    .split(/^\[/m)
    .map((section) => ({
      [section.split("]")[0] ?? ""]: [
        ...section.matchAll(/^([\w-]+)\s*[=:](.*(?:\n[ \t]+.*)*)/gm),
      ].map(([, key = "", value = ""]) => ({
        [key]:
          key === "addopts"
            ? value.replace(/\s+/g, " ").trim()
            : value
                .split(/[\s,]+/)
                .filter(Boolean)
                .map((item) => item.replace(/^(?:True|False)$/, (word) => word.toLowerCase())),
      })),
    }));
}

export async function dataOfFile(path: string, text: string): Promise<unknown> {
  const syntax = syntaxOf(path);
  const extension = extensionOf(path);
  if (/^(?:jsonc?|eslintrc|nycrc|c8rc)$/.test(extension)) return parseJsonc(text);
  if (extension === "toml") return parseToml(text);
  if (/^ya?ml$/.test(extension)) return parseYaml(text, { logLevel: "error", merge: true });
  if (/ignore$/.test(extension))
    return { ignore: text.split("\n").filter((line) => /^[^#!\s]/.test(line)) };
  if (!syntax) return dataOfIni(text);
  return withParsed(
    syntax,
    text,
    () => false,
    (parsed) => {
      const program = programOf(path, { syntax, text, toFile: (offset) => offset }, parsed, []);
      const exported = parsed.root.findAll({
        any: [{ pattern: "export default $_" }, { pattern: "module.exports = $_" }],
      });
      return exported
        .flatMap((node) => node.children.slice(-1))
        .map((value) => dataOf(program, value));
    },
  );
}

export const settingsOf = (data: unknown): Settings => flatten(data, [], new Map());
