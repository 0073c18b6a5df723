import type { Search } from "../../../flow/index.ts";
import { cached } from "../../../model/maps.ts";

export interface FileSearch extends Search {
  /** The file that defines what is sought. */
  home: string;
}

/** All that the result of one file rests on besides its own text. */
export interface Consulted {
  files: string[];
  searches: (FileSearch & { users: string[] })[];
  /** Where each import led: to a file, or with null to nothing that exists. */
  imports: [from: string, module: string, to: string | null][];
}

export const keyOfSearch = ({ home, word, types, following, most }: FileSearch): string =>
  JSON.stringify([home, word, types, following, most]);

/** What an earlier scan rested on, brought up to date by one that looked at only a part. */
export function combined(earlier: Consulted, later: Consulted | undefined): Consulted {
  const searches = [...earlier.searches, ...(later?.searches ?? [])];
  const imports = [...earlier.imports, ...(later?.imports ?? [])];
  return {
    files: [...new Set([...earlier.files, ...(later?.files ?? [])])],
    searches: [...new Map(searches.map((one) => [keyOfSearch(one), one])).values()],
    imports: [...new Map(imports.map((one) => [`${one[0]}\0${one[1]}`, one])).values()],
  };
}

const patterns = new Map<string, RegExp>();

export function holdsWord(text: string, { word, following }: Search): boolean {
  if (!text.includes(word)) return false;
  const source = `(?<![\\w$])${word.replace(/\W/g, "\\$&")}(?![\\w$])(?:${following ?? ""})`;
  return cached(patterns, source, () => new RegExp(source)).test(text);
}
