import type { Severity } from "../model/finding.ts";

/** Faults that let a stranger run code, read a database, or act with the project's own keys. */
const CRITICAL = /^CWE-(?:78|89|95|347|502|798|943|1336)$/;

/** A score in one of code scanning's bands: critical from 9, high from 7, medium from 4, or low. */
export function securitySeverity(cwe: string | undefined, severity: Severity): string {
  const scores = { block: CRITICAL.test(cwe ?? "") ? "9.5" : "8.0", disclose: "5.5", warn: "3.0" };
  return scores[severity];
}
