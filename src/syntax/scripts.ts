import { type Language, languageOf } from "./languages.ts";

/** The code that a file holds, as one text in one language. */
export interface Script {
  language: Language;
  text: string;
  /** Turns an offset in `text` into one in the file. */
  toFile(offset: number): number;
}

export function holdsCode(path: string): boolean {
  return languageOf(path) !== undefined;
}

export async function scriptOf(path: string, text: string): Promise<Script | undefined> {
  const language = languageOf(path);
  return language && { language, text, toFile: (offset) => offset };
}
