import { closest } from "fastest-levenshtein";
import * as v from "valibot";
import { manuals } from "../../generated/manuals.ts";
import { Failure } from "../model/failure.ts";
import { CONFIG, isInside } from "../model/layout.ts";
import { once } from "../model/maps.ts";
import { type CustomRule, folderOf, readCustomRules } from "./custom-rules.ts";
import { globMatcher } from "./globs.ts";
import { orderFault } from "./order.ts";
import { type Config, ConfigSchema } from "./schema.ts";
import { readYaml } from "./yaml-file.ts";

export interface Policy {
  config: Config;
  customRules: CustomRule[];
  ignores(path: string): boolean;
  /** The line of the config on which a key stands. */
  lineOf(keys: (string | number)[]): number;
}

export function parseConfig(text: string | undefined): Config {
  const [document, extra] = readYaml(CONFIG, text ?? "");
  if (extra)
    throw extra.failure([], "the file holds a second YAML document; remove the `---` before it");
  return document ? document.parse(ConfigSchema) : v.parse(ConfigSchema, {});
}

export const ruleFoldersOf = (config: Config): string[] => config.ruleDirs.map(folderOf);

/** The policy that these files, by path, spell out. */
export function readPolicy(files: Record<string, string>): Policy {
  const config = parseConfig(files[CONFIG]);
  const document = once(() => readYaml(CONFIG, files[CONFIG] ?? "")[0]);
  const blame = (keys: (string | number)[], message: string): unknown =>
    document()?.failure(keys, message);
  const folders = ruleFoldersOf(config);
  const empty = folders.findIndex(
    (folder) => !Object.keys(files).some((path) => path !== CONFIG && isInside(path, folder)),
  );
  if (empty >= 0)
    throw blame(
      ["ruleDirs", empty],
      `the folder \`${folders[empty]}\` is missing or holds no YAML file`,
    );

  const builtIn = manuals.map((manual) => manual.id);
  const { [CONFIG]: _, ...others } = files;
  const customRules = readCustomRules(others, folders, builtIn);
  const ids = [...builtIn, ...customRules.map(({ id }) => id)];
  const unknown = Object.keys(config.rules).find((id) => !ids.includes(id));
  if (unknown !== undefined)
    throw blame(
      ["rules", unknown],
      `unknown rule \`${unknown}\`; the nearest valid one is \`${closest(unknown, ids)}\``,
    );
  const disorder = orderFault(
    Object.fromEntries(Object.entries(config.commands).map(([name, { after }]) => [name, after])),
  );
  if (disorder) throw blame(["commands", disorder.name, "after"], disorder.message);
  const circle = orderFault(
    Object.fromEntries(Object.entries(config.apps).map(([name, { needs }]) => [name, needs])),
  );
  if (circle) throw blame(["apps", circle.name, "needs"], circle.message);
  return {
    config,
    customRules,
    ignores: globMatcher(config.ignore),
    lineOf: (keys) => document()?.lineOf(keys) ?? 1,
  };
}

/**
 * Reads the config, then the rules that it names, and has the scanner prove that it can run them.
 */
export async function loadPolicy(
  read: (ruleFolders: string[]) => Record<string, string>,
): Promise<Policy> {
  const own = read([]);
  const folders = ruleFoldersOf(parseConfig(own[CONFIG]));
  const policy = readPolicy(folders.length > 0 ? read(folders) : own);
  if (policy.customRules.length > 0)
    await (await import("./compile-rules.ts")).compileRules(policy.customRules);
  const { architecture } = policy.config;
  const refused =
    architecture &&
    own[CONFIG]?.includes("Patterns") &&
    (await (await import("./compile-rules.ts")).refusedPattern(architecture));
  if (refused)
    throw new Failure(
      "config",
      `${CONFIG}:${policy.lineOf(refused.keys)}: the pattern is not valid: ${refused.refusal}`,
    );
  return policy;
}
