import { FactStore } from "../../../graph/facts.ts";
import { fileOf, Graph, isSource } from "../../../graph/graph.ts";
import type { Tree } from "../../../graph/tree.ts";
import { isTestFile } from "../../../languages/index.ts";
import { type AppRun, type ChangedFunction, namesOf } from "../../../model/app-run.ts";
import type { Finding } from "../../../model/finding.ts";
import type { Store } from "../../../system/storage/store.ts";
import { findingInConfig } from "../../findings.ts";
import type { Planned } from "../plan.ts";

const PASSES_EXPORTS_ON = /(?:^|\/)(?:index\.[cm]?[jt]sx?|__init__\.py)$/;

const isSame = (a: ChangedFunction, b: ChangedFunction): boolean =>
  a.file === b.file && a.line === b.line && a.name === b.name;

/** An API's function may run only under the flows of the page that needs it. */
export function ranAnywhere(own: ChangedFunction, measured: ChangedFunction[]): ChangedFunction {
  const answers = measured.filter((other) => isSame(own, other)).map(({ ran }) => ran);
  if (answers.includes(true)) return { ...own, ran: true };
  return { ...own, ran: answers.includes(null) ? null : false };
}

/** The files that tests import, directly or through a folder's index. */
async function testedFiles(tree: Tree, store: Store): Promise<Set<string>> {
  const facts = new FactStore(store);
  const graph = new Graph(tree, facts);
  const tests = tree
    .paths()
    .filter((path) => isTestFile(path) && isSource(path) && !/\.stories\./.test(path));
  await graph.load(tests);
  const importers = new Set(tests);
  const tested = new Set<string>();
  for (const importer of importers) {
    await graph.load([importer]);
    for (const edge of graph.edgesOf(importer)) {
      const file = edge.import.isTypeOnly ? undefined : fileOf(edge);
      if (file) tested.add(file);
      if (file && PASSES_EXPORTS_ON.test(file)) importers.add(file);
    }
  }
  facts.save(tree);
  return tested;
}

function flowToWrite(
  { name, app, logins }: Planned,
  { pages }: AppRun,
  first: ChangedFunction,
): string[] {
  const [login] = logins.keys();
  const [page] = pages.toSorted((a, b) => Number(b.visited) - Number(a.visited));
  const onPage = [`open: ${page?.route ?? "/PATH"}`, "click: WHAT_CALLS_IT", "see: ITS_RESULT"];
  const byRequest = [`{ request: ${requestFor(first)}, expect: { status: 200 } }`];
  const isHandler = /^(?:get|post|put|patch|delete)\b/i.test(first.name);
  const served = isHandler ? byRequest : onPage;
  const steps = app.start ? [...(login ? [`as: ${login}`] : []), ...served] : ["exec: THE_COMMAND"];
  const unvisited = pages.filter(({ visited }) => !visited).slice(0, 3);
  return [
    ...unvisited.map(({ route, cause }) => `${route} was not visited, since ${cause}.`),
    `Write flows/${name}-NAME.flow.yaml along these lines:`,
    `app: ${name}`,
    "steps:",
    ...steps.map((step) => `  - ${step}`),
  ];
}

/** A route's handler is named by its method and path, as in `post /api/items`. */
function requestFor({ name }: ChangedFunction): string {
  const [method = "", path = "/PATH"] = name.split(" ");
  return `${method.toUpperCase()} ${path}`;
}

function findingAt(
  { file, line }: ChangedFunction,
  rule: string,
  message: string,
  code: string,
): Finding {
  return { ...findingInConfig(line, { rule, message, code }), file };
}

/** What to say of the changed functions that an app's run did not reach. */
export async function coverageFindings(
  planned: Planned,
  run: AppRun,
  tree: Tree,
  store: Store,
): Promise<Finding[]> {
  const missed = run.functions.filter(({ ran }) => ran === false);
  const findings = missed.map((one) => {
    const message = `\`${one.name}\` changed, and no flow of ${run.name} ran it`;
    return findingAt(
      one,
      "change-not-exercised",
      message,
      `${run.name} change-not-exercised ${message}`,
    );
  });
  const [first] = missed;
  if (!first || missed.length < run.functions.length) return findings;
  const tested = await testedFiles(tree, store);
  if (missed.some(({ file }) => tested.has(file))) return findings;
  const names = namesOf(missed);
  const message = `none of the change ran in ${run.name}, and no test imports it: ${names}`;
  const neverRan = findingAt(first, "change-never-ran", message, `${run.name} change-never-ran`);
  return [{ ...neverRan, detail: flowToWrite(planned, run, first).join("\n") }, ...findings];
}
