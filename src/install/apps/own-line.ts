import { posix } from "node:path";
import { commandsOf, unquoted } from "../shell-words.ts";

/** Flags that notyet sets itself, or that would open, watch or expose something. */
const TAKEN_WITH_VALUE =
  /^(?:--port|-p|--host|--hostname|-H|--outDir|--open|--sourcemap|--minify|--inspect)$/;
const TAKEN_ALONE = /^(?:--strictPort|--emptyOutDir|--watch|-w|-o|--https|--experimental-https)$/;
const SUBCOMMAND = /^(?:dev|develop|serve|start|build|preview|vite:dev|vite:build)$/;
const VARIABLE = /^(?!(?:PORT|HOST|BROWSER)=)\w+=/;
/** Where a command's words end: at a redirection, or at a substitution, which may span several. */
const NO_FLAG = /^\d*[<>]|\$\(|`/;

/** What a script of the project passes to a program. */
export interface OwnLine {
  /** Assignments such as NODE_ENV=development. */
  variables: string[];
  flags: string[];
  /** The script does nothing but run the program. */
  isWhole: boolean;
}

export function variablesOf(words: string[]): string[] {
  const first = words.findIndex((word) => !/^(?:\w+=|cross-env$|env$)/.test(word));
  return words.slice(0, first).filter((word) => VARIABLE.test(word) && !NO_FLAG.test(word));
}

function withoutTakenFlags(words: string[]): string[] {
  const nameOf = (word: string): string => word.split("=")[0] as string;
  const kept = words.filter((word, at) => {
    const isTakenValue = !word.startsWith("-") && TAKEN_WITH_VALUE.test(words[at - 1] ?? "");
    return !isTakenValue && !TAKEN_WITH_VALUE.test(nameOf(word)) && !TAKEN_ALONE.test(nameOf(word));
  });
  const end = kept.findIndex((word) => NO_FLAG.test(word));
  return end < 0 ? kept : kept.slice(0, end);
}

const isBuild = (subcommand: string | undefined): boolean => /build$/.test(subcommand ?? "");

/** How a script calls a command such as `vite build`, if it does. */
export function ownLine(script: unknown, command: string): OwnLine | undefined {
  const [program, subcommand] = command.split(" ");
  const commands = commandsOf(typeof script === "string" ? script : "");
  for (const words of commands) {
    const at = words.findIndex((word) => posix.basename(word) === program);
    const [next, ...rest] = words.slice(at + 1);
    if (at < 0 || isBuild(next) !== isBuild(subcommand)) continue;
    const isDirect = words
      .slice(0, at)
      .every((word) => /^(?:\w+=|(?:cross-env|env|npx)$)/.test(word));
    const args = SUBCOMMAND.test(next ?? "") ? rest : words.slice(at + 1);
    return {
      variables: variablesOf(words),
      flags: withoutTakenFlags(args),
      isWhole: isDirect && commands.length === 1,
    };
  }
  return undefined;
}

/** The value of a flag, in either of its spellings. */
export function flagValue({ flags }: OwnLine, name: string): string | undefined {
  const at = flags.findIndex((word) => word === name || word.startsWith(`${name}=`));
  if (at < 0) return undefined;
  return unquoted(flags[at]?.slice(name.length + 1) || (flags[at + 1] ?? ""));
}
