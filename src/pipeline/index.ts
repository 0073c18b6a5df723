import { join } from "node:path";
import { workingGateFiles } from "../change/gate-files.ts";
import { hasGoal } from "../change/goal.ts";
import type { Policy } from "../config/policy.ts";
import { type FileResult, merged } from "../gates/findings.ts";
import type { RunContext } from "../gates/run-context.ts";
import type { Request } from "../gates/runtime/index.ts";
import type { Change } from "../model/change.ts";
import { GATES, type GateName, worstFirst } from "../model/finding.ts";
import { CONFIG } from "../model/layout.ts";
import { statusOf, type Verdict } from "../model/verdict.ts";
import { readTextIfPresent } from "../system/storage/files.ts";
import { withSeverities } from "./severities.ts";
import { type Options, runStaticGates } from "./static-gates.ts";

export interface Run extends Omit<Options, "repo">, Omit<RunContext, "changed" | "leftOpen"> {
  /** The policy for the gates that run code, where it is not that of the static ones. */
  runPolicy?: Policy;
  holdsToGoal?: boolean;
  /** Set by `verify`, which runs apps whatever changed. */
  request?: Request;
}

const isBlocked = ({ findings }: Verdict): boolean =>
  findings.some(({ severity }) => severity === "block");

function record(
  verdict: Verdict,
  gate: GateName,
  result: FileResult,
  started: number,
  policy: Policy,
): void {
  // A known failure stays a warning, whatever severity the config gives its rule.
  const findings = result.findings.flatMap((finding) =>
    finding.isKnown ? [finding] : withSeverities([finding], policy),
  );
  verdict.findings = [...verdict.findings, ...findings].sort(worstFirst);
  verdict.unchecked.push(...result.unchecked);
  const ms = Math.round(performance.now() - started);
  verdict.gates = verdict.gates.map((old) =>
    old.gate === gate ? { gate, status: statusOf(gate, verdict, false), ms } : old,
  );
}

/** A handed-over failure stays in the report until its gate has run without it. */
function keepHandedOver(verdict: Verdict, { leftOpen }: Change): void {
  for (const { finding } of leftOpen.filter(
    ({ finding: { gate } }) => gate === "commands" || gate === "runtime",
  )) {
    const hasRun = verdict.gates.some(
      ({ gate, status }) => gate === finding.gate && status !== "skipped",
    );
    const stands = verdict.findings.some(
      (one) => one.isKnown && one.identity.code === finding.identity.code,
    );
    if (stands || !hasRun) verdict.handedOver.push(finding);
  }
}

/**
 * The policy of the working tree. A broken one is reported by the integrity gate, and leaves the
 * present one in force.
 */
async function workingOr(policy: Policy, { repo, turnStart }: Run): Promise<Policy> {
  if (turnStart === undefined || !/^apps\b/m.test(readTextIfPresent(join(repo.root, CONFIG)) ?? ""))
    return policy;
  const { loadPolicy } = await import("../config/policy.ts");
  return loadPolicy((folders) => workingGateFiles(repo, folders)).catch(() => policy);
}

/**
 * The static gates together, then the commands and the goal, then the apps. Each runs only while
 * nothing blocks.
 */
export async function runGates(change: Change, policy: Policy, run: Run): Promise<Verdict> {
  const { runPolicy = policy, gates = GATES } = run;
  const place: RunContext = { ...run, changed: change.paths, leftOpen: change.leftOpen };
  const hasWork = change.paths.length > 0;
  let verdict = await runStaticGates(change, policy, run);

  if (gates.includes("commands") && !isBlocked(verdict)) {
    const started = performance.now();
    const hasCommands = hasWork && Object.keys(runPolicy.config.commands).length > 0;
    const commands = hasCommands
      ? await (await import("../gates/commands/index.ts")).runCommands(runPolicy, place)
      : undefined;
    if (commands?.rewroteFiles) verdict = await runStaticGates(change, policy, run);
    const goal =
      run.holdsToGoal && hasGoal(run.store)
        ? await (await import("./goal.ts")).checkGoal(policy, place)
        : undefined;
    verdict.metGoal = goal?.met;
    if (commands?.due.length || goal)
      record(verdict, "commands", merged([commands ?? [], goal ?? []].flat()), started, runPolicy);
  }
  if (gates.includes("runtime") && !isBlocked(verdict) && (hasWork || run.request)) {
    const started = performance.now();
    const working = await workingOr(runPolicy, run);
    const hasApps = [working, runPolicy].some(({ config }) => Object.keys(config.apps).length > 0);
    const result = hasApps
      ? await (await import("../gates/runtime/index.ts")).runApps(
          runPolicy,
          working,
          change,
          place,
          run.request,
        )
      : undefined;
    if (result && result.apps.length + result.findings.length > 0) {
      verdict.apps = result.apps;
      record(verdict, "runtime", result, started, runPolicy);
    }
  }
  keepHandedOver(verdict, change);
  return verdict;
}
