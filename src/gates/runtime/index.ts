import { contentsNow, digestOf } from "../../change/contents.ts";
import { readEntry } from "../../change/work-tree.ts";
import { type Flow, isOnlyNeeded, isService } from "../../config/flows.ts";
import { inputMatcher } from "../../config/globs.ts";
import type { Policy } from "../../config/policy.ts";
import { Tree } from "../../graph/tree.ts";
import type { AppRun } from "../../model/app-run.ts";
import type { Change } from "../../model/change.ts";
import { Failure } from "../../model/failure.ts";
import { CONFIG, isInside, SCREENSHOTS } from "../../model/layout.ts";
import { htmlReport } from "../../report/html.ts";
import { digest } from "../../system/digest.ts";
import { withLock } from "../../system/storage/lock.ts";
import { type FileResult, findingInConfig, merged } from "../findings.ts";
import type { RunContext } from "../run-context.ts";
import { changedFunctions } from "./coverage/changed-functions.ts";
import { coverageFindings, ranAnywhere } from "./coverage/findings.ts";
import { keep } from "./evidence.ts";
import { Looks } from "./looks/history.ts";
import { pagesOfChange } from "./pages.ts";
import { checkLogins, type Plan, type Planned, planApps, withNeeds } from "./plan.ts";
import type { Request } from "./request.ts";
import { LastResult } from "./verification/last-result.ts";
import { retold, unexcused, type Verified, verifyApp } from "./verification/verify-app.ts";

export interface RuntimeResult extends FileResult {
  apps: AppRun[];
}

interface Scene extends RunContext {
  change: Change;
  contents: Map<string, string>;
  tree: Tree;
  plan: Plan;
}

/** A service that names no files has none, or it would make every app that needs it always due. */
const sourceMatcher = ({ app }: Planned): ((path: string) => boolean) =>
  isService(app) && !app.when ? () => false : inputMatcher(app.when);

function ownsCode(planned: Planned): (path: string) => boolean {
  const folder = planned.app.cwd.replace(/^\.\/?|\/$/g, "");
  const isSource = sourceMatcher(planned);
  return (path) => isSource(path) && (!!planned.app.when || isInside(path, folder));
}

function lookAtPage(planned: Planned, scene: Scene, flows: Flow[]): Promise<Verified> {
  checkLogins(planned, flows);
  const apps = [...withNeeds(scene.plan, planned.name).slice(0, -1), { ...planned, flows }];
  return withLock(scene, () =>
    verifyApp({ ...scene, apps, pages: [], functions: [], shows: true }),
  );
}

async function verifyIfDue(
  planned: Planned,
  scene: Scene,
  request: Request | undefined,
): Promise<Verified | undefined> {
  const { change, contents, tree, plan, store, turnStart } = scene;
  const { name, app, flows, logins } = planned;
  const apps = withNeeds(plan, name);
  const sources = apps.map(sourceMatcher);
  const isSource = (path: string): boolean => sources.some((matches) => matches(path));
  const isInput = (path: string): boolean =>
    isSource(path) ||
    isInside(path, `${SCREENSHOTS}/${name}`) ||
    flows.some(({ file }) => file === path);
  const paused = scene.leftOpen
    .filter(({ finding, as }) => as === "paused" && finding.gate === "runtime")
    .map(({ finding }) => finding.identity.code);
  if (
    !request &&
    paused.length === 0 &&
    !change.paths.some((path) => isInput(path) || path === CONFIG)
  )
    return undefined;

  const owners = apps.map(ownsCode);
  const functions = await changedFunctions(change, (path) => owners.some((owns) => owns(path)));
  const changed = change.references.length > 0 ? change.paths.filter(isSource) : [];
  const pages =
    app.start && !isService(app) ? await pagesOfChange(app, changed, tree, store, change) : [];
  const inputs = digest(
    digestOf(contents, isInput) + JSON.stringify([apps, [...logins], pages, functions]),
  );
  const last = new LastResult(store, name, inputs);
  const { approves, isPatient } = request ?? {};
  const job = {
    ...scene,
    apps,
    pages,
    functions,
    approves,
    isPatient,
    looks: new Looks(store, name, turnStart),
  };
  const before =
    changed.length > 0 || scene.baseline
      ? { change, turnStart, excusesAll: !!scene.baseline }
      : undefined;
  const recall = (): Verified | undefined => {
    const recalled = request ? undefined : last.recall();
    return recalled && retold(recalled, job, before);
  };
  const verify = async (hasWaited: boolean): Promise<Verified> => {
    const isOutdated =
      hasWaited && digestOf(contentsNow(scene.repo), isInput) !== digestOf(contents, isInput);
    const verified = await verifyApp(job, before);
    const findings = verified.findings.map((finding) =>
      finding.isKnown && paused.includes(finding.identity.code) ? unexcused(finding) : finding,
    );
    if (!isOutdated) last.replace({ ...verified, findings });
    return { ...verified, findings };
  };
  // The run that held the lock may have been on the same files.
  return recall() ?? withLock(scene, async (hasWaited) => recall() ?? verify(hasWaited));
}

/** Leaves each app the functions that are its own, and says which of them ran in no app. */
async function withCoverage(
  results: Verified[],
  { plan, tree, store }: Scene,
): Promise<Verified[]> {
  const measured = results.flatMap(({ run }) => run.functions);
  const covered: Verified[] = [];
  for (const result of results) {
    const planned = plan.get(result.run.name) as Planned;
    const owns = ownsCode(planned);
    const functions = result.run.functions
      .filter(({ file }) => owns(file))
      .map((one) => ranAnywhere(one, measured));
    const run = { ...result.run, functions };
    covered.push({
      ...result,
      run,
      findings: [...result.findings, ...(await coverageFindings(planned, run, tree, store))],
    });
  }
  return covered;
}

function isWanted({ name, flows }: Planned, plan: Plan, request: Request | undefined): boolean {
  if (request?.apps.length === 1) return request.apps.includes(name);
  const apps = Object.fromEntries([...plan].map(([key, { app }]) => [key, app]));
  return (request?.apps.includes(name) ?? true) && (flows.length > 0 || !isOnlyNeeded(apps, name));
}

export async function runApps(
  policy: Policy,
  working: Policy,
  change: Change,
  place: RunContext,
  request?: Request,
): Promise<RuntimeResult> {
  const { repo } = place;
  const contents = contentsNow(repo);
  let plan: Plan;
  try {
    plan = planApps(repo, policy, working, request?.flows ? [] : contents.keys());
  } catch (error) {
    // The agent writes flows as it does tests, so a broken one is its to mend.
    const [, file = CONFIG, line = "1", message = ""] =
      (error instanceof Failure && !request && /^(.*?):(\d+): (.*)$/s.exec(error.message)) || [];
    if (!message) throw error;
    return {
      findings: [
        {
          ...findingInConfig(Number(line), {
            rule: "step-failed",
            message: `the flow is not valid: ${message}`,
            code: message,
          }),
          file,
        },
      ],
      unchecked: [],
      apps: [],
    };
  }
  const tree = Tree.ofWorkTree(repo, contents);
  const scene: Scene = { ...place, change, contents, tree, plan };
  const runs: Verified[] = [];
  for (const planned of [...plan.values()].filter((one) => isWanted(one, plan, request))) {
    const verified = await (request?.flows
      ? lookAtPage(planned, scene, request.flows)
      : verifyIfDue(planned, scene, request));
    if (verified) runs.push(verified);
  }
  const results = await withCoverage(runs, scene);
  const result = { ...merged(results), apps: results.map(({ run }) => run) };
  if (result.apps.some(({ remembered }) => !remembered))
    keep(
      repo,
      "report.html",
      htmlReport(result, (path) => readEntry(repo, path).bytes),
    );
  return result;
}
