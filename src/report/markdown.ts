import { manuals } from "../../generated/manuals.ts";
import type { OpenFinding } from "../model/change.ts";
import type { Finding } from "../model/finding.ts";
import { detailLines, placeOf, plain } from "./plain.ts";

/** A code span, in which Markdown gives no character a meaning. */
export function code(text: string): string {
  const fence = "`".repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return fence.length > 1 ? `${fence} ${text} ${fence}` : `${fence}${text}${fence}`;
}

/** notyet's own advice is Markdown. Any other may hold text from the repository. */
export const advice = ({ fix }: Finding): string =>
  manuals.some((manual) => manual.fix === fix) ? fix : code(plain(fix));

export function openFindingsReport(open: OpenFinding[]): string {
  const entries = open.map(({ finding, as }) =>
    [
      `- ${code(placeOf(finding))} ${code(plain(finding.rule))}, ` +
        `${as === "paused" ? "waiting for your answer" : "handed over"}`,
      `  - Fault: ${code(plain(finding.message))}`,
      ...(finding.detail ? ["", ...detailLines(finding).map((line) => `        ${line}`), ""] : []),
      `  - Fix: ${advice(finding)}`,
    ].join("\n"),
  );
  return [
    "# Not verified",
    "The agent stopped with these findings open. Fix them, or ask the agent to.",
    entries.join("\n"),
    "notyet rewrites this file after each turn that changes files, and removes it when " +
      "nothing is left open.\n",
  ].join("\n\n");
}
