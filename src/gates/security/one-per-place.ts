import type { Pair } from "../gate.ts";

/** Several flows may end at one sink. Of those that fare alike, the first speaks for all. */
export function onePerPlace(pairs: Pair[]): Pair[] {
  const taken = new Set<string>();
  return pairs.filter(([{ trace, file, span, waiver }, old]) => {
    const sink = trace?.at(-1);
    const key = [
      file,
      span.start,
      sink?.file,
      sink?.span.start,
      waiver,
      !old,
      old?.leftOpen,
    ].join();
    return !sink || (!taken.has(key) && taken.add(key));
  });
}
