import type { Colors } from "picocolors/types";
import { compareText, type Finding } from "../model/finding.ts";
import { groupBy } from "../model/maps.ts";
import type { Verdict } from "../model/verdict.ts";
import { count, describeUnchecked, placeOf, plain } from "./plain.ts";

type Counts = Record<string, number>;

export interface Totals {
  all: number;
  modules: Counts;
  rules: Counts;
}

export function totalsOf(findings: Finding[], moduleOf: (path: string) => string): Totals {
  const countBy = (keyOf: (finding: Finding) => string): Counts =>
    Object.fromEntries([...groupBy(findings, keyOf)].map(([key, group]) => [key, group.length]));
  return {
    all: findings.length,
    modules: countBy(({ file }) => moduleOf(file)),
    rules: countBy(({ rule }) => rule),
  };
}

export function healthReport(
  verdict: Verdict,
  totals: Totals,
  previous: Totals | undefined,
  listsFindings: boolean,
  colors: Colors,
): string {
  const change = (now: number, old: number): string => {
    if (!previous || now === old) return "";
    return now < old ? colors.green(` (-${old - now})`) : colors.red(` (+${now - old})`);
  };
  const table = (heading: string, key: "modules" | "rules"): string[] => {
    const [now, old] = [
      new Map(Object.entries(totals[key])),
      new Map(Object.entries(previous?.[key] ?? {})),
    ];
    const names = [...new Set([...now.keys(), ...old.keys()])].sort(
      (a, b) => (now.get(b) ?? 0) - (now.get(a) ?? 0) || compareText(a, b),
    );
    const rows = names.map(
      (name) =>
        `${String(now.get(name) ?? 0).padStart(6)}  ${plain(name)}` +
        `${change(now.get(name) ?? 0, old.get(name) ?? 0)}`,
    );
    return rows.length > 0 ? [colors.bold(heading), ...rows, ""] : [];
  };
  const findings = listsFindings
    ? verdict.findings.map(
        (finding) =>
          `${placeOf(finding)} ${plain(`[${finding.rule}] ${finding.message}`)}\n  fix: ` +
          `${plain(finding.fix)}`,
      )
    : [];
  const since = previous
    ? `${change(totals.all, previous.all) || " (no change)"} since the last run`
    : "";
  return [
    ...(findings.length > 0 ? [...findings, ""] : []),
    ...table("By module", "modules"),
    ...table("By rule", "rules"),
    ...verdict.unchecked.map(
      (item) => `${colors.yellow("not checked")} ${describeUnchecked(item)}`,
    ),
    `${count(totals.all, "finding")}${since}` +
      `${totals.all > 0 && !listsFindings ? ". `notyet health MODULE` lists one module's." : ""}`,
  ].join("\n");
}
