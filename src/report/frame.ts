import type { Colors } from "picocolors/types";
import type { Finding } from "../model/finding.ts";
import type { Lines } from "../model/lines.ts";
import { withoutControls } from "./plain.ts";

const WIDTH = 120;

const shown = (code: string): string =>
  withoutControls(code.replaceAll("\t", "  ").replace(/\*{9,}/g, "********"));

/** The finding's line between its neighbours, underlined. The lines must be masked already. */
export function codeFrame(finding: Finding, lines: Lines, colors: Colors): string[] {
  const numbers = [finding.line - 1, finding.line, finding.line + 1].filter(
    (line) => line >= 1 && line <= lines.count,
  );
  const gutter = String(finding.line + 1).length;
  const row = (label: string, code: string): string =>
    `  ${colors.dim(`${label.padStart(gutter)} |`)} ${code}`.trimEnd();
  const own = lines.textOf(finding.line);
  const start = shown(own.slice(0, finding.column - 1)).length;
  const length = shown(
    own.slice(finding.column - 1).slice(0, finding.span.end - finding.span.start),
  ).length;
  const from = start > WIDTH - 20 ? start - 40 : 0;

  return numbers.flatMap((line) => {
    const text = shown(lines.textOf(line));
    const lead = from > 0 && text.length > from ? "…" : "";
    const visible = row(
      String(line),
      lead + text.slice(from, from + WIDTH) + (text.length > from + WIDTH ? "…" : ""),
    );
    const marks = "^".repeat(Math.max(1, Math.min(length, from + WIDTH - start)));
    return line === finding.line
      ? [visible, row("", " ".repeat(lead.length + start - from) + colors.red(marks))]
      : [visible];
  });
}
