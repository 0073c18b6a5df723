import type { Grammar, RawNode, Scanner } from "./scanner.ts";

const NAMES: Record<Grammar, string> = { javascript: "JavaScript", typescript: "TypeScript", tsx: "Tsx", python: "python" };

export async function nativeScanner(): Promise<Scanner> {
  const addon = await import("@ast-grep/napi");
  return {
    async parserFor(grammar) {
      if (grammar === "python") await (await import("./native-python.ts")).registerPython(addon.registerDynamicLanguage);
      return (text) => ({ root: addon.parse(NAMES[grammar], text).root() as RawNode, close() {} });
    },
  };
}
