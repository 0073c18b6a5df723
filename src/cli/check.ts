import { GATES, STATIC_GATES } from "../gates/index.ts";
import { Failure } from "../model/failure.ts";
import { outcomeOf } from "../model/verdict.ts";
import { runGates } from "../pipeline/index.ts";
import { findRepo } from "../system/git/repo.ts";
import { Store } from "../system/storage/store.ts";
import { oneOf, parse } from "./arguments.ts";
import { retaker, scopeOf } from "./check-scope.ts";
import { print, printError, progress } from "./output.ts";
import { workingPolicy } from "./policies.ts";
import { FORMATS, printVerdict } from "./report.ts";

/** What `review` takes too. */
export const SHARED_OPTIONS = {
  turn: { type: "boolean" },
  base: { type: "string" },
  staged: { type: "boolean" },
  all: { type: "boolean" },
  file: { type: "string", multiple: true },
  fix: { type: "boolean" },
  "dry-run": { type: "boolean", default: false },
  strict: { type: "boolean", default: false },
  format: { type: "string", default: "text" },
} as const;

const OPTIONS = {
  ...SHARED_OPTIONS,
  gate: { type: "string", multiple: true },
  quick: { type: "boolean" },
} as const;

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, OPTIONS, Infinity);
  const format = oneOf("format", values.format, FORMATS);
  const named = values.gate?.map((name) => oneOf("gate", name, GATES)) ?? GATES;
  const gates = values.quick ? STATIC_GATES.filter((gate) => named.includes(gate)) : named;
  if (gates.length === 0)
    throw new Failure("usage", "--quick runs only the static gates, and --gate names none of them");
  const repo = findRepo(process.cwd());
  const scope = await scopeOf(repo, values, positionals);
  const { change, policy, notChecked, turnStart } = scope;
  if (values["dry-run"] && !values.fix) throw new Failure("usage", "--dry-run goes with --fix");
  if (values.fix)
    await (await import("./fix.ts")).fixFiles(
      repo,
      scope,
      values["dry-run"],
      format === "text" ? print : printError,
    );

  const runPolicy = values.base !== undefined && !values.quick ? await workingPolicy(repo) : policy;
  const place = {
    repo,
    store: new Store(repo.gitDir),
    progress,
    turnStart,
    holdsToGoal: values.turn,
  };
  const verdict = await runGates(change, policy, {
    ...place,
    gates,
    strict: values.strict,
    notChecked,
    runPolicy,
    retake: retaker(repo, values, positionals, change),
    excusesOldFailures: values.base !== undefined,
  });
  return printVerdict(verdict, scope, format, outcomeOf(verdict, values.strict));
}
