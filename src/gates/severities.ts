import type { Policy } from "../config/policy.ts";
import type { Finding } from "../model/finding.ts";

/** The findings under the severities that the config gives their rules. */
export function withSeverities(findings: Finding[], { config }: Policy): Finding[] {
  return findings.flatMap((finding) => {
    const severity = config.rules[finding.rule] ?? finding.severity;
    return severity === "off" ? [] : [finding.keepsSeverity ? finding : { ...finding, severity }];
  });
}
