import { uncommittedChange } from "../change/scopes.ts";
import { mutation } from "../gates/mutation/gate.ts";
import { runGates } from "../pipeline/index.ts";
import { findRepo } from "../system/git/repo.ts";
import { Store } from "../system/storage/store.ts";
import { oneOf, parse } from "./arguments.ts";
import { scopeOf } from "./check-scope.ts";
import { progress } from "./output.ts";
import { workingPolicy } from "./policies.ts";
import { FORMATS, printVerdict } from "./report.ts";

const OPTIONS = {
  base: { type: "string" },
  turn: { type: "boolean" },
  format: { type: "string", default: "text" },
} as const;

export async function run(args: string[]): Promise<number> {
  const { values } = parse(args, OPTIONS);
  const format = oneOf("format", values.format, FORMATS);
  const repo = findRepo(process.cwd());
  const policy = await workingPolicy(repo);
  const hasScope = values.base !== undefined || values.turn;
  const change = hasScope ? (await scopeOf(repo, values, [])).change : uncommittedChange(repo);
  const verdict = await runGates({ ...change, leftOpen: [], branches: [] }, policy, {
    repo,
    store: new Store(repo.gitDir),
    progress,
    list: [mutation],
    triesAllMutants: true,
  });
  return printVerdict(verdict, { change, policy, notChecked: [] }, format);
}
