import { posix } from "node:path";
import * as v from "valibot";
import { wholeRepo } from "../change/scopes.ts";
import { moduleFinder } from "../config/globs.ts";
import type { Policy } from "../config/policy.ts";
import { STATIC_GATES } from "../gates/index.ts";
import { outcomeOf } from "../model/verdict.ts";
import { runStaticGates } from "../pipeline/static-gates.ts";
import { healthReport, totalsOf } from "../report/health.ts";
import { jsonReport } from "../report/json.ts";
import { digest } from "../system/digest.ts";
import { findRepo } from "../system/git/repo.ts";
import { Store } from "../system/storage/store.ts";
import { oneOf, parse } from "./arguments.ts";
import { narrowed } from "./check-scope.ts";
import { colors, EXIT, print } from "./output.ts";
import { workingPolicy } from "./policies.ts";

const Counts = v.record(v.string(), v.number());
const Totals = v.object({ all: v.number(), modules: Counts, rules: Counts });

function declaredModules({
  config: { architecture },
}: Policy): (path: string) => string | undefined {
  const entries = [...(architecture?.structure ?? []), ...(architecture?.boundaries ?? [])];
  const finders = entries.flatMap(({ modules }) =>
    modules && !modules.includes(".") ? [moduleFinder(modules)] : [],
  );
  return (path) => finders.map((find) => find(path)).find(Boolean);
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parse(
    args,
    { format: { type: "string", default: "text" } },
    Infinity,
  );
  const format = oneOf("format", values.format, ["text", "json"]);
  const repo = findRepo(process.cwd());
  const policy = await workingPolicy(repo);
  const whole = wholeRepo(repo);
  const moduleOf = declaredModules(policy);
  const modules = [...new Set(whole.paths.flatMap((path) => moduleOf(path) ?? []))];
  const folders = positionals.flatMap((given) => {
    const named = modules.filter((module) => `/${module}`.endsWith(`/${given}`));
    return named.length > 0 ? named.map((module) => posix.join(repo.root, module)) : [given];
  });
  const verdict = await runStaticGates(
    folders.length > 0 ? narrowed(repo, whole, folders) : whole,
    policy,
    { repo, gates: STATIC_GATES },
  );

  const store = new Store(repo.gitDir);
  const record = `health/${digest(folders.map((folder) => posix.resolve(folder)).join("\0"))}.json`;
  const previous = store.readIfSound(record, Totals);
  const totals = totalsOf(
    verdict.findings,
    (path) => moduleOf(path) ?? posix.dirname(path).split("/").slice(0, 2).join("/"),
  );
  store.writeIfAble(record, totals);
  const outcome = outcomeOf(verdict, false);
  print(
    format === "json"
      ? jsonReport(verdict, outcome, { totals, previous })
      : healthReport(verdict, totals, previous, folders.length > 0, colors),
  );
  return EXIT[outcome];
}
