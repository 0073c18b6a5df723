import { type ParseArgsConfig, parseArgs } from "node:util";
import { closest } from "fastest-levenshtein";
import { causeOf, Failure } from "../model/failure.ts";

type Options = NonNullable<ParseArgsConfig["options"]>;

export function parse<T extends Options>(args: string[], options: T, mostPositionals = 0) {
  try {
    const parsed = parseArgs({ args, options, allowPositionals: true, strict: true });
    const extra = parsed.positionals[mostPositionals];
    if (extra !== undefined) throw new Error(`unexpected argument '${extra}'`);
    return parsed;
  } catch (error) {
    throw new Failure("usage", causeOf(error).split(/\. |\n/)[0] as string);
  }
}

export function oneOf<T extends string>(what: string, given: string, choices: readonly T[]): T {
  const choice = choices.find((candidate) => candidate === given);
  if (choice) return choice;
  const longer = choices.filter((candidate) => candidate.includes(given));
  const nearest = closest(given, longer.length > 0 ? longer : choices);
  const hint =
    choices.length > 6 ? `the nearest is \`${nearest}\`` : `choose from ${choices.join(", ")}`;
  throw new Failure("usage", `unknown ${what} \`${given}\`; ${hint}`);
}
