import { extensionOf } from "../model/paths.ts";
import type { Family, Syntax } from "../syntax/script.ts";
import type { Language } from "./contract/language.ts";
import { go } from "./go/index.ts";
import { java } from "./java/index.ts";
import { javascript } from "./javascript/index.ts";
import { python } from "./python/index.ts";

const BY_FAMILY: Record<Family, Language> = { js: javascript, py: python, go, java };

export const LANGUAGES = Object.values(BY_FAMILY);

export const languageFor = ({ family }: { family: Family }): Language => BY_FAMILY[family];

const SYNTAXES = new Map(LANGUAGES.flatMap(({ syntaxes }) => [...syntaxes]));

/** Undefined for markup, whose syntax depends on its text. */
export const syntaxOf = (path: string): Syntax | undefined => SYNTAXES.get(extensionOf(path));

/** The language of a file's code, that inside markup too. */
export function languageOf(path: string): Language | undefined {
  const extension = extensionOf(path);
  return LANGUAGES.find(
    ({ syntaxes, markup }) => syntaxes.has(extension) || markup?.extensions.has(extension),
  );
}

/** Whose rules for modules hold in a file. A bundler makes a module of a file of any kind. */
export function moduleLanguageOf(path: string): Language {
  return LANGUAGES.find(({ modules }) => modules.file.test(path)) ?? javascript;
}

const TEST_FOLDER =
  /(^|\/)(tests?|__tests__|__mocks__|testing\/mocks|test-?utils|__fixtures__|fixtures?|spec|e2e|cypress|testdata|test-d)\//;
const TEST_NAME = /(?:[._-](?:test|spec)|(?:^|\/)test-?[uU]tils)\.\w+$/;
/** In a file-routed app a folder named `test` is a page that the public can open. */
const ROUTE =
  /(^|\/)(app\/(.*\/)?(route|page|layout)\.[jt]sx?|pages\/api\/.*|routes\/(.*\/)?\+[\w.]+)$/;

export function isTestFile(path: string): boolean {
  if (LANGUAGES.some(({ files }) => files.test.test(path))) return true;
  if (!/test|spec|mock|fixture|e2e|cy/.test(path)) return false;
  // Below a build's main sources, a folder is a package and may have any name.
  if (/(?:^|\/)src\/main\/java\//.test(path)) return false;
  if (TEST_NAME.test(path)) return true;
  const routeStart = ROUTE.exec(path)?.index;
  return TEST_FOLDER.test(routeStart === undefined ? path : path.slice(0, routeStart + 1));
}
