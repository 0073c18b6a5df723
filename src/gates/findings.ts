import { manuals } from "../../generated/manuals.ts";
import type { Finding, Span, Unchecked } from "../model/finding.ts";
import { CONFIG } from "../model/layout.ts";
import { Lines } from "../model/lines.ts";
import type { RuleManual } from "../model/rule.ts";
import { maskSecrets } from "../secrets/mask.ts";
import { digest } from "../system/digest.ts";

export interface FileResult {
  findings: Finding[];
  unchecked: Unchecked[];
}

export interface SourceFile {
  path: string;
  text: string;
  lines: Lines;
}

export interface Fault {
  rule: string;
  span: Span;
  message: string;
  /**
   * The code that identifies the fault, without layout. Only its digest is kept, since it may hold
   * a secret.
   */
  code: string;
  parts?: string[];
  shape?: string;
}

export function manualOf(id: string): RuleManual {
  const manual = manuals.find((candidate) => candidate.id === id);
  if (!manual) throw new Error(`no rule ${id}`);
  return manual;
}

export function findingOf(
  file: SourceFile,
  fault: Fault,
  manual: Pick<RuleManual, "gate" | "severity" | "fix"> = manualOf(fault.rule),
): Finding {
  const { gate, severity, fix } = manual;
  return {
    gate,
    rule: fault.rule,
    severity,
    file: file.path,
    ...file.lines.positionAt(fault.span.start),
    message: fault.message,
    fix,
    span: { start: fault.span.start, end: fault.span.end },
    identity: {
      code: digest(fault.code),
      parts: (fault.parts ?? []).map(digest),
      shape: fault.shape,
    },
  };
}

export function merged(results: FileResult[]): FileResult {
  return {
    findings: results.flatMap(({ findings }) => findings),
    unchecked: results.flatMap(({ unchecked }) => unchecked),
  };
}

/** A finding about something that the config defines, such as a command. */
export function findingInConfig(line: number, fault: Omit<Fault, "span">): Finding {
  return {
    ...findingOf(
      { path: CONFIG, text: "", lines: new Lines("") },
      { ...fault, message: maskSecrets(fault.message), span: { start: 0, end: 0 } },
    ),
    line,
  };
}
