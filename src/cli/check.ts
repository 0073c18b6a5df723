import { textOf } from "../model/change.ts";
import { Failure } from "../model/failure.ts";
import { GATES, STATIC_GATES } from "../model/finding.ts";
import { outcomeOf } from "../model/verdict.ts";
import { runGates } from "../pipeline/all-gates.ts";
import { jsonReport } from "../report/json.ts";
import { textReport } from "../report/text.ts";
import { findRepo } from "../system/repo.ts";
import { Store } from "../system/store.ts";
import { oneOf, parse } from "./arguments.ts";
import { scopeOf } from "./check-scope.ts";
import { colors, EXIT, print, progress } from "./output.ts";
import { workingPolicy } from "./policies.ts";

const OPTIONS = {
  turn: { type: "boolean" },
  base: { type: "string" },
  staged: { type: "boolean" },
  all: { type: "boolean" },
  file: { type: "string", multiple: true },
  gate: { type: "string", multiple: true },
  quick: { type: "boolean" },
  strict: { type: "boolean", default: false },
  format: { type: "string", default: "text" },
} as const;

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, OPTIONS, Infinity);
  const format = oneOf("format", values.format, ["text", "json"]);
  const named = values.gate?.map((name) => oneOf("gate", name, GATES)) ?? GATES;
  const gates = values.quick ? STATIC_GATES.filter((gate) => named.includes(gate)) : named;
  if (gates.length === 0) throw new Failure("usage", "--quick runs only the static gates, and --gate names none of them");
  const repo = findRepo(process.cwd());
  const { change, policy, gaps, turnStart } = await scopeOf(repo, values, positionals);

  const runPolicy = values.base !== undefined && !values.quick ? await workingPolicy(repo) : policy;
  const place = { repo, store: new Store(repo.gitDir), progress, turnStart, holdsToGoal: values.turn };
  const verdict = await runGates(change, policy, { ...place, gates, strict: values.strict, gaps, runPolicy });
  const outcome = outcomeOf(verdict, values.strict);
  const files = change.paths.filter((path) => !policy.ignores(path)).length;
  const input = { verdict, outcome, files, textOf: (path: string) => textOf(change.read(path)) };
  print(format === "json" ? jsonReport(verdict, outcome) : textReport(input, colors));
  return EXIT[outcome];
}
