import type { Policy } from "../config/policy.ts";
import { STAGES } from "../gates/gate.ts";
import type { Change } from "../model/change.ts";
import type { Verdict } from "../model/verdict.ts";
import {
  addResults,
  keepHandedOver,
  type Ran,
  type RunOptions,
  runStage,
} from "./running-gates.ts";
import { runStaticGates } from "./static-gates.ts";
import { strayConfigsOver } from "./stray-configs.ts";

const isBlocked = ({ findings }: Verdict): boolean =>
  findings.some(({ severity }) => severity === "block");

/** Takes a change through every stage, each only while nothing blocks. */
export async function runGates(
  change: Change,
  policy: Policy,
  options: RunOptions,
): Promise<Verdict> {
  let verdict = await runStaticGates(change, policy, options);
  let latest = change;
  const ran: Ran[] = [];
  for (const stage of STAGES.slice(1)) {
    if (isBlocked(verdict)) break;
    const earlier = [...verdict.findings, ...verdict.waived];
    const results = await runStage(stage, change, policy, { ...options, earlier });
    if (results.length === 0) continue;
    ran.push(...results);
    // A formatter or a generator may have written what the static stage has not seen.
    const retaken = results.some(({ mayHaveWritten }) => mayHaveWritten)
      ? await options.retake?.()
      : undefined;
    latest = retaken ?? latest;
    const isStale = retaken || results.some(({ rewroteFiles }) => rewroteFiles);
    if (isStale) verdict = await runStaticGates(latest, policy, options);
    addResults(verdict, isStale ? ran : results, policy, options);
  }
  keepHandedOver(verdict, change, options);
  const strays = strayConfigsOver(options.repo, latest.paths, policy.ignores);
  if (strays.length > 0) verdict.remarks = [...(verdict.remarks ?? []), ...strays];
  return verdict;
}
