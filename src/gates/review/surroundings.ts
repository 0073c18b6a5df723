import { posix } from "node:path";
import type { Tree } from "../../graph/tree.ts";
import type { TakenNames } from "../../languages/contract/idioms.ts";
import { IDIOMS } from "../../languages/idioms.ts";
import { isTestFile, moduleLanguageOf } from "../../languages/index.ts";
import { type Change, textOf } from "../../model/change.ts";
import { cached } from "../../model/maps.ts";
import type { Family } from "../../syntax/script.ts";
import type { Surroundings } from "./rule.ts";

const ROUTE_FILE = /(?:^|\/)(?:route|\+server)\.\w+$/;
const above = (file: string): string => posix.dirname(posix.dirname(file));

export function surroundingsIn(
  tree: () => Tree | undefined,
  change: Change,
): (path: string) => Surroundings {
  const paths = (): string[] => tree()?.paths() ?? [];
  const read = (path: string): string => textOf(change.read(path)) ?? "";
  const project = { paths, read, isTest: isTestFile };
  const takers = new Map<Family, TakenNames | undefined>();
  return (path) => {
    const { family } = moduleLanguageOf(path);
    const takenFrom = cached(takers, family, () => IDIOMS[family].review?.takenNames?.(project));
    return {
      neighbours: () =>
        (ROUTE_FILE.test(path) ? paths() : [])
          .filter(
            (other) => other !== path && ROUTE_FILE.test(other) && above(other) === above(path),
          )
          .map(read),
      isTaken: takenFrom?.(path) ?? (() => false),
    };
  };
}
