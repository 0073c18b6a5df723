import type { Policy } from "../config/policy.ts";
import { STAGES } from "../gates/gate.ts";
import type { Change } from "../model/change.ts";
import type { Verdict } from "../model/verdict.ts";
import { addResults, keepHandedOver, type RunOptions, runStage } from "./running-gates.ts";
import { runStaticGates } from "./static-gates.ts";

const isBlocked = ({ findings }: Verdict): boolean =>
  findings.some(({ severity }) => severity === "block");

/** Takes a change through every stage, each only while nothing blocks. */
export async function runGates(
  change: Change,
  policy: Policy,
  options: RunOptions,
): Promise<Verdict> {
  let verdict = await runStaticGates(change, policy, options);
  for (const stage of STAGES.slice(1)) {
    if (isBlocked(verdict)) break;
    const earlier = [...verdict.findings, ...verdict.waived];
    const results = await runStage(stage, change, policy, { ...options, earlier });
    // A formatter or a generator may have written what the static stage has not seen.
    if (results.some(({ rewroteFiles }) => rewroteFiles))
      verdict = await runStaticGates(change, policy, options);
    addResults(verdict, results, policy, options);
  }
  keepHandedOver(verdict, change, options);
  return verdict;
}
