import { groupBy } from "../../../model/maps.ts";
import type { Consulted } from "./consulted.ts";

/**
 * Narrows the search for a sink's callers to those that can lead to a change. The flows that it
 * leaves out are as they were.
 */
export interface Focus {
  /** The changed files, and those whose values rest on them. From these on, all callers count. */
  touched: Set<string>;
  /** The files through which a search for callers comes to a touched one. */
  onTheWay: Set<string>;
}

/** Looks at no caller in another file. */
export const NO_CALLERS: Focus = { touched: new Set(), onTheWay: new Set() };

function withAllBefore(
  files: Iterable<string>,
  edges: [from: string, to: string | null][],
): Set<string> {
  const leadingTo = groupBy(edges, ([, to]) => to);
  const all = new Set(files);
  for (const file of all) for (const [from] of leadingTo.get(file) ?? []) all.add(from);
  return all;
}

export function focusOn(changed: string[], { imports, searches }: Consulted): Focus {
  const touched = withAllBefore(
    changed,
    imports.map(([from, , to]) => [from, to]),
  );
  const uses = searches.flatMap(({ home, users }) =>
    users.map((user): [string, string] => [home, user]),
  );
  return { touched, onTheWay: withAllBefore(touched, uses) };
}
