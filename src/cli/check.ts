import { textOf } from "../model/change.ts";
import { GATES } from "../model/finding.ts";
import { outcomeOf } from "../model/verdict.ts";
import { judge } from "../pipeline/judge.ts";
import { jsonReport } from "../report/json.ts";
import { textReport } from "../report/text.ts";
import { findRepo } from "../system/repo.ts";
import { oneOf, parse } from "./arguments.ts";
import { scopeOf } from "./check-scope.ts";
import { colors, EXIT, print } from "./output.ts";

const OPTIONS = {
  turn: { type: "boolean" },
  base: { type: "string" },
  staged: { type: "boolean" },
  all: { type: "boolean" },
  file: { type: "string", multiple: true },
  gate: { type: "string", multiple: true },
  // Every gate is static, so this narrows nothing.
  quick: { type: "boolean" },
  strict: { type: "boolean", default: false },
  format: { type: "string", default: "text" },
} as const;

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, OPTIONS, Infinity);
  const format = oneOf("format", values.format, ["text", "json"]);
  const gates = values.gate?.map((name) => oneOf("gate", name, GATES));
  const { change, policy, gaps } = await scopeOf(findRepo(process.cwd()), values, positionals);

  const verdict = await judge(change, policy, { gates, strict: values.strict, gaps });
  const outcome = outcomeOf(verdict, values.strict);
  const files = change.paths.filter((path) => !policy.ignores(path)).length;
  const input = { verdict, outcome, files, textOf: (path: string) => textOf(change.read(path)) };
  print(format === "json" ? jsonReport(verdict, outcome) : textReport(input, colors));
  return EXIT[outcome];
}
