import type { Colors } from "picocolors/types";
import type { Finding, Severity } from "../model/finding.ts";
import { CONFIG } from "../model/layout.ts";
import { Lines } from "../model/lines.ts";
import { cached } from "../model/maps.ts";
import type { Outcome, Verdict } from "../model/verdict.ts";
import { maskSource } from "../secrets/mask.ts";
import { appLines } from "./apps.ts";
import { codeFrame } from "./frame.ts";
import {
  count,
  describeNotAnalysed,
  describeUnchecked,
  detailLines,
  messageOf,
  placeOf,
  plain,
} from "./plain.ts";

const SEVERITY_COLOR = {
  block: "red",
  disclose: "magenta",
  warn: "yellow",
} as const satisfies Record<Severity, keyof Colors>;
const OUTCOME_COLOR = {
  pass: "green",
  fail: "red",
  incomplete: "yellow",
} as const satisfies Record<Outcome, keyof Colors>;

function summary(verdict: Verdict, files: number): string {
  const withSeverity = (severity: Severity): number =>
    verdict.findings.filter((finding) => finding.severity === severity).length;
  const amounts: [number, string][] = [
    [withSeverity("block"), "blocking"],
    [withSeverity("disclose"), "to disclose"],
    [withSeverity("warn"), "to note"],
    [verdict.waived.length, "waived"],
    [verdict.unchecked.length, "not checked"],
    [verdict.handedOver.length, "handed over earlier"],
    [verdict.preexisting.length, "already there"],
  ];
  const listed = amounts
    .filter(([amount]) => amount > 0)
    .map(([amount, label]) => `${amount} ${label}`);
  if (verdict.apps?.length) return listed.join(", ") || "no findings";
  return files === 0 && listed.length === 0
    ? "no files in scope"
    : `${listed.join(", ") || "no findings"} in ${count(files, "file")}`;
}

export interface TextInput {
  verdict: Verdict;
  outcome: Outcome;
  files: number;
  textOf(path: string): string | undefined;
}

export function textReport({ verdict, outcome, files, textOf }: TextInput, colors: Colors): string {
  const all = [
    ...verdict.findings,
    ...verdict.waived,
    ...verdict.handedOver,
    ...verdict.preexisting,
  ];
  const sources = new Map<string, Lines>();
  const maskedLines = (path: string): Lines =>
    cached(sources, path, () => {
      const hidden = all
        .filter(({ file, rule }) => file === path && rule === "secret-fallback")
        .map(({ span }) => span);
      return new Lines(maskSource(textOf(path) ?? "", hidden));
    });
  const explained = new Set<string>();
  const describe = (finding: Finding): string[] => {
    const severity = colors[SEVERITY_COLOR[finding.severity]](finding.severity);
    const fix = explained.has(finding.fix) ? "as above" : plain(finding.fix);
    explained.add(finding.fix);
    return [
      `${colors.bold(`${placeOf(finding)}:${finding.column}`)} ${severity} ${plain(finding.rule)}`,
      `  ${messageOf(finding)}`,
      ...(!finding.branch && finding.file !== CONFIG && textOf(finding.file)
        ? codeFrame(finding, maskedLines(finding.file), colors)
        : []),
      ...detailLines(finding).map((line) => `  ${colors.dim("|")} ${line}`),
      `  ${colors.cyan("fix:")} ${fix}`,
      "",
    ];
  };
  return [
    ...verdict.findings.flatMap(describe),
    ...appLines(verdict.apps ?? [], colors),
    ...(verdict.remarks ?? []).map(plain),
    ...verdict.waived.map(
      (finding) =>
        `${colors.yellow("waived")} ${placeOf(finding)} ` +
        `${plain(`${finding.rule}: ${finding.waiver}`)}`,
    ),
    ...verdict.handedOver.map(
      (finding) => `${colors.yellow("handed over")} ${placeOf(finding)} ${plain(finding.rule)}`,
    ),
    ...verdict.unchecked.map(
      (item) => `${colors.yellow("not checked")} ${describeUnchecked(item)}`,
    ),
    ...describeNotAnalysed(verdict.notAnalysed),
    `${colors.bold(colors[OUTCOME_COLOR[outcome]](outcome))}: ${summary(verdict, files)}`,
  ].join("\n");
}
