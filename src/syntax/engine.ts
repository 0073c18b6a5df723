import { causeOf, Failure } from "../model/failure.ts";
import { cached, once } from "../model/maps.ts";
import { nativeScanner } from "./native-scanner.ts";
import type { Grammar, Parse } from "./scanner.ts";

const scanner = once(() =>
  nativeScanner().catch((error) => {
    throw new Failure("scanner", `the scanner cannot load: ${causeOf(error)}`);
  }),
);

const parsers = new Map<Grammar, Promise<Parse>>();

export function parserFor(grammar: Grammar): Promise<Parse> {
  return cached(parsers, grammar, async () => (await scanner()).parserFor(grammar));
}
