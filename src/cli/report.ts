import { textOf } from "../model/change.ts";
import { outcomeOf, type Verdict } from "../model/verdict.ts";
import { annotations } from "../report/annotations.ts";
import { jsonReport } from "../report/json.ts";
import { sarifReport } from "../report/sarif.ts";
import { textReport } from "../report/text.ts";
import type { Scope } from "./check-scope.ts";
import { colors, EXIT, print } from "./output.ts";

export const FORMATS = ["text", "json", "sarif", "github"] as const;

/** Prints a verdict, and gives the exit code that goes with it. */
export function printVerdict(
  verdict: Verdict,
  { change, policy }: Scope,
  format: (typeof FORMATS)[number],
  outcome = outcomeOf(verdict, false),
): number {
  const files = change.paths.filter((path) => !policy.ignores(path)).length;
  const input = { verdict, outcome, files, textOf: (path: string) => textOf(change.read(path)) };
  const reports = {
    text: () => textReport(input, colors),
    json: () => jsonReport(verdict, outcome),
    sarif: () => sarifReport(verdict),
    github: () => annotations(verdict, outcome),
  };
  print(reports[format]());
  return EXIT[outcome];
}
