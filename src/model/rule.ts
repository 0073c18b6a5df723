import type { Severity } from "./finding.ts";

export const FOCUSES = ["bugs", "simplify", "security"] as const;
export type Focus = (typeof FOCUSES)[number];
export const EFFORTS = ["low", "medium", "high", "max"] as const;
export type Effort = (typeof EFFORTS)[number];

/** What a rule tells people. It is the source of `explain`, the rule reference and the skill. */
export interface RuleManual {
  id: string;
  gate: string;
  severity: Severity;
  cwe?: string;
  /** For the rules of `review`. */
  focus?: Focus;
  effort?: Effort;
  title: string;
  why: string;
  fix: string;
  reports: string;
  leaves: string;
  examples: { file: string; bad: string; good: string }[];
}
