import type { Contents } from "../../change/contents.ts";
import type { Policy } from "../../config/policy.ts";
import { Tree } from "../../graph/tree.ts";
import { listenTo } from "../../runners/listen.ts";
import type { RunContext } from "../run-context.ts";
import { type Ran, runScript } from "../run-script.ts";
import { TestReports } from "../test-reports.ts";
import { runInBatches } from "./batches.ts";
import { type Job, scriptOf } from "./job.ts";
import { soleSuiteOf } from "./sole-suite.ts";

/** Runs a command, and keeps its runner's report, so that no later gate must run it again. */
export async function runWithReport(
  job: Job,
  contents: Contents,
  policy: Policy,
  place: RunContext,
): Promise<Ran> {
  const { repo, store } = place;
  const script = scriptOf(job, repo.root, place);
  const { rules } = policy.config;
  const isWanted = rules["tests-not-run"] !== "off" || rules["tests-miss-change"] !== "off";
  if (!isWanted || job.files.length > 0) return runInBatches(script);
  const tree = Tree.ofWorkTree(repo, contents);
  const suite = soleSuiteOf(job, policy, tree);
  const listener = suite && listenTo(suite, tree, job.command.env);
  const ran = await runScript({ ...script, env: { ...script.env, ...listener?.env } });
  const report = listener?.finish();
  // A run that failed may have stopped at its first failure.
  if (suite && report && ran.is === "passed") {
    const reports = new TestReports(store, policy);
    reports.set(reports.keyOf(suite, tree), report);
  }
  return ran;
}
