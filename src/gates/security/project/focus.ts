import { groupBy } from "../../../model/maps.ts";
import type { Consulted } from "./consulted.ts";
import type { Difference } from "./marks.ts";

/**
 * Narrows the search for a sink's callers to those that can lead to a change. The flows that it
 * leaves out are as they were.
 */
export interface Focus {
  /** The files in which values may go other ways than before. From these on, all callers count. */
  touched: Set<string>;
  /** For the other changed files: the functions that are as they were. The rest are touched. */
  known: Map<string, Set<number>>;
  /** The files through which a search for callers comes to a touched one. */
  onTheWay: Set<string>;
}

/** Looks at no caller in another file. */
export const NO_CALLERS: Focus = { touched: new Set(), known: new Map(), onTheWay: new Set() };

function withAllBefore(
  files: Iterable<string>,
  edges: [from: string, to: string | null][],
): Set<string> {
  const leadingTo = groupBy(edges, ([, to]) => to);
  const all = new Set(files);
  for (const file of all) for (const [from] of leadingTo.get(file) ?? []) all.add(from);
  return all;
}

/** How the files that a result rests on differ from what it saw. */
export type Differences = Map<string, Difference>;

export function focusOn(
  differences: Differences,
  { files, leans, imports, searches }: Consulted,
): Focus {
  const altered = [...differences].filter(([, how]) => how === "values").map(([path]) => path);
  const onTraces = new Set([
    ...leans.flat(),
    ...searches.flatMap(({ home, users }) => [home, ...users]),
  ]);
  const markOf = (path: string): Consulted["files"][string] | undefined =>
    Object.hasOwn(files, path) ? files[path] : undefined;
  const isOffTraces = (path: string): boolean =>
    !onTraces.has(path) || markOf(path)?.stretches.length === 0;
  // Of any other file, such as one with types or re-exports, only the importers are known.
  const importers = withAllBefore(
    altered.filter(isOffTraces),
    imports.map(([from, , to]) => [from, to]),
  );
  const touched = withAllBefore([...altered, ...importers], leans);
  const stretchesOf = (path: string): number[] =>
    markOf(path)?.stretches.map(([, , all]) => all) ?? [];
  const known = new Map([...differences.keys()].map((path) => [path, new Set(stretchesOf(path))]));
  const uses = searches.flatMap(({ home, users }) =>
    users.map((user): [string, string] => [home, user]),
  );
  const moved = [...differences].filter(([, how]) => how !== "none").map(([path]) => path);
  return { touched, known, onTheWay: withAllBefore([...touched, ...moved], uses) };
}
