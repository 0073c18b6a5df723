import type { Grammar, RawNode, Scanner } from "./scanner.ts";

const BUILT_IN: Record<Grammar, string> = { javascript: "JavaScript", typescript: "TypeScript", tsx: "Tsx" };

export async function nativeScanner(): Promise<Scanner> {
  const addon = await import("@ast-grep/napi");
  return {
    parserFor: async (grammar) => (text) => ({ root: addon.parse(BUILT_IN[grammar], text).root() as RawNode, close() {} }),
  };
}
