import { wholeRepo } from "../change/scopes.ts";
import type { Policy } from "../config/policy.ts";
import type { RunningContext, RunResult, Stage } from "../gates/gate.ts";
import type { RunContext } from "../gates/run-context.ts";
import { withSeverities } from "../gates/severities.ts";
import type { Change } from "../model/change.ts";
import { type Finding, worstFirst } from "../model/finding.ts";
import type { Verdict } from "../model/verdict.ts";
import { contextOf, isWanted, listOf, type Options } from "./options.ts";
import { runStaticGates } from "./static-gates.ts";
import { statusesOf } from "./statuses.ts";

export interface RunOptions
  extends Omit<Options, "repo">,
    Omit<RunContext, "changed" | "leftOpen" | "baseline"> {
  /** The policy for the gates that run code, where it is not that of the static ones. */
  runPolicy?: Policy;
  /** Set where a failure that the baseline has too only warns, as it always does in a turn. */
  excusesOldFailures?: boolean;
  earlier?: Finding[];
  /** Takes the change anew after the project's code has run. Undefined if it is as it was. */
  retake?(): Promise<Change | undefined>;
}

export interface Ran extends RunResult {
  name: string;
  title: string | undefined;
  ms: number;
  mayHaveWritten: boolean;
}

function runningContextOf(change: Change, policy: Policy, options: RunOptions): RunningContext {
  const { repo, store, turnStart, deadline, progress, runPolicy = policy } = options;
  return {
    ...contextOf(change, runPolicy, options),
    run: {
      repo,
      store,
      turnStart,
      deadline,
      progress,
      changed: change.paths,
      leftOpen: change.leftOpen,
      baseline: turnStart !== undefined || options.excusesOldFailures ? change : undefined,
    },
    earlier: options.earlier ?? [],
    checkWholeRepo: () => runStaticGates(wholeRepo(repo), policy, { repo, deadline }),
  };
}

/** Runs the gates of one stage that have something to do. */
export async function runStage(
  stage: Stage,
  change: Change,
  policy: Policy,
  options: RunOptions,
): Promise<Ran[]> {
  const results: Ran[] = [];
  for (const gate of listOf(options)) {
    if (gate.stage === "static" || gate.stage !== stage || !isWanted(gate, options)) continue;
    const started = performance.now();
    const context = runningContextOf(change, policy, options);
    const result = await gate.check(context);
    if (result?.findings.some(({ severity, isKnown }) => severity === "block" || isKnown)) {
      const { withNeighbours } = await import("../gates/run-neighbours.ts");
      result.findings = withNeighbours(result.findings, change, context.run);
    }
    if (result)
      results.push({
        ...result,
        name: gate.name,
        title: gate.title,
        mayHaveWritten: !gate.onlyReads,
        ms: performance.now() - started,
      });
  }
  return results;
}

export function addResults(
  verdict: Verdict,
  results: Ran[],
  policy: Policy,
  options: RunOptions,
): void {
  const times = new Map<string, number>();
  for (const { name, title, ms, findings, unchecked, notes } of results) {
    // A known failure stays a warning, whatever severity the config gives its rule.
    for (const finding of findings)
      verdict.findings.push(
        ...(finding.isKnown ? [finding] : withSeverities([finding], options.runPolicy ?? policy)),
      );
    verdict.unchecked.push(...unchecked);
    const remarks = [...(verdict.remarks ?? []), ...(notes?.remarks ?? [])];
    const what = title ?? `the ${name} gate`;
    const own = notes?.timings ?? [{ gate: name, what, seconds: ms / 1000 }];
    const timings = [...(verdict.timings ?? []), ...own];
    Object.assign(verdict, notes, { timings }, remarks.length > 0 && { remarks });
    times.set(name, ms + (times.get(name) ?? 0));
  }
  verdict.findings.sort(worstFirst);
  const fresh = statusesOf(listOf(options), times, verdict, false).filter(({ gate }) =>
    times.has(gate),
  );
  verdict.gates = verdict.gates.map((old) => fresh.find(({ gate }) => gate === old.gate) ?? old);
}

/** A handed-over failure of a run stays in the report until its gate has run without it. */
export function keepHandedOver(verdict: Verdict, { leftOpen }: Change, options: RunOptions): void {
  const comparingRuns = listOf(options).filter(({ compares }) => compares === "runs");
  for (const { finding } of leftOpen) {
    if (!comparingRuns.some(({ name }) => name === finding.gate)) continue;
    const hasRun = verdict.gates.some(
      ({ gate, status }) => gate === finding.gate && status !== "skipped",
    );
    const stands = verdict.findings.some(
      (one) => one.isKnown && one.identity.code === finding.identity.code,
    );
    if (stands || !hasRun) verdict.handedOver.push(finding);
  }
}
