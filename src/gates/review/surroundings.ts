import { posix } from "node:path";
import type { Tree } from "../../graph/tree.ts";
import { type Change, textOf } from "../../model/change.ts";
import { once } from "../../model/maps.ts";
import { isTestFile } from "../../syntax/languages.ts";
import type { Surroundings } from "./rule.ts";

const ROUTE_FILE = /(?:^|\/)(?:route|\+server)\.\w+$/;
const FIXTURE = /^@[\w.]*fixture\b[\s\S]{0,400}?^(?:async )?def (\w+)/gm;
const above = (file: string): string => posix.dirname(posix.dirname(file));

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

export function surroundingsIn(
  tree: () => Tree | undefined,
  change: Change,
): (path: string) => Surroundings {
  const paths = (): string[] => tree()?.paths() ?? [];
  const read = (path: string): string => textOf(change.read(path)) ?? "";
  const python = once(() =>
    paths().flatMap((path) => (path.endsWith(".py") ? [{ path, text: read(path) }] : [])),
  );
  const fixtures = once(
    () =>
      new Set(python().flatMap(({ text }) => [...text.matchAll(FIXTURE)].map(([, name]) => name))),
  );
  return (path) => {
    const module = posix.parse(path).name;
    const naming = once(() =>
      python().filter((other) => other.path !== path && other.text.includes(module)),
    );
    return {
      neighbours: () =>
        (ROUTE_FILE.test(path) ? paths() : [])
          .filter(
            (other) => other !== path && ROUTE_FILE.test(other) && above(other) === above(path),
          )
          .map(read),
      isTaken: (name) =>
        path.endsWith(".py") &&
        (naming().some(({ text }) => takes(text, module, name)) ||
          (isTestFile(path) && fixtures().has(name))),
    };
  };
}
