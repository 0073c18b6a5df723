import { contentsNow, digestOf } from "../../change/contents.ts";
import { readEntry } from "../../change/work-tree.ts";
import type { Flow } from "../../config/flows.ts";
import { inputMatcher } from "../../config/globs.ts";
import type { Policy } from "../../config/policy.ts";
import { Tree } from "../../graph/tree.ts";
import type { AppRun } from "../../model/app-run.ts";
import type { Change } from "../../model/change.ts";
import { Failure } from "../../model/failure.ts";
import type { Finding } from "../../model/finding.ts";
import { CONFIG, isInside, SCREENSHOTS } from "../../model/layout.ts";
import { htmlReport } from "../../report/html.ts";
import { digest } from "../../system/digest.ts";
import { type FileResult, findingInConfig, merged } from "../findings.ts";
import { RunHistory } from "../run-history.ts";
import type { Workplace } from "../workplace.ts";
import { changedFunctions } from "./changed-functions.ts";
import { keep } from "./evidence.ts";
import { pagesOfChange } from "./pages.ts";
import { type Plan, type Planned, planApps, withNeeds } from "./plan.ts";
import { type Verified, verifyApp } from "./verify-app.ts";

/** What `verify` asks for. Without it, an app runs only when it is due and has not passed on these files. */
export interface Request {
  apps: string[];
  /** In place of the app's own flows, for a look at the page. */
  flows?: Flow[] | undefined;
  approves?: boolean | undefined;
  /** A build or a start is waited for as long as its log moves. */
  isPatient?: boolean | undefined;
}

export interface RuntimeResult extends FileResult {
  apps: AppRun[];
}

interface Scene extends Workplace {
  change: Change;
  contents: Map<string, string>;
  tree: Tree;
  plan: Plan;
}

async function verifyOne(planned: Planned, scene: Scene, request: Request | undefined): Promise<Verified | undefined> {
  const { change, contents, tree, plan, store, turnStart } = scene;
  const { name, app, flows } = planned;
  const apps = withNeeds(plan, name);
  const sources = apps.map((one) => inputMatcher(one.app.when));
  const isSource = (path: string): boolean => sources.some((matches) => matches(path));
  const isInput = (path: string): boolean =>
    isSource(path) || isInside(path, `${SCREENSHOTS}/${name}`) || flows.some(({ file }) => file === path);
  const paused = scene.carried
    .filter(({ finding, as }) => as === "paused" && finding.gate === "runtime")
    .map(({ finding }) => finding.identity.code);
  if (!request && paused.length === 0 && !change.paths.some((path) => isInput(path) || path === CONFIG)) return undefined;
  if (request?.flows)
    return verifyApp({
      ...scene,
      apps: [...apps.slice(0, -1), { ...planned, flows: request.flows }],
      pages: [],
      functions: [],
      shows: true,
    });

  const folder = app.cwd.replace(/^\.\/?|\/$/g, "");
  const functions = await changedFunctions(
    change,
    (path) => inputMatcher(app.when)(path) && (!!app.when || isInside(path, folder)),
  );
  const pages =
    app.start && change.references.length > 0 ? await pagesOfChange(app, change.paths.filter(isSource), tree, store) : [];
  const history = new RunHistory(store, ["app", name]);
  const inputs = digest(digestOf(contents, isInput) + JSON.stringify([apps, pages, functions]));
  if (!request && history.lastOn(inputs) === "passed") {
    return {
      findings: [],
      unchecked: [],
      run: { name, remembered: true, flows: [], pages: [], functions: [], canaries: [], blockedHosts: [] },
    };
  }
  const verified = await verifyApp({ ...scene, apps, pages, functions, approves: request?.approves });
  const excuse = (finding: Finding): Finding =>
    finding.severity === "block" && !paused.includes(finding.identity.code) && history.knew([finding.identity.code], turnStart)
      ? { ...finding, severity: "warn", isKnown: true, message: `${finding.message}, as before this turn` }
      : finding;
  const findings = verified.findings.map(excuse);
  // A run with warnings is not remembered, since they would not be told again.
  if (verified.unchecked.length === 0)
    history.add(inputs, findings.length > 0 ? findings.map(({ identity }) => identity.code) : undefined);
  return { ...verified, findings };
}

export async function runApps(
  policy: Policy,
  working: Policy,
  change: Change,
  place: Workplace,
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
          ...findingInConfig(Number(line), { rule: "step-failed", message: `the flow is not valid: ${message}`, code: message }),
          file,
        },
      ],
      unchecked: [],
      apps: [],
    };
  }
  const tree = Tree.of(repo, { read: (path) => readEntry(repo, path).content(), listing: () => new Map(contents) });
  const results: Verified[] = [];
  for (const planned of [...plan.values()].filter(({ name }) => request?.apps.includes(name) ?? true)) {
    const verified = await verifyOne(planned, { ...place, change, contents, tree, plan }, request);
    if (verified) results.push(verified);
  }
  const result = { ...merged(results), apps: results.map(({ run }) => run) };
  if (result.apps.some(({ remembered }) => !remembered))
    keep(
      repo,
      "report.html",
      htmlReport(result, (path) => readEntry(repo, path).bytes),
    );
  return result;
}
