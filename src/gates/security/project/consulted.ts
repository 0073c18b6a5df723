import type { Search } from "../../../flow/index.ts";
import { cached, groupBy } from "../../../model/maps.ts";
import { hashed, type Marks } from "./marks.ts";

export interface FileSearch extends Search {
  /** The file that defines what is sought. */
  home: string;
}

export interface DoneSearch extends FileSearch {
  users: string[];
  /** Edited files that hold the word and cannot mean it, each with the hash of what shows that. */
  strangers?: Record<string, number>;
}

/** The words by which the functions that made a search name it. */
export const wordsOf = ({ word }: DoneSearch): string[] => [
  word.replace("#", ""),
  /\w+/.exec(word)?.[0] ?? "",
];

/** A function, by the hash of its lines, or a file's top level, by that of its path. */
export interface Unit {
  id: number;
  file: string;
  /** The units to which a trace may go on from it. */
  next: number[];
  /** The ids of the marks that its values rest on. */
  rests: number[];
  /** The names whose uses it looked for. */
  sought: string[];
}

export const soughtBy = (units: Unit[]): string[] => [
  ...new Set(units.flatMap(({ sought }) => sought)),
];

/** All that the result of one file rests on besides its own text. */
export interface Consulted {
  /** By path, the file itself among them. */
  files: Record<string, Marks>;
  /** The functions that traces passed. */
  units: Unit[];
  /** The ids of the questions that were asked of the file's own code. */
  questions: number[];
  /** The marks of the lines by which a call's result, or a part of it, came to be some function. */
  suppliers: number[];
  /** The files that hand a sought function on. */
  passers: string[];
  /** Why the scan gave up, if it did. Files that it never came to may then bear on it too. */
  cutShort?: string | undefined;
  searches: DoneSearch[];
  /** The names of the templates that it looked for, each with the file that renders them. */
  templates: [renderer: string, name: string][];
  /** Where each import led: to a file, or with null to nothing that exists. */
  imports: [from: string, module: string, to: string | null][];
}

/** The files that a result read, with those that its searches found. */
export const filesNear = ({ files, searches }: Consulted): Set<string> =>
  new Set([...Object.keys(files), ...searches.flatMap(({ users }) => users)]);

export const keyOfSearch = ({
  home,
  word,
  types,
  preceding,
  following,
  most,
}: FileSearch): string => JSON.stringify([home, word, types, preceding, following, most]);

export const hasTooMany = ({ most = Infinity }: Search, users: string[]): boolean =>
  users.length > most;

const keyOfPair = ([first, second]: [string, string, ...unknown[]]): string =>
  `${first}\0${second}`;

/** Of two entries with one key, the later stands. */
function united<T>(earlier: T[], later: T[] | undefined, keyOf: (one: T) => string): T[] {
  return [...new Map([...earlier, ...(later ?? [])].map((one) => [keyOf(one), one])).values()];
}

function merged([first, second]: Unit[]): Unit {
  if (!first || !second) return first as Unit;
  const both = <T>(one: T[], other: T[]): T[] => [...new Set([...one, ...other])];
  return {
    ...first,
    next: both(first.next, second.next),
    rests: both(first.rests, second.rests),
    sought: both(first.sought, second.sought),
  };
}

/** What an earlier scan rested on, brought up to date by one that looked at only a part. */
export function combined(
  earlier: Consulted,
  later: Consulted | undefined,
  textOf: (path: string) => string,
  changed: Set<string>,
  isOwnChanged: boolean,
): Consulted {
  const isStill = ({ id, file }: Unit): boolean => {
    const stretch = changed.has(file)
      ? earlier.files[file]?.stretches.find((one) => one[2] === id)
      : undefined;
    return !stretch || hashed(file, textOf(file)).holds(stretch);
  };
  const units = [
    ...groupBy(
      [...earlier.units.filter(isStill), ...(later?.units ?? [])],
      ({ id }) => id,
    ).values(),
  ].map(merged);
  const sought = soughtBy(units);
  const known = new Set(soughtBy(earlier.units));
  const seeksMore = sought.some((word) => !known.has(word));
  const marksOf = (path: string): Marks => {
    const all = [earlier, later].flatMap((one) =>
      one && Object.hasOwn(one.files, path) ? [one.files[path] as Marks] : [],
    );
    const isAsBefore =
      all.length === 1 && Object.hasOwn(earlier.files, path) && !changed.has(path) && !seeksMore;
    if (isAsBefore) return all[0] as Marks;
    const text = hashed(path, textOf(path));
    const stretches = all.flatMap((one) => one.stretches).filter((one) => text.holds(one));
    return text.marks(
      stretches,
      all.flatMap(({ names }) => names.map(([name]) => name)),
      sought,
    );
  };
  const files = Object.fromEntries(
    Object.keys({ ...earlier.files, ...later?.files }).map((path) => [path, marksOf(path)]),
  );
  const held = new Set(
    Object.values(files).flatMap(({ stretches }) => stretches.map((one) => one[2])),
  );
  return {
    files,
    units,
    // A file that has changed is asked all of them, if only to be told that they are not new.
    questions: [
      ...new Set([...(isOwnChanged ? [] : earlier.questions), ...(later?.questions ?? [])]),
    ],
    suppliers: [...new Set([...earlier.suppliers, ...(later?.suppliers ?? [])])].filter((id) =>
      held.has(id),
    ),
    passers: [...new Set([...earlier.passers, ...(later?.passers ?? [])])],
    templates: united(earlier.templates, later?.templates, keyOfPair),
    cutShort: later?.cutShort ?? earlier.cutShort,
    searches: [
      ...groupBy([...earlier.searches, ...(later?.searches ?? [])], keyOfSearch).values(),
    ].map(([first, second]) => ({ ...(first as DoneSearch), ...second })),
    imports: united(earlier.imports, later?.imports, keyOfPair),
  };
}

const patterns = new Map<string, RegExp>();

export function holdsWord(text: string, { word, preceding = "", following }: Search): boolean {
  if (!text.includes(word)) return false;
  const source = `(?:${preceding})(?<![\\w$])${word.replace(/\W/g, "\\$&")}(?![\\w$])(?:${following ?? ""})`;
  return cached(patterns, source, () => new RegExp(source)).test(text);
}
