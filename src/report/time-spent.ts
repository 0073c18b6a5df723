import { groupBy } from "../model/maps.ts";
import type { Verdict } from "../model/verdict.ts";
import { plain } from "./plain.ts";

const SLOW_SECONDS = 30;
const MOST_PARTS = 6;

/** Where the time of a slow stop went, the longest first. Nothing for a quick one. */
export function timeSpent({ gates, timings = [] }: Verdict, seconds: number): string[] {
  if (seconds < SLOW_SECONDS) return [];
  const parts = gates.flatMap(({ gate, ms }) => {
    const own = timings.filter((one) => one.gate === gate);
    return own.length > 0 ? own : [{ what: `the ${gate} gate`, seconds: ms / 1000 }];
  });
  const told = [...groupBy(parts, ({ what }) => what)]
    .map(([what, all]) => ({ what, seconds: all.reduce((sum, one) => sum + one.seconds, 0) }))
    .filter((part) => part.seconds >= 1)
    .toSorted((a, b) => b.seconds - a.seconds)
    .slice(0, MOST_PARTS)
    .map((part) => `${plain(part.what)} ${Math.round(part.seconds)} s`);
  return [
    `This stop took ${Math.round(seconds)} s${told.length > 0 ? ": " : ""}${told.join(", ")}.`,
  ];
}
