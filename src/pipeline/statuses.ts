import type { Gate } from "../gates/gate.ts";
import { failsCheck, type GateResult, type Verdict } from "../model/verdict.ts";

/** How each gate has ended. `times` holds the milliseconds of those that ran, by their name. */
export function statusesOf(
  gates: Gate[],
  times: Map<string, number>,
  { findings, unchecked }: Verdict,
  strict: boolean,
): GateResult[] {
  const statusOf = (gate: Gate): GateResult["status"] => {
    if (!times.has(gate.name)) return "skipped";
    const own = findings.filter((finding) => finding.gate === gate.name);
    if (own.some((finding) => failsCheck(finding, strict))) return "failed";
    // What keeps every gate from a verdict is told with the first.
    return unchecked.some((item) => (item.gate ?? gates[0]?.name) === gate.name)
      ? "errored"
      : "passed";
  };
  return gates
    .filter((gate) => gates.find(({ name }) => name === gate.name) === gate)
    .filter((gate) => !gate.isExtra || times.has(gate.name))
    .map((gate) => ({
      gate: gate.name,
      status: statusOf(gate),
      ms: Math.round(times.get(gate.name) ?? 0),
    }));
}
