import { coverageOf } from "../model/app-run.ts";
import type { Finding } from "../model/finding.ts";
import type { Outcome, Verdict } from "../model/verdict.ts";
import { maskSecrets } from "../secrets/mask.ts";

function publicFields({
  gate,
  rule,
  severity,
  file,
  line,
  column,
  message,
  fix,
  detail,
  trace,
  isUncertain,
  waiver,
}: Finding): object {
  return {
    gate,
    rule,
    severity,
    file,
    line,
    column,
    message,
    fix,
    detail,
    trace: trace?.map(({ span, ...step }) => step),
    uncertain: isUncertain,
    reason: waiver,
  };
}

export function jsonReport(verdict: Verdict, outcome: Outcome, more: object = {}): string {
  const report = {
    version: 1,
    verdict: outcome,
    gates: verdict.gates,
    findings: verdict.findings.map(publicFields),
    waived: verdict.waived.map(publicFields),
    unchecked: verdict.unchecked.map(({ file, check, cause }) => ({ file, check, cause })),
    notAnalysed: verdict.notAnalysed ?? [],
    preexisting: verdict.preexisting.length + verdict.handedOver.length,
    apps: verdict.apps?.map((run) => ({ ...run, coverage: coverageOf(run) })),
    remarks: verdict.remarks,
    ...more,
  };
  return JSON.stringify(
    report,
    (_, value: unknown) => (typeof value === "string" ? maskSecrets(value) : value),
    2,
  );
}
