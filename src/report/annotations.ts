import { type Finding, worstFirst } from "../model/finding.ts";
import type { Outcome, Verdict } from "../model/verdict.ts";
import {
  describeNotAnalysed,
  describeUnchecked,
  detailLines,
  messageOf,
  placeOf,
  plain,
} from "./plain.ts";

const LEVELS = { block: "error", disclose: "warning", warn: "notice" };
/** GitHub shows so many of each level for a step, and drops the others without a word. */
const MOST_SHOWN = 10;

interface Annotation {
  level: string;
  title: string;
  place?: string;
  lines: string[];
}

const data = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const property = (text: string): string => plain(text).replace(/[%:,]/g, encodeURIComponent);

const command = ({ level, title, place = "", lines }: Annotation): string =>
  `::${level} ${place}title=${property(title)}::${data(lines.join("\n"))}`;

/** The runner takes `::` at a line's start for a command, and `##[` anywhere. */
const logLine = ({ level, title, lines }: Annotation): string =>
  `- ${level} ${plain(title)}: ${lines.join("\n  | ")}`.replaceAll("##[", "## [");

function annotationOf(finding: Finding): Annotation {
  const { file, line, column, rule, severity, fix, waiver } = finding;
  return {
    level: waiver === undefined ? LEVELS[severity] : "warning",
    title: rule,
    place: `file=${property(file)},line=${line},col=${column},`,
    // The log shows only the message, and a long one is cut at its end.
    lines: [
      `${placeOf(finding)}: ${messageOf(finding)}`,
      plain(waiver === undefined ? fix : `Waived: ${waiver}`),
      ...detailLines(finding),
    ],
  };
}

/** Of too many, the last that is shown lists the rest, which the log has in full. */
function linesOf(level: string, all: Annotation[]): string[] {
  if (all.length <= MOST_SHOWN) return all.map(command);
  const rest = all.slice(MOST_SHOWN - 1);
  const lines = [
    `${rest.length} more are in this step's log:`,
    ...rest.map(({ lines: [first = ""] }) => first),
  ];
  return [
    ...all.slice(0, MOST_SHOWN - 1).map(command),
    command({ level, title: `${rest.length} more`, lines: lines.slice(0, 1 + 2 * MOST_SHOWN) }),
    ...rest.map(logLine),
  ];
}

/** The workflow commands by which GitHub Actions puts a finding beside its line. */
export function annotations(verdict: Verdict, outcome: Outcome): string {
  const { findings, waived, unchecked, notAnalysed } = verdict;
  const all: Annotation[] = [
    ...describeNotAnalysed(notAnalysed).map((text) => ({
      level: "notice",
      title: "not analysed",
      lines: [text],
    })),
    ...[...findings.toSorted(worstFirst), ...waived].map(annotationOf),
    ...unchecked.map((item) => ({
      level: "error",
      title: "not checked",
      lines: [describeUnchecked(item)],
    })),
  ];
  const ofLevel = (level: string): string[] =>
    linesOf(
      level,
      all.filter((one) => one.level === level),
    );
  return [...Object.values(LEVELS).flatMap(ofLevel), `notyet: ${outcome}`].join("\n");
}
