import { readEntry } from "../../change/work-tree.ts";
import { ANONYMOUS, type App, type Flow, isService, readFlows } from "../../config/flows.ts";
import type { Policy } from "../../config/policy.ts";
import { textOf } from "../../model/change.ts";
import { Failure } from "../../model/failure.ts";
import { CONFIG, isFlowFile, isInside } from "../../model/layout.ts";
import type { Repo } from "../../system/git/repo.ts";

export interface Planned {
  name: string;
  app: App;
  line: number;
  flows: Flow[];
  logins: Map<string, Flow>;
  /** The paths that are meant to need no login. */
  public: string[];
}

export type Plan = Map<string, Planned>;

function ownerOf(flow: Flow, plan: Plan): Planned {
  const all = [...plan.values()].filter(({ app }) => !isService(app) || plan.size === 1);
  const around = all
    .filter(({ app }) => isInside(flow.file, app.cwd.replace(/^\.\/?|\/$/g, "")))
    .sort((a, b) => b.app.cwd.length - a.app.cwd.length);
  const [first, second] = all.length === 1 ? all : around;
  const nearest = first?.app.cwd === second?.app.cwd ? undefined : first;
  const owner = flow.app === undefined ? nearest : plan.get(flow.app);
  if (!owner)
    throw new Failure(
      "config",
      `${flow.file}:1: \`app\` must name one of ${[...plan.keys()].join(", ")}`,
    );
  return owner;
}

/** Why the `hiddenFrom` at this place of a flow cannot be carried out, if it cannot. */
function flawOfHiding({ name, logins }: Planned, flow: Flow, at: number): string | undefined {
  const step = flow.steps[at];
  if (!step || !("hiddenFrom" in step)) return undefined;
  if (flow.isLogin) return "a login cannot hold a `hiddenFrom` step";
  const names = [...logins.keys(), ANONYMOUS];
  if (step.hiddenFrom.some((one) => !names.includes(one)))
    return `\`hiddenFrom\` must name logins of ${name}: ${names.join(", ")}`;
  const earlier = flow.steps.slice(0, at);
  const switched = earlier.findLastIndex((one) => "as" in one);
  const owner = earlier[switched];
  if (owner && "as" in owner && owner.as !== ANONYMOUS && step.hiddenFrom.includes(owner.as))
    return `\`hiddenFrom\` names ${owner.as}, as whom the flow runs`;
  return earlier.slice(switched + 1).some((one) => "open" in one || "request" in one)
    ? undefined
    : "`hiddenFrom` needs an `open` or a `request` before it, by the same user";
}

export function checkLogins(planned: Planned, flows: Flow[]): void {
  const { name, logins } = planned;
  for (const flow of flows) {
    const { steps, file, lineOf, isLogin } = flow;
    for (const at of steps.keys()) {
      const flaw = flawOfHiding(planned, flow, at);
      if (flaw) throw new Failure("config", `${file}:${lineOf(at)}: ${flaw}`);
    }
    const at = steps.findIndex(
      (step) => "as" in step && (isLogin || (step.as !== ANONYMOUS && !logins.has(step.as))),
    );
    if (at < 0) continue;
    const fault = isLogin
      ? "a login cannot hold an `as` step"
      : `\`as\` must name a login of ${name}: ${[...logins.keys(), ANONYMOUS].join(", ")}`;
    throw new Failure("config", `${file}:${lineOf(at)}: ${fault}`);
  }
}

function flowsUnder(key: "flows" | "logins", app: string, source: Policy): [string, Flow][] {
  const isLogin = key === "logins";
  return Object.entries(source.config.apps[app]?.[key] ?? {}).map(([name, steps]) => [
    name,
    {
      name: isLogin ? `login ${name}` : name,
      steps,
      file: CONFIG,
      lineOf: (at) => source.lineOf(["apps", app, key, name, at]),
      isLogin,
    },
  ]);
}

/**
 * Flows, logins and public paths are like tests, so they come from the working tree, and so does an app that the
 * policy does not know yet.
 */
export function planApps(
  repo: Repo,
  policy: Policy,
  working: Policy,
  files: Iterable<string>,
): Plan {
  const plan: Plan = new Map();
  for (const [name, app] of Object.entries({ ...working.config.apps, ...policy.config.apps })) {
    const source = Object.hasOwn(working.config.apps, name) ? working : policy;
    const flows = flowsUnder("flows", name, source).map(([, flow]) => flow);
    const logins = new Map(flowsUnder("logins", name, source));
    const open = source.config.apps[name]?.public ?? [];
    plan.set(name, { name, app, line: source.lineOf(["apps", name]), flows, logins, public: open });
  }
  for (const file of [...files]
    .filter((path) => isFlowFile(path) && !policy.ignores(path))
    .sort()) {
    for (const flow of readFlows(file, textOf(readEntry(repo, file).content()) ?? ""))
      ownerOf(flow, plan).flows.push(flow);
  }
  for (const planned of plan.values())
    checkLogins(planned, [...planned.logins.values(), ...planned.flows]);
  return plan;
}

/** An app after all that it needs. */
export function withNeeds(plan: Plan, name: string): Planned[] {
  const own = plan.get(name);
  return own
    ? [...new Set([...own.app.needs.flatMap((other) => withNeeds(plan, other)), own])]
    : [];
}
