import type { registerDynamicLanguage } from "@ast-grep/napi";
import { collectGarbage } from "../system/runtime.ts";
import type { Grammar, RawNode, RawTree, Scanner } from "./scanner.ts";

const NAMES: Record<Grammar, string> = {
  javascript: "JavaScript",
  typescript: "TypeScript",
  tsx: "Tsx",
  python: "python",
};

type Registrar = (register: typeof registerDynamicLanguage) => Promise<void>;

/** For the grammars that the addon does not hold. */
const REGISTRARS: Partial<Record<Grammar, () => Promise<Registrar>>> = {
  python: async () => (await import("./native-python.ts")).registerPython,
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
  return {
    async parserFor(grammar) {
      await (await REGISTRARS[grammar]?.())?.(addon.registerDynamicLanguage);
      const parse = (text: string): RawTree =>
        treeOf(addon.parse(NAMES[grammar], text).root() as RawNode, text);
      return Object.assign(parse, {
        aside: async (text: string) =>
          treeOf((await addon.parseAsync(NAMES[grammar], text)).root() as RawNode, text),
      });
    },
  };
}
