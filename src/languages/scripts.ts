import { extensionOf } from "../model/paths.ts";
import type { Script } from "../syntax/script.ts";
import { languageOf, syntaxOf } from "./index.ts";

export function isMarkup(path: string): boolean {
  return languageOf(path) !== undefined && syntaxOf(path) === undefined;
}

export function holdsCode(path: string): boolean {
  const language = languageOf(path);
  return language !== undefined && !language.files.typesOnly?.test(path);
}

export async function scriptOf(path: string, text: string): Promise<Script | undefined> {
  const syntax = syntaxOf(path);
  if (syntax) return { syntax, text, toFile: (offset) => offset };
  return (await languageOf(path)?.markup?.reader())?.(extensionOf(path), text);
}
