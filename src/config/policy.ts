import { closest } from "fastest-levenshtein";
import picomatch from "picomatch";
import * as v from "valibot";
import { manuals } from "../../generated/manuals.ts";
import { CONFIG } from "../model/layout.ts";
import { type Config, ConfigSchema } from "./schema.ts";
import { readYaml } from "./yaml-file.ts";

export interface Policy {
  config: Config;
  ignores(path: string): boolean;
}

/** A glob also covers what lies under the folders that it matches, and `!glob` takes files back out. */
export function globMatcher(globs: string[]): (path: string) => boolean {
  const compile = (list: string[]): picomatch.Matcher => {
    const plain = list.map((glob) => glob.replace(/^\.?\/|\/$/g, "")).filter(Boolean);
    return picomatch([...plain, ...plain.map((glob) => `${glob}/**`)], { dot: true });
  };
  const listed = compile(globs.filter((glob) => !glob.startsWith("!")));
  const excepted = compile(globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)));
  return (path) => listed(path) && !excepted(path);
}

export function parseConfig(text: string | undefined): Config {
  const [document, extra] = readYaml(CONFIG, text ?? "");
  if (extra) throw extra.failure([], "the file holds a second YAML document; remove the `---` before it");
  return document ? document.parse(ConfigSchema) : v.parse(ConfigSchema, {});
}

/** The policy that these files, by path, spell out. */
export function readPolicy(files: Record<string, string>): Policy {
  const config = parseConfig(files[CONFIG]);
  const ids = manuals.map((manual) => manual.id);
  const unknown = Object.keys(config.rules).find((id) => !ids.includes(id));
  if (unknown !== undefined) {
    const message = `unknown rule \`${unknown}\`; the nearest valid one is \`${closest(unknown, ids)}\``;
    throw readYaml(CONFIG, files[CONFIG] ?? "")[0]?.failure(["rules", unknown], message);
  }
  return { config, ignores: globMatcher(config.ignore) };
}
