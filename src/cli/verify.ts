import { readFileSync } from "node:fs";
import { uncommittedChange } from "../change/scopes.ts";
import { type Flow, readFlows } from "../config/flows.ts";
import { causeOf, Failure } from "../model/failure.ts";
import { runGates } from "../pipeline/index.ts";
import { findRepo } from "../system/git/repo.ts";
import { decode } from "../system/storage/files.ts";
import { Store } from "../system/storage/store.ts";
import { chosenApps } from "./apps.ts";
import { oneOf, parse } from "./arguments.ts";
import { scopeOf } from "./check-scope.ts";
import { progress } from "./output.ts";
import { workingPolicy } from "./policies.ts";
import { FORMATS, printVerdict } from "./report.ts";

const OPTIONS = {
  open: { type: "string" },
  steps: { type: "string" },
  approve: { type: "boolean" },
  base: { type: "string" },
  turn: { type: "boolean" },
  format: { type: "string", default: "text" },
} as const;

function givenFlows(open: string | undefined, steps: string | undefined): Flow[] | undefined {
  if (open !== undefined && steps !== undefined)
    throw new Failure("usage", "choose --open or --steps");
  if (open !== undefined)
    return readFlows("open", JSON.stringify([{ open: open.replace(/^\/?/, "/") }]));
  if (steps === undefined) return undefined;
  let text: string;
  try {
    text = decode(readFileSync(steps === "-" ? 0 : steps));
  } catch (error) {
    throw new Failure("usage", `cannot read ${steps}: ${causeOf(error)}`);
  }
  const flows = readFlows(steps === "-" ? "stdin" : steps, text);
  if (flows.length === 0) throw new Failure("usage", "--steps was given no step");
  return flows;
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, OPTIONS, 1);
  const format = oneOf("format", values.format, FORMATS);
  const flows = givenFlows(values.open, values.steps);
  if (flows && values.approve) throw new Failure("usage", "--approve is for the app's own flows");
  const repo = findRepo(process.cwd());
  const policy = await workingPolicy(repo);
  const apps = chosenApps(policy, positionals[0] ?? flows?.[0]?.app, flows !== undefined);
  const change =
    values.base !== undefined || values.turn
      ? (await scopeOf(repo, values, [])).change
      : uncommittedChange(repo);
  const request = { apps, flows, approves: values.approve };
  const verdict = await runGates({ ...change, leftOpen: [] }, policy, {
    repo,
    store: new Store(repo.gitDir),
    gates: ["runtime"],
    progress,
    verify: request,
    excusesOldFailures: values.base !== undefined,
  });
  return printVerdict(verdict, { change, policy, notChecked: [] }, format);
}
