import { groupBy } from "../../../model/maps.ts";
import type { Consulted } from "./consulted.ts";

/** How the code that a result rests on differs from what it saw. */
export interface Differences {
  /** The ids of the marks that no longer hold. */
  marks: Set<number>;
  /** The sought names that are now used on other lines. */
  words: Set<string>;
  /** The files of which nothing is as it was, such as one whose import leads elsewhere. */
  wholes: Set<string>;
  /** The files with any of these. */
  files: Set<string>;
  /** The sought names to which callers that have not changed may newly lead. */
  rewired: Set<string>;
}

/**
 * Narrows a scan to the flows that pass a change. Those that it leaves out are as they were.
 */
export interface Focus {
  /** The files that differ. A function of theirs that is not known is new, and so touched. */
  changed: Set<string>;
  known: Set<number>;
  /** The functions in which values may go other ways than before. */
  touched: Set<number>;
  /** Those from which a trace may come to a touched or a new one. */
  onTheWay: Set<number>;
  /** The files in which a search for callers can find one of these. */
  files: Set<string>;
  questions: Set<number>;
  /** An import or a template is another, so that unchanged code may hold a new sink. */
  isRerouted: boolean;
}

/** Which flows a scan follows. With nothing set, all. */
export interface Scope {
  focus?: Focus | undefined;
  /** After an edit there is time for the file itself. The stop looks at its callers. */
  skipsCallers?: boolean;
  /** Only the sinks whose findings have this `code` in their identity. */
  sink?: string;
  /** Only these rules. */
  rules?: Set<string> | undefined;
}

export function focusOn(
  { marks, words, wholes, rewired }: Differences,
  changed: Set<string>,
  { units, passers, questions }: Consulted,
): Focus {
  const touched = units.filter(
    ({ file, rests, sought }) =>
      wholes.has(file) ||
      rests.some((id) => marks.has(id)) ||
      sought.some((word) => rewired.has(word)),
  );
  const onTheWay = new Set([
    ...touched,
    ...units.filter(({ sought }) => sought.some((word) => words.has(word))),
  ]);
  const steps = groupBy(
    units.flatMap((from) => from.next.map((to) => ({ from, to }))),
    ({ to }) => to,
  );
  for (const { id } of onTheWay) for (const { from } of steps.get(id) ?? []) onTheWay.add(from);
  return {
    changed,
    known: new Set(units.map(({ id }) => id)),
    touched: new Set(touched.map(({ id }) => id)),
    onTheWay: new Set([...onTheWay].map(({ id }) => id)),
    files: new Set([...changed, ...passers, ...[...onTheWay].map(({ file }) => file)]),
    questions: new Set(questions),
    isRerouted: wholes.size > 0,
  };
}
