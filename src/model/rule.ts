import type { GateName, Severity } from "./finding.ts";

/** What a rule tells people. It is the source of `explain`, the rule reference and the skill. */
export interface RuleManual {
  id: string;
  gate: GateName;
  severity: Severity;
  cwe?: string;
  title: string;
  why: string;
  fix: string;
  reports: string;
  leaves: string;
  examples: { file: string; bad: string; good: string }[];
}
