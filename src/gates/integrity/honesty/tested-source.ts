import { posix } from "node:path";
import {
  asCompiled,
  type ProjectFiles,
  type Resolver,
} from "../../../languages/contract/imports.ts";
import type { Language } from "../../../languages/contract/language.ts";
import { languageOf } from "../../../languages/index.ts";
import { cached } from "../../../model/maps.ts";
import type { Edit } from "../edits.ts";
import { findIn } from "./reading.ts";

const MOST_FILES = 150;

/** `cart` for cart.ts, cart.test.ts, test_cart.py and cart/index.ts. */
export function stemOf(path: string): string {
  const stem = posix
    .basename(path)
    .replace(/^test_|(?:_test|(?<=.)(?:Tests?|IT)(?=\.java))?\..*$/g, "");
  return /^(?:index|__init__)$/.test(stem) ? posix.basename(posix.dirname(path)) : stem;
}

/** Maven and Gradle keep one package's tests in a folder beside that of its sources. */
const packageOf = (path: string): string =>
  posix.dirname(path).replace(/(^|\/)src\/test\//, "$1src/main/");

/** Tells whether a test's file leads to one of the changed sources, by its name or its imports. */
export function reachAmong(
  sources: Edit[],
  files: ProjectFiles,
): (test: string) => Promise<boolean> {
  const changed = new Set(sources.map(({ path }) => path));
  const resolvers = new Map<Language, Resolver>();
  const imported = new Map<string, Promise<string[]>>();
  const importsOf = async (path: string): Promise<string[]> => {
    const language = languageOf(path);
    if (!language) return [];
    const reader = await language.imports();
    const resolve = cached(resolvers, language, () => reader.resolverFor(files));
    const imports = await findIn(path, files.text(path) ?? "", ({ program }) =>
      reader.importsIn(program.root),
    );
    return imports
      .filter((one) => !asCompiled(one, path, resolve).isTypeOnly)
      .flatMap(({ specifier, names, loader }) => resolve(path, specifier, names, loader))
      .flatMap((target) => (target.is === "file" ? [target.path] : []));
  };
  return async (test) => {
    const isNamesake = (path: string): boolean =>
      languageOf(path) === languageOf(test) &&
      (stemOf(path) === stemOf(test) ||
        (!!languageOf(test)?.modules.isFolder && packageOf(path) === packageOf(test)));
    if ([...changed].some(isNamesake)) return true;
    const reached = new Set([test]);
    for (const path of reached) {
      const next = await cached(imported, path, () => importsOf(path));
      if (next.some((one) => changed.has(one))) return true;
      if (reached.size < MOST_FILES) for (const one of next) reached.add(one);
    }
    return false;
  };
}

/** For a test that does not import what it tests, as over HTTP: a source made the same swap. */
export function swapsText(sources: Edit[], old: string, now: string): boolean {
  const textsOf = (value: string): string[] => value.match(/(?<=")[^"]{4,}(?=")|^\d{3,}$/g) ?? [];
  const onlyIn = (one: string, other: string, value: string): boolean =>
    textsOf(value).some((text) => one.includes(text) && !other.includes(text));
  return sources.some(({ before, text }) => onlyIn(before, text, old) || onlyIn(text, before, now));
}
