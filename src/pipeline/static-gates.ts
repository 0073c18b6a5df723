import type { Architecture } from "../config/architecture.ts";
import type { Policy } from "../config/policy.ts";
import { checkIntegrity } from "../gates/integrity/index.ts";
import type { Selection } from "../gates/review/review-file.ts";
import type { Change } from "../model/change.ts";
import {
  type Finding,
  GATES,
  type GateName,
  isSameFault,
  type RuleGroup,
  STATIC_GATES,
  type Unchecked,
  worstFirst,
} from "../model/finding.ts";
import { isInside, PORTABLE, SCREENSHOTS } from "../model/layout.ts";
import { statusOf, type Verdict } from "../model/verdict.ts";
import type { Repo } from "../system/git/repo.ts";
import { takesShortcuts } from "../system/self.ts";
import { Store } from "../system/storage/store.ts";
import { compareVersions, type Judged, judgeFiles, type Old } from "./novelty.ts";
import { scanFile } from "./scan-file.ts";
import { raisedRules } from "./selection.ts";
import { withSeverities } from "./severities.ts";
import { waiveLater } from "./waivers.ts";

export interface Options {
  /** The architecture gate needs the whole tree, and runs only where this gives it. */
  repo?: Repo | undefined;
  gates?: readonly GateName[];
  strict?: boolean;
  onlySecrets?: boolean;
  /** The review rules to run, in place of those that the config raises. */
  review?: Selection;
  /**
   * The time, in milliseconds since the epoch, after which the remaining files are left unchecked.
   */
  deadline?: number | undefined;
  /** What the caller already knows to be unchecked. */
  notChecked?: Unchecked[];
}

type Standing = "findings" | "waived" | "handedOver" | "preexisting";

function standingOf(finding: Finding, old: Old | undefined, mayWaive: boolean): Standing {
  const wasWaived = old?.finding.waiver !== undefined && !old.leftOpen;
  if (finding.waiver !== undefined && !wasWaived && mayWaive) return "waived";
  if (old?.leftOpen === "handed-over") return "handedOver";
  return old && !old.leftOpen ? "preexisting" : "findings";
}

function withoutWaiver({ waiver, ...finding }: Finding): Finding {
  if (waiver === undefined) return finding;
  return {
    ...finding,
    message: `${finding.message} (its verify-ignore is void: the config sets agentMayIgnore to false)`,
  };
}

function addBranch(verdict: Verdict, branch: string, other: Verdict): void {
  for (const standing of ["findings", "waived"] as const) {
    const isShown = (finding: Finding): boolean =>
      verdict[standing].some((one) => one.file === finding.file && isSameFault(finding, one));
    const more = other[standing].filter((finding) => !isShown(finding));
    verdict[standing].push(
      ...more.map((finding) => ({
        ...finding,
        branch,
        message: `on the branch ${branch}: ${finding.message}`,
      })),
    );
  }
  verdict.unchecked.push(
    ...other.unchecked.map((item) => ({
      ...item,
      cause: `on the branch ${branch}, ${item.cause}`,
    })),
  );
}

/** Below this, reading the cache costs more than it saves. */
const FILES_WORTH_CACHING = 100;

async function judgeSecurity(
  change: Change,
  paths: string[],
  policy: Policy,
  { repo, onlySecrets, deadline }: Options,
): Promise<Judged> {
  const isLarge = repo && !onlySecrets && paths.length > FILES_WORTH_CACHING && takesShortcuts();
  const cache = isLarge
    ? new (await import("./scan-cache.ts")).ScanCache(new Store(repo.gitDir), policy)
    : undefined;
  const judged = await judgeFiles(
    change,
    paths,
    (path, content) => cache?.scan(path, content) ?? scanFile(path, content, policy, onlySecrets),
    deadline,
  );
  cache?.save();
  return judged;
}

async function judgeIntegrity(change: Change, paths: string[]): Promise<Judged> {
  const { findings, unchecked } = await checkIntegrity(change, paths);
  const touchesGate =
    change.gateFileEdits.length > 0 ||
    change.clearedGoal ||
    change.paths.some((path) => isInside(path, SCREENSHOTS));
  const own = touchesGate
    ? (await import("../gates/integrity/gate-changed.ts")).gateChanges(change)
    : [];
  return { standings: [...findings, ...own].map((finding) => [finding, undefined]), unchecked };
}

async function judgeArchitecture(
  architecture: Architecture,
  policy: Policy,
  change: Change,
  paths: string[],
  repo: Repo,
): Promise<Judged> {
  const { checkArchitecture } = await import("../gates/architecture/index.ts");
  const { findings, earlierOnes, unchecked } = await checkArchitecture(
    architecture,
    policy,
    change,
    paths,
    repo,
  );
  const matches = compareVersions(findings, earlierOnes, change.leftOpen);
  const changed = new Set(paths);
  const isAskedFor = (finding: Finding): boolean =>
    change.covers?.(finding.file) ??
    (changed.has(finding.file) ||
      (change.references.length > 0 &&
        (!matches.has(finding) || !!matches.get(finding)?.leftOpen)));
  // Of the imports that make up a cycle, a new one in a changed file speaks for it.
  const rank = (finding: Finding): number =>
    Number(matches.has(finding)) * 2 + Number(!changed.has(finding.file));
  const groups = new Set<string>();
  const shown = findings
    .filter(isAskedFor)
    .sort((a, b) => rank(a) - rank(b))
    .filter(({ group }) => !group || (!groups.has(group) && groups.add(group)));
  return { standings: shown.map((finding) => [finding, matches.get(finding)]), unchecked };
}

/** Runs the static gates on a change and keeps what is new. */
export async function runStaticGates(
  change: Change,
  policy: Policy,
  options: Options = {},
): Promise<Verdict> {
  const wanted = (gate: RuleGroup): boolean =>
    (gate === "review" || (options.gates ?? GATES).includes(gate)) &&
    (gate === "security" || !options.onlySecrets);
  const openFiles = change.leftOpen.map(({ finding }) => finding.file);
  const paths = [...new Set([...change.paths, ...openFiles])].filter(
    (path) => path !== PORTABLE && !policy.ignores(path),
  );
  const verdict: Verdict = {
    gates: [],
    findings: [],
    waived: [],
    handedOver: [],
    preexisting: [],
    unchecked: [...(options.notChecked ?? [])],
  };
  // With nothing to compare against, no waiver is known to be new.
  const mayWaive = policy.config.agentMayIgnore || change.references.length === 0;
  const times = new Map<RuleGroup, number>();
  const run = async (gate: RuleGroup, check: () => Promise<Judged>): Promise<void> => {
    if (!wanted(gate)) return;
    const started = performance.now();
    const { standings, unchecked } = await check();
    for (const [found, old] of standings) {
      // The security gate's findings come with their waivers and severities.
      const marked =
        gate === "security"
          ? [found]
          : withSeverities([await waiveLater(found, change, verdict)], policy);
      for (const finding of marked) {
        const standing = standingOf(finding, old, mayWaive);
        verdict[standing].push(standing === "findings" ? withoutWaiver(finding) : finding);
      }
    }
    verdict.unchecked.push(...unchecked);
    times.set(gate, Math.round(performance.now() - started));
  };

  await run("security", () => judgeSecurity(change, paths, policy, options));
  const { architecture } = policy.config;
  const { repo } = options;
  if (architecture && repo)
    await run("architecture", () => judgeArchitecture(architecture, policy, change, paths, repo));
  await run("integrity", () => judgeIntegrity(change, paths));
  const selection =
    options.review ?? (STATIC_GATES.every(wanted) ? raisedRules(policy) : undefined);
  if (selection?.size)
    await run("review", async () =>
      (await import("./review.ts")).judgeReview(change, paths, policy, selection, repo),
    );
  for (const branch of change.branches ?? [])
    addBranch(
      verdict,
      branch.name,
      await runStaticGates(branch.change, policy, { ...options, notChecked: [], repo: undefined }),
    );
  for (const findings of [verdict.findings, verdict.waived]) findings.sort(worstFirst);
  const statusAt = (gate: RuleGroup) =>
    times.has(gate) ? statusOf(gate, verdict, options.strict ?? false) : "skipped";
  return {
    ...verdict,
    gates: [...GATES, ...(times.has("review") ? (["review"] as const) : [])].map((gate) => ({
      gate,
      status: statusAt(gate),
      ms: times.get(gate) ?? 0,
    })),
  };
}
