import { once } from "../model/maps.ts";
import { collectGarbage } from "../system/runtime.ts";
import type { Grammar, RawNode, RawTree, Scanner } from "./scanner.ts";

/** The addon's names for the grammars that it holds. */
const HELD: Partial<Record<Grammar, string>> = {
  javascript: "JavaScript",
  typescript: "TypeScript",
  tsx: "Tsx",
};

/**
 * A tree takes some 60 times its text's size, in memory that the collector does not see and so is
 * in no hurry to free.
 */
const COLLECT_AFTER = 2 ** 20;
let uncollected = 0;

function treeOf(root: RawNode, text: string): RawTree {
  const close = (): void => {
    uncollected += text.length;
    if (uncollected < COLLECT_AFTER) return;
    uncollected = 0;
    setImmediate(collectGarbage);
  };
  return { root, close };
}

export async function nativeScanner(): Promise<Scanner> {
  const addon = await import("@ast-grep/napi");
  const addGrammars = once(async () =>
    (await import("./native-grammars.ts")).registerGrammars(addon.registerDynamicLanguage),
  );
  return {
    async parserFor(grammar) {
      const name = HELD[grammar] ?? grammar;
      if (!HELD[grammar]) await addGrammars();
      const parse = (text: string): RawTree =>
        treeOf(addon.parse(name, text).root() as RawNode, text);
      return Object.assign(parse, {
        aside: async (text: string) =>
          treeOf((await addon.parseAsync(name, text)).root() as RawNode, text),
      });
    },
  };
}
