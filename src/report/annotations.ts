import type { Outcome, Verdict } from "../model/verdict.ts";
import { describeNotAnalysed, describeUnchecked, detailLines, messageOf, plain } from "./plain.ts";

const LEVELS = { block: "error", disclose: "warning", warn: "notice" };

const data = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const property = (text: string): string => plain(text).replace(/[%:,]/g, encodeURIComponent);

/** The workflow commands by which GitHub Actions puts a finding beside its line. */
export function annotations(verdict: Verdict, outcome: Outcome): string {
  const { findings, waived, unchecked, notAnalysed } = verdict;
  const lines = [...findings, ...waived].map((finding) => {
    const { file, line, column, rule, severity, fix, waiver } = finding;
    const text = [
      messageOf(finding),
      ...detailLines(finding),
      plain(waiver === undefined ? fix : `Waived: ${waiver}`),
    ].join("\n");
    return (
      `::${waiver === undefined ? LEVELS[severity] : "warning"} file=` +
      `${property(file)},line=${line},col=${column},title=${property(rule)}::${data(text)}`
    );
  });
  return [
    ...lines,
    ...unchecked.map((item) => `::error title=not checked::${data(describeUnchecked(item))}`),
    ...describeNotAnalysed(notAnalysed).map((text) => `::notice title=not analysed::${text}`),
    `notyet: ${outcome}`,
  ].join("\n");
}
