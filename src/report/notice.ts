import { wordings } from "../../generated/wordings.ts";
import { type AppRun, coverageOf, whyUnproven } from "../model/app-run.ts";
import type { Finding } from "../model/finding.ts";
import type { Verdict } from "../model/verdict.ts";
import { describeNotAnalysed, describeUnchecked, placeOf, plain, shortened } from "./plain.ts";

const MOST_LISTED = 5;
const LONGEST_ITEM = 240;

export function listed(label: string, items: string[]): string[] {
  if (items.length === 0) return [];
  const more = items.length > MOST_LISTED ? `; and ${items.length - MOST_LISTED} more` : "";
  return [
    `${label}: ${items
      .slice(0, MOST_LISTED)
      .map((item) => shortened(item, LONGEST_ITEM))
      .join("; ")}${more}.`,
  ];
}

const namesSubject = ({ gate }: Finding): boolean => wordings[gate] === "names-subject";

export const named = (finding: Finding): string =>
  namesSubject(finding) ? plain(finding.message) : `${plain(finding.rule)} at ${placeOf(finding)}`;

/** The sentences that tell the user what a verdict holds besides its blocking findings. */
export function remarksOn(verdict: Verdict): string[] {
  const withMessage = (severity: string): string[] =>
    verdict.findings
      .filter((finding) => finding.severity === severity && finding.rule !== "change-not-exercised")
      .map((finding) =>
        namesSubject(finding) ? named(finding) : `${named(finding)} (${plain(finding.message)})`,
      );
  const unproven = whyUnproven(verdict.apps ?? []);
  const isTold = ({ functions }: AppRun): boolean =>
    functions.some(({ ran }) => ran === false || (unproven && ran === null));
  const unvisited = (verdict.apps ?? [])
    .flatMap(({ pages }) => pages.filter(({ visited }) => !visited))
    .map(({ route, cause }) => plain(`${route}, since ${cause}`));
  return [
    ...listed("The goal is met", verdict.metGoal ? [plain(verdict.metGoal)] : []),
    ...listed("Not checked", verdict.unchecked.map(describeUnchecked)),
    ...describeNotAnalysed(verdict.notAnalysed),
    ...listed(
      "Waived",
      verdict.waived.map((finding) => `${named(finding)} ("${plain(finding.waiver ?? "")}")`),
    ),
    ...listed("Disclosed", withMessage("disclose")),
    ...listed("Warnings", withMessage("warn")),
    ...listed(
      "Coverage",
      (verdict.apps ?? []).flatMap((run) => (isTold(run) ? plain(coverageOf(run) ?? "") : [])),
    ),
    ...listed("Not visited", unproven ? unvisited : []),
    ...(verdict.remarks ?? []).map((remark) => `${plain(remark).replace(/\.$/, "")}.`),
    ...listed("Still open from an earlier turn", verdict.handedOver.map(named)),
  ];
}
