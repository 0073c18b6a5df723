import { manuals } from "../../generated/manuals.ts";
import { wordings } from "../../generated/wordings.ts";
import type { Finding } from "../model/finding.ts";
import { count, detailLines, placeOf, plain, shortened } from "./plain.ts";

/** The client replaces longer text with a short preview. */
const LONGEST_FEEDBACK = 7800;
const LONGEST_LINE = 700;

/** As many lines as fit, and always the last, which says where the rest is. */
function fitted(lines: string[], share: number): string[] {
  let room = share;
  const kept = lines.filter((line, at) => {
    room -= Math.min(line.length, LONGEST_LINE) + 6;
    return room > 0 || at === lines.length - 1;
  });
  return kept.map((line) => `| ${line}`);
}

function entryOf(
  finding: Finding,
  number: number,
  firstWithFix: number | undefined,
  share: number,
): string {
  const why =
    wordings[finding.gate] !== "gives-reason" && manuals.find(({ id }) => id === finding.rule)?.why;
  const advice = firstWithFix
    ? [`Fix: as in ${firstWithFix}.`]
    : [...(why ? [`Why: ${why}`] : []), `Fix: ${plain(finding.fix)}`];
  const lines = [
    `${number}. ${placeOf(finding)}:${finding.column} [${plain(finding.rule)}] ` +
      `${plain(finding.message)}`,
    ...fitted(detailLines(finding), share),
    ...advice,
  ];
  return lines.map((line) => shortened(line, LONGEST_LINE)).join("\n   ");
}

/** What the agent reads when it is sent back: place, fault, why and next edit, worst first. */
export function feedback(opening: string, findings: Finding[], launcher: string): string {
  const command = `${launcher} check --turn`;
  const closing = [
    findings.some(({ severity }) => severity === "block") &&
      "Fix the cause. Do not reword or move code to get past a rule.",
    findings.some(({ severity }) => severity === "disclose") &&
      "What you leave standing is reported to the user.",
    `To check again: ${command}`,
  ]
    .filter(Boolean)
    .join(" ");

  const entries: string[] = [];
  const firstWithFix = new Map<string, number>();
  let room = LONGEST_FEEDBACK - opening.length - closing.length - command.length - 60;
  const share =
    (room * 0.6) / Math.min(6, findings.filter(({ detail, trace }) => detail ?? trace).length);
  for (const finding of findings) {
    const entry = entryOf(finding, entries.length + 1, firstWithFix.get(finding.fix), share);
    room -= entry.length + 2;
    if (room < 0) break;
    entries.push(entry);
    if (!firstWithFix.has(finding.fix)) firstWithFix.set(finding.fix, entries.length);
  }
  const left = findings.length - entries.length;
  const rest = left > 0 ? [`And ${count(left, "more finding")}. To see all: ${command}`] : [];
  return [opening, ...entries, ...rest, closing].join("\n\n");
}
