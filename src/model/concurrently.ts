/**
 * Enough to keep a second core parsing while this one analyses, and few enough to bound the trees
 * in memory.
 */
const AT_ONCE = 4;

/** Maps items, a few at a time, and keeps their order. */
export async function concurrently<T, R>(
  items: readonly T[],
  map: (item: T) => Promise<R>,
): Promise<R[]> {
  const results: R[] = [];
  const queue = items.entries();
  const work = async (): Promise<void> => {
    for (const [at, item] of queue) results[at] = await map(item);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return results;
}
