import { textOf } from "../model/change.ts";
import { outcomeOf, type Verdict } from "../model/verdict.ts";
import { jsonReport } from "../report/json.ts";
import { textReport } from "../report/text.ts";
import type { Scope } from "./check-scope.ts";
import { colors, EXIT, print } from "./output.ts";

export const FORMATS = ["text", "json"] as const;

/** Prints a verdict, and gives the exit code that goes with it. */
export async function printVerdict(
  verdict: Verdict,
  { change, policy }: Scope,
  format: (typeof FORMATS)[number],
  strict = false,
): Promise<number> {
  const outcome = outcomeOf(verdict, strict);
  const files = change.paths.filter((path) => !policy.ignores(path)).length;
  const input = { verdict, outcome, files, textOf: (path: string) => textOf(change.read(path)) };
  print(format === "json" ? jsonReport(verdict, outcome) : textReport(input, colors));
  return EXIT[outcome];
}
