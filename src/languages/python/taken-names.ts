import { posix } from "node:path";
import { once } from "../../model/maps.ts";
import type { ProjectTexts, TakenNames } from "../contract/idioms.ts";

const FIXTURE = /^@[\w.]*fixture\b[\s\S]{0,400}?^(?:async )?def (\w+)/gm;

/**
 * Python has no exports: any name of a module can be imported from it, or patched in it by a test.
 */
function takes(text: string, module: string, name: string): boolean {
  const froms = text.matchAll(/\bfrom[ \t]+([\w.]+)[ \t]+import[ \t]*(\([^)]*\)|(?:\\\n|.)*)/g);
  const words = (code: string): string[] => code.match(/[\w*]+/g) ?? [];
  return (
    text.includes(`${module}.${name}`) ||
    [...froms].some(
      ([, source = "", names = ""]) =>
        source.split(".").at(-1) === module &&
        words(names).some((word) => word === name || word === "*"),
    )
  );
}

export function takenNames({ paths, read, isTest }: ProjectTexts): TakenNames {
  const modules = once(() =>
    paths().flatMap((path) => (path.endsWith(".py") ? [{ path, text: read(path) }] : [])),
  );
  const fixtures = once(
    () =>
      new Set(modules().flatMap(({ text }) => [...text.matchAll(FIXTURE)].map(([, name]) => name))),
  );
  return (path) => {
    const module = posix.parse(path).name;
    const naming = once(() =>
      modules().filter((other) => other.path !== path && other.text.includes(module)),
    );
    return (name) =>
      naming().some(({ text }) => takes(text, module, name)) ||
      (isTest(path) && fixtures().has(name));
  };
}
