import { groupBy } from "../../model/maps.ts";
import type { TestCase } from "./test-case.ts";

const pools = new WeakMap<string[], Set<string>>();

/** The share of one list's items that the other holds too. */
export function shareOf(items: string[], among: string[]): number {
  const pool = pools.get(among) ?? new Set(among);
  pools.set(among, pool);
  return items.length === 0 ? 1 : items.filter((item) => pool.has(item)).length / items.length;
}

const ALIKE = 0.6;
const MANY = 200;
const KEYS: ((test: TestCase) => string | undefined)[] = [
  ({ file, suite, title, form }) => `${file}\0${suite}\0${title}\0${form}`,
  ({ file, suite, title }) => `${file}\0${suite}\0${title}`,
  ({ title, form }) => `${title}\0${form}`,
  ({ form }) => form,
];

function likeness(old: TestCase, now: TestCase): number {
  const names = Math.min(shareOf(old.names, now.names), 1);
  if (old.title === now.title) return names >= ALIKE / 2 ? 1 + names : 0;
  return Math.min(names, shareOf(old.literals, now.literals));
}

/**
 * For each present test, the old one that it continues: in place, moved, renamed, or edited as
 * well.
 */
export function pairTests(before: TestCase[], after: TestCase[]): Map<TestCase, TestCase> {
  const pairs = new Map<TestCase, TestCase>();
  const waiting = new Set(before);
  const pair = (now: TestCase, old: TestCase | undefined): void => {
    if (old && waiting.delete(old)) pairs.set(now, old);
  };
  const unpaired = (): TestCase[] => after.filter((test) => !pairs.has(test));
  for (const keyOf of KEYS) {
    const oldByKey = groupBy(waiting, keyOf);
    for (const now of unpaired()) if (keyOf(now)) pair(now, oldByKey.get(keyOf(now))?.shift());
  }
  const fresh = unpaired();
  const marksOf = ({ title, literals }: TestCase): string[] => [title, ...literals];
  const holders = groupBy(
    fresh.flatMap((now) => marksOf(now).map((mark) => ({ mark, now }))),
    ({ mark }) => mark,
  );
  // Among many, a test is looked for only by its title and its rarer literals.
  const nearTo = (old: TestCase): TestCase[] => {
    if (fresh.length <= MANY) return fresh;
    const lists = marksOf(old)
      .map((mark) => holders.get(mark) ?? [])
      .filter(({ length }) => length > 0);
    const rare = lists.filter(({ length }) => length <= MANY);
    return rare.length > 0 ? [...new Set(rare.flat().map(({ now }) => now))] : fresh;
  };
  const candidates = [...waiting].flatMap((old) =>
    nearTo(old)
      .map((now) => ({ old, now, score: likeness(old, now) }))
      .filter(({ score }) => score >= ALIKE),
  );
  for (const { old, now } of candidates.sort((a, b) => b.score - a.score))
    if (!pairs.has(now)) pair(now, old);
  return pairs;
}
