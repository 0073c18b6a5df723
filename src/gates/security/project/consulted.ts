import type { Search } from "../../../flow/index.ts";
import { cached } from "../../../model/maps.ts";
import { hashed, type Marks } from "./marks.ts";

export interface FileSearch extends Search {
  /** The file that defines what is sought. */
  home: string;
}

/** All that the result of one file rests on besides its own text. */
export interface Consulted {
  /** By path, the file itself among them. */
  files: Record<string, Marks>;
  /** The names of the functions whose callers were looked for. */
  sought: string[];
  /** Why the scan gave up, if it did. Files that it never came to may then bear on it too. */
  cutShort?: string | undefined;
  searches: (FileSearch & { users: string[] })[];
  /** The files whose results, checks or constants the values of another took. */
  leans: [from: string, to: string][];
  /** The names of the templates that it looked for, each with the file that renders them. */
  templates: [renderer: string, name: string][];
  /** Where each import led: to a file, or with null to nothing that exists. */
  imports: [from: string, module: string, to: string | null][];
}

export const keyOfSearch = ({
  home,
  word,
  types,
  preceding,
  following,
  most,
}: FileSearch): string => JSON.stringify([home, word, types, preceding, following, most]);

const keyOfPair = ([first, second]: [string, string, ...unknown[]]): string =>
  `${first}\0${second}`;

/** Of two entries with one key, the later stands. */
function united<T>(earlier: T[], later: T[] | undefined, keyOf: (one: T) => string): T[] {
  return [...new Map([...earlier, ...(later ?? [])].map((one) => [keyOf(one), one])).values()];
}

/** What an earlier scan rested on, brought up to date by one that looked at only a part. */
export function combined(
  earlier: Consulted,
  later: Consulted | undefined,
  textOf: (path: string) => string,
  changed: Set<string>,
): Consulted {
  const sought = [...new Set([...earlier.sought, ...(later?.sought ?? [])])];
  const marksOf = (path: string): Marks => {
    const all = [earlier, later].flatMap((one) =>
      one && Object.hasOwn(one.files, path) ? [one.files[path] as Marks] : [],
    );
    if (all.length === 1 && !changed.has(path) && sought.length === earlier.sought.length)
      return all[0] as Marks;
    const text = hashed(textOf(path));
    const stretches = new Map(
      all
        .flatMap((one) => one.stretches)
        .filter((one) => text.holds(one))
        .map((one) => [one[2], one]),
    );
    return text.marks(
      [...stretches.values()],
      [...new Set(all.flatMap(({ names }) => names))],
      sought,
    );
  };
  return {
    files: Object.fromEntries(
      Object.keys({ ...earlier.files, ...later?.files }).map((path) => [path, marksOf(path)]),
    ),
    sought,
    templates: united(earlier.templates, later?.templates, keyOfPair),
    cutShort: later?.cutShort ?? earlier.cutShort,
    leans: united(earlier.leans, later?.leans, keyOfPair),
    searches: united(earlier.searches, later?.searches, keyOfSearch),
    imports: united(earlier.imports, later?.imports, keyOfPair),
  };
}

const patterns = new Map<string, RegExp>();

export function holdsWord(text: string, { word, preceding = "", following }: Search): boolean {
  if (!text.includes(word)) return false;
  const source = `(?:${preceding})(?<![\\w$])${word.replace(/\W/g, "\\$&")}(?![\\w$])(?:${following ?? ""})`;
  return cached(patterns, source, () => new RegExp(source)).test(text);
}
