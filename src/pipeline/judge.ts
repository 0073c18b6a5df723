import type { Policy } from "../config/policy.ts";
import type { FileResult } from "../gates/findings.ts";
import { gateChanges } from "../gates/integrity/gate-changed.ts";
import type { Change, Content } from "../model/change.ts";
import { type Finding, GATES, type GateName, isSameFault, type Unchecked, worstFirst } from "../model/finding.ts";
import { PORTABLE } from "../model/layout.ts";
import { failsCheck, type GateResult, type Verdict } from "../model/verdict.ts";
import { compareWithReferences, type Old, sourceOf } from "./novelty.ts";
import { scanFile } from "./scan-file.ts";

export interface Options {
  gates?: readonly GateName[];
  strict?: boolean;
  onlySecrets?: boolean;
  /** The time, in milliseconds since the epoch, after which the remaining files are left unchecked. */
  deadline?: number;
  /** What the caller already knows to be unchecked. */
  gaps?: Unchecked[];
}

type Standing = "findings" | "waived" | "handedOver" | "preexisting";

function standingOf(finding: Finding, old: Old | undefined, mayWaive: boolean): Standing {
  const wasWaived = old?.finding.waiver !== undefined && !old.carried;
  if (finding.waiver !== undefined && !wasWaived && mayWaive) return "waived";
  if (old?.carried === "handed-over") return "handedOver";
  return old && !old.carried ? "preexisting" : "findings";
}

function withoutWaiver({ waiver, ...finding }: Finding): Finding {
  if (waiver === undefined) return finding;
  return { ...finding, message: `${finding.message} (its verify-ignore is void: the config sets agentMayIgnore to false)` };
}

function resultOf(gate: GateName, verdict: Verdict, options: Options, ms: number): GateResult {
  if (!(options.gates ?? GATES).includes(gate)) return { gate, status: "skipped", ms: 0 };
  const fails = verdict.findings.some((finding) => finding.gate === gate && failsCheck(finding, options.strict ?? false));
  const status = fails ? "failed" : gate === "security" && verdict.unchecked.length > 0 ? "errored" : "passed";
  return { gate, status, ms: Math.round(ms) };
}

function addBranch(verdict: Verdict, branch: string, other: Verdict): void {
  for (const standing of ["findings", "waived"] as const) {
    const isShown = (finding: Finding): boolean =>
      verdict[standing].some((one) => one.file === finding.file && isSameFault(finding, one));
    const more = other[standing].filter((finding) => !isShown(finding));
    verdict[standing].push(
      ...more.map((finding) => ({ ...finding, branch, message: `on the branch ${branch}: ${finding.message}` })),
    );
  }
  verdict.unchecked.push(...other.unchecked.map((gap) => ({ ...gap, cause: `on the branch ${branch}, ${gap.cause}` })));
}

/** Runs the gates on a change and keeps what is new. */
export async function judge(change: Change, policy: Policy, options: Options = {}): Promise<Verdict> {
  const gates = options.gates ?? GATES;
  const started = performance.now();
  const carriedFiles = change.carried.map(({ finding }) => finding.file);
  const paths = [...new Set([...change.paths, ...carriedFiles])].filter((path) => path !== PORTABLE && !policy.ignores(path));
  const scan = (path: string, content: Content): Promise<FileResult> => scanFile(path, content, policy, options.onlySecrets);

  const now: FileResult = { findings: [], unchecked: [] };
  const present = new Map<Finding, string>();
  for (const path of paths) {
    const isLate = Date.now() > (options.deadline ?? Infinity);
    const content: Content = isLate ? { kind: "unreadable", cause: "time ran out; run `notyet check`" } : change.read(path);
    const { findings, unchecked } = await scan(path, content);
    for (const finding of findings.filter(({ gate }) => gates.includes(gate))) {
      now.findings.push(finding);
      present.set(finding, sourceOf(finding, content));
    }
    if (gates.includes("security")) now.unchecked.push(...unchecked);
  }

  const { matches, unchecked } = await compareWithReferences(change, paths, now, present, scan);
  const verdict: Verdict = {
    gates: [],
    findings: [],
    waived: [],
    handedOver: [],
    preexisting: [],
    unchecked: [...(options.gaps ?? []), ...unchecked],
  };
  // With nothing to compare against, no waiver is known to be new.
  const mayWaive = policy.config.agentMayIgnore || change.references.length === 0;
  for (const finding of now.findings.sort(worstFirst)) {
    const standing = standingOf(finding, matches.get(finding), mayWaive);
    verdict[standing].push(standing === "findings" ? withoutWaiver(finding) : finding);
  }
  for (const branch of change.branches ?? [])
    addBranch(verdict, branch.name, await judge(branch.change, policy, { ...options, gaps: [] }));
  const scanned = performance.now();

  const severity = policy.config.rules["gate-changed"] ?? "disclose";
  if (gates.includes("integrity") && severity !== "off")
    verdict.findings.push(...gateChanges(change).map((finding) => ({ ...finding, severity })));
  verdict.findings.sort(worstFirst);

  const times: Record<GateName, number> = { security: scanned - started, integrity: performance.now() - scanned };
  return { ...verdict, gates: GATES.map((gate) => resultOf(gate, verdict, options, times[gate])) };
}
