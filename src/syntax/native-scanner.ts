import { collectGarbage } from "../system/runtime.ts";
import type { Grammar, RawNode, RawTree, Scanner } from "./scanner.ts";

const NAMES: Record<Grammar, string> = {
  javascript: "JavaScript",
  typescript: "TypeScript",
  tsx: "Tsx",
  python: "python",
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
      if (grammar === "python")
        await (await import("./native-python.ts")).registerPython(addon.registerDynamicLanguage);
      const parse = (text: string): RawTree =>
        treeOf(addon.parse(NAMES[grammar], text).root() as RawNode, text);
      return Object.assign(parse, {
        aside: async (text: string) =>
          treeOf((await addon.parseAsync(NAMES[grammar], text)).root() as RawNode, text),
      });
    },
  };
}
