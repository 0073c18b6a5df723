import { extensionOf, type Language, languageOf } from "./languages.ts";

/** The code that a file holds, as one text in one language. */
export interface Script {
  language: Language;
  text: string;
  /** Turns an offset in `text` into one in the file. */
  toFile(offset: number): number;
}

const MARKUP = new Set(["html", "htm", "vue", "svelte", "astro"]);

export function isMarkup(path: string): boolean {
  return MARKUP.has(extensionOf(path));
}

export function holdsCode(path: string): boolean {
  return (languageOf(path) !== undefined && !/\.d\.[cm]?ts$/.test(path)) || isMarkup(path);
}

export async function scriptOf(path: string, text: string): Promise<Script | undefined> {
  if (isMarkup(path))
    return (await import("./markup/index.ts")).scriptOfMarkup(extensionOf(path), text);
  const language = languageOf(path);
  return language && { language, text, toFile: (offset) => offset };
}
