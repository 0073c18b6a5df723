import type { Search } from "../../../flow/index.ts";
import { cached } from "../../../model/maps.ts";

export interface FileSearch extends Search {
  /** The file that defines what is sought. */
  home: string;
}

/** All that the result of one file rests on besides its own text. */
export interface Consulted {
  files: string[];
  searches: FileSearch[];
  /** Where each import led: to a file, or with null to nothing that exists. */
  imports: [from: string, module: string, to: string | null][];
}

const patterns = new Map<string, RegExp>();

export function holdsWord(text: string, { word, following }: Search): boolean {
  if (!text.includes(word)) return false;
  const source = `(?<![\\w$])${word.replace(/\W/g, "\\$&")}(?![\\w$])(?:${following ?? ""})`;
  return cached(patterns, source, () => new RegExp(source)).test(text);
}
