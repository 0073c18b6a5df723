import type { Policy } from "../config/policy.ts";
import type { GateContext, Pair, StaticGate } from "../gates/gate.ts";
import { withSeverities } from "../gates/severities.ts";
import { waiveLater } from "../gates/waivers.ts";
import { notAnalysedIn } from "../languages/unread.ts";
import type { Change } from "../model/change.ts";
import { type Finding, isSameFault, worstFirst } from "../model/finding.ts";
import type { Verdict } from "../model/verdict.ts";
import { type Compared, compareFiles, compareTrees } from "./novelty.ts";
import { contextOf, isWanted, listOf, type Options, readOnce } from "./options.ts";
import { statusesOf } from "./statuses.ts";

type List = "findings" | "waived" | "handedOver" | "preexisting";

function listFor(finding: Finding, old: Pair[1], mayWaive: boolean): List {
  const wasWaived = old?.finding.waiver !== undefined && !old.leftOpen;
  if (finding.waiver !== undefined && !wasWaived && mayWaive) return "waived";
  if (old?.leftOpen === "handed-over") return "handedOver";
  return old && !old.leftOpen ? "preexisting" : "findings";
}

function withoutWaiver({ waiver, ...finding }: Finding): Finding {
  if (waiver === undefined) return finding;
  const why = "its verify-ignore is void: the config sets agentMayIgnore to false";
  return { ...finding, message: `${finding.message} (${why})` };
}

const allNew = (findings: Finding[]): Compared["pairs"] =>
  findings.map((finding) => [finding, undefined]);

/** Runs a gate, and tells its new findings from old ones in the way that it declares. */
async function compare(gate: StaticGate, context: GateContext): Promise<Compared | undefined> {
  const { change, paths, deadline } = context;
  if (gate.compares === "files") {
    const scanner = await gate.check(context);
    if (!scanner) return undefined;
    const affected = await scanner.affected?.();
    const all = [...paths, ...(affected?.paths ?? [])];
    const { pairs, unchecked } = await compareFiles(change, all, scanner.scan, deadline);
    return {
      pairs: [
        ...((await scanner.arrange?.(pairs)) ?? pairs),
        ...allNew((await scanner.finish?.()) ?? []),
      ],
      unchecked: [...unchecked, ...(affected?.unchecked ?? [])],
    };
  }
  if (gate.compares === "trees") {
    const versions = await gate.check(context);
    return versions && compareTrees(versions, change.leftOpen);
  }
  const result = await gate.check(context);
  return result && { pairs: allNew(result.findings), unchecked: result.unchecked };
}

async function addTo(
  verdict: Verdict,
  gate: StaticGate,
  compared: Compared,
  context: GateContext,
): Promise<void> {
  const { change, policy } = context;
  // With nothing to compare against, no waiver is known to be new.
  const mayWaive = policy.config.agentMayIgnore || change.references.length === 0;
  for (const [found, old] of compared.pairs) {
    const takesWaiver = gate.waivers === "applied" && !gate.unwaivableRules?.includes(found.rule);
    const marked = takesWaiver ? await waiveLater(found, change, verdict) : found;
    for (const finding of withSeverities([marked], policy)) {
      const list = listFor(finding, old, mayWaive);
      verdict[list].push(list === "findings" ? withoutWaiver(finding) : finding);
    }
  }
  verdict.unchecked.push(...compared.unchecked);
}

function addBranch(verdict: Verdict, branch: string, other: Verdict): void {
  for (const list of ["findings", "waived"] as const) {
    const isShown = (finding: Finding): boolean =>
      verdict[list].some((one) => one.file === finding.file && isSameFault(finding, one));
    for (const finding of other[list].filter((one) => !isShown(one)))
      verdict[list].push({
        ...finding,
        branch,
        message: `on the branch ${branch}: ${finding.message}`,
      });
  }
  for (const item of other.unchecked)
    verdict.unchecked.push({ ...item, cause: `on the branch ${branch}, ${item.cause}` });
}

/** Runs the gates that only read a change, and keeps what is new. */
export async function runStaticGates(
  change: Change,
  policy: Policy,
  options: Options = {},
): Promise<Verdict> {
  const context = contextOf(readOnce(change), policy, options);
  const hidden = options.isMidTurn ? undefined : await change.hidden?.(policy.ignores);
  const unchecked = [...(options.notChecked ?? []), ...(hidden ?? [])];
  const verdict: Verdict = {
    gates: [],
    findings: [],
    waived: [],
    handedOver: [],
    preexisting: [],
    unchecked,
  };
  const times = new Map<string, number>();
  for (const gate of listOf(options)) {
    if (gate.stage !== "static" || !isWanted(gate, options)) continue;
    const started = performance.now();
    const compared = await compare(gate, context);
    if (!compared) continue;
    await addTo(verdict, gate, compared, context);
    times.set(gate.name, (times.get(gate.name) ?? 0) + performance.now() - started);
  }
  const forBranch = { ...options, notChecked: [], repo: undefined };
  for (const branch of change.branches ?? [])
    addBranch(verdict, branch.name, await runStaticGates(branch.change, policy, forBranch));
  // Where no secrets were searched for, the user has not asked for these files to be read.
  if (listOf(options).some((gate) => gate.findsSecrets && isWanted(gate, options)))
    verdict.notAnalysed = notAnalysedIn(
      [change, ...(change.branches ?? []).map((branch) => branch.change)].map((one) => ({
        paths: one.paths.filter((path) => !policy.ignores(path)),
        read: (path) => one.read(path),
      })),
    );
  for (const findings of [verdict.findings, verdict.waived]) findings.sort(worstFirst);
  verdict.gates = statusesOf(listOf(options), times, verdict, options.strict ?? false);
  return verdict;
}
