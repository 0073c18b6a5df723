import { cached } from "../../../model/maps.ts";
import { constantOf } from "../summary/fold.ts";
import { type Summary, summaryOf } from "../summary/summary.ts";
import { bare, type Region, type Value } from "../summary/value.ts";
import { ingredientsOf } from "./about.ts";

const MOST_MENTIONS = 40;
/** Stands for every value, where a condition may be about any. */
const ANY = "";

const rootOf = (id: string): string => /^[^.@]*/.exec(id)?.[0] ?? id;

function mentionsOf(test: Value, isTest: boolean): Set<string> {
  const values = new Set([bare(test)]);
  const roots = new Set<string>();
  for (const value of values) {
    // A predicate sees the variables round it, and a flag may have been set under any condition.
    const isFlag =
      value.is === "join" &&
      value.options.some((one) => typeof constantOf(one.value) === "boolean");
    if (isTest && (isFlag || value.is === "function")) roots.add(ANY);
    roots.add(rootOf(value.id));
    if (values.size < MOST_MENTIONS)
      for (const part of ingredientsOf(value)) values.add(bare(part));
  }
  return roots;
}

const knownIndexes = (): Map<Summary, Map<string, Set<Region>>> => new Map();

/** The regions of a function whose conditions may show something about a value, the first first. */
export function regionsAbout({ program, fn }: Region, id: string): Set<Region>[] {
  const summary = summaryOf(program, fn);
  const index = cached(program.shared(knownIndexes), summary, () => {
    const byRoot = new Map<string, Set<Region>>();
    for (const region of summary.conditional) {
      const { condition } = region;
      for (const root of condition ? mentionsOf(condition.value, condition.is === "test") : [])
        cached(byRoot, root, () => new Set()).add(region);
    }
    return byRoot;
  });
  return [index.get(rootOf(id)), index.get(ANY)].filter((regions) => regions !== undefined);
}
