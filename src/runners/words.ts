import { posix } from "node:path";
import { parse } from "shell-quote";

export interface SimpleCommand {
  words: string[];
  /** Those of the words that the shell would expand. */
  globs: string[];
}

const REDIRECTION = /^[<>]/;

/** The simple commands of a shell script, without their redirections. */
export function simpleCommands(script: string, env: Record<string, string>): SimpleCommand[] {
  const valueFor = (name: string): string => env[name] ?? process.env[name] ?? "";
  const commands: SimpleCommand[] = [];
  for (const line of script.replaceAll("\\\n", " ").split("\n")) {
    let current: SimpleCommand = { words: [], globs: [] };
    commands.push(current);
    let isTarget = false;
    for (const token of parse(line.replace(/"\$[@*]"|\$[@*]/g, ""), valueFor)) {
      if (isTarget) isTarget = false;
      else if (typeof token === "string") current.words.push(token);
      else if ("comment" in token) break;
      else if (token.op === "glob") {
        current.words.push(token.pattern);
        current.globs.push(token.pattern);
      } else if (REDIRECTION.test(token.op)) {
        if (/^[12]$/.test(current.words.at(-1) ?? "")) current.words.pop();
        isTarget = true;
      } else {
        current = { words: [], globs: [] };
        commands.push(current);
      }
    }
  }
  return commands.filter(({ words }) => words.length > 0);
}

export const programName = (word = ""): string =>
  posix.basename(word).replace(/\.(?:[cm]?js|exe|cmd)$/, "");

/** Splits at a JavaScript program, which may be started by its name or by `node`. */
export function splitAtProgram(
  words: string[],
  name: RegExp,
): { program: string[]; args: string[] } | undefined {
  const isByNode = /^(?:node|tsx|bun)$/.test(programName(words[0]));
  const at = words.findIndex(
    (word, index) =>
      name.test(programName(word)) && (index === 0 || (isByNode && word.includes("node_modules/"))),
  );
  return at < 0 ? undefined : { program: words.slice(0, at + 1), args: words.slice(at + 1) };
}

/** The values of an option, whether written `--name value` or `--name=value`. */
export function valuesOf(words: string[], option: RegExp): string[] {
  return words.flatMap((word, at) => {
    const [name = "", ...value] = word.split("=");
    if (!option.test(name)) return [];
    return value.length > 0 ? value.join("=") : (words[at + 1] ?? []);
  });
}

/** Drops the options at the start, with the values of those that take one. */
export function afterOptions(words: string[], valued: RegExp): string[] {
  let at = 0;
  while (words[at]?.startsWith("-")) at += valued.test(words[at] ?? "") ? 2 : 1;
  return words.slice(at);
}

/** Drops some options from a list of nothing but options and their values. */
export function withoutOptions(flags: string[], option: RegExp): string[] {
  let isDropped = false;
  return flags.filter((word) => {
    if (word.startsWith("-")) isDropped = option.test(word.split("=")[0] ?? "");
    return !isDropped;
  });
}
