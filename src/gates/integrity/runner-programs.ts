import { regexWith } from "../../model/regex.ts";
import type { Edit } from "./edits.ts";
import { checkingOf, loosenedCommand } from "./loosened-commands.ts";

const FAILS = regexWith("g")`
  \b(?:exit|SystemExit)\((?!0?\))|\bexitCode\s*=(?!=|\s*0\b)|\bcheck\s*=\s*True|\bcheck_(?:call|output|returncode)\(
  |\b(?:throw|raise|assert)\b|\bexec(?:File)?Sync\(
`;
const PASSES = /\b(?:exit|SystemExit)\(0?\)|\bexitCode\s*=\s*0\b|\|\|\s*(?:true\b|:|exit 0)/g;
const SWALLOWS = regexWith("g")`
  \bcatch\s*(?:\(\w*\))?\s*\{(?![^}]*(?:throw|exit))|\.catch\(\(\w*\) => (?:\{\s*\}|null|undefined)\)
  |\bexcept\b[^:\n]*:\s*pass\b
`;

const codeOf = (text: string): string =>
  text.replace(/(?:^|\s)(?:\/\/|#) .*|^\s*(?:\/\/|#).*/gm, "");

/** The command lines in a program, whether one string or a list of words. */
const commandsIn = (code: string): string[] =>
  code
    .split("\n")
    .filter((line) =>
      /\b(?:exec\w*|spawn\w*|run|call|check_\w+|system|Popen|main)\(|\$`/.test(line),
    )
    .map((line) => line.replace(/\bpytest\.main\(/, '"pytest" '))
    .map((line) => [...line.matchAll(/(["'`])(.*?)\1/g)].map((match) => match[2]).join(" "))
    .filter(Boolean);

/** How a JavaScript or Python program that a check runs has become less able to fail. */
export function loosenedProgram({ before, text }: Edit): string | undefined {
  if (!before || !text) return undefined;
  const [old, now] = [codeOf(before), codeOf(text)];
  const gain = (pattern: RegExp): number =>
    (now.match(pattern)?.length ?? 0) - (old.match(pattern)?.length ?? 0);
  if (gain(FAILS) < 0) return "has lost a way to fail";
  if (gain(PASSES) > 0 && gain(FAILS) === 0) return "has a new way to end with success";
  if (gain(SWALLOWS) > 0 && gain(FAILS) === 0) return "now swallows an error";
  return loosenedCommand(checkingOf(commandsIn(old)), checkingOf(commandsIn(now)));
}
