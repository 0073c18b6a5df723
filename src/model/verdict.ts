import type { AppRun } from "./app-run.ts";
import type { Finding, Unchecked } from "./finding.ts";

export interface GateResult {
  gate: string;
  status: "passed" | "failed" | "skipped" | "errored";
  ms: number;
}

/** How many of a change's files are in a language whose code no gate reads. */
export interface NotAnalysed {
  language: string;
  files: number;
}

/** How long one command or app of a gate ran. */
export interface Timing {
  gate: string;
  what: string;
  seconds: number;
}

export interface Verdict {
  gates: GateResult[];
  /** New findings, worst first. */
  findings: Finding[];
  /** Findings that a new waiver covers. */
  waived: Finding[];
  /** Findings that an earlier turn handed over and that still stand. */
  handedOver: Finding[];
  /** Findings that the baseline already had. */
  preexisting: Finding[];
  unchecked: Unchecked[];
  notAnalysed?: NotAnalysed[];
  /** The condition of the goal that this run found to be met. */
  metGoal?: string;
  apps?: AppRun[];
  timings?: Timing[];
  /** Sentences for the user that are no findings. */
  remarks?: string[];
  /** What keeps a verdict that passes from being called verified. */
  caveat?: string;
}

export type Outcome = "pass" | "fail" | "incomplete";

export function failsCheck(finding: Finding, strict: boolean): boolean {
  return finding.severity === "block" || (strict && finding.severity === "disclose");
}

export function outcomeOf(verdict: Verdict, strict: boolean): Outcome {
  if (verdict.findings.some((finding) => failsCheck(finding, strict))) return "fail";
  if (strict && verdict.waived.length > 0) return "fail";
  return verdict.unchecked.length > 0 ? "incomplete" : "pass";
}
