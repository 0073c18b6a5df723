import type { Outcome, Verdict } from "../model/verdict.ts";
import { describeUnchecked, detailLines, messageOf, plain } from "./plain.ts";

const LEVELS = { block: "error", disclose: "warning", warn: "notice" };

const data = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const property = (text: string): string => plain(text).replace(/[%:,]/g, encodeURIComponent);

/** The workflow commands by which GitHub Actions puts a finding beside its line. */
export function annotations({ findings, waived, unchecked }: Verdict, outcome: Outcome): string {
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
    `notyet: ${outcome}`,
  ].join("\n");
}
