import type { WasmName } from "../../wasm/embedded.ts";
import { loadAstGrep } from "../../wasm/scanner.ts";
import { EXPANDOS, type RawNode, type Scanner } from "./scanner.ts";

export async function wasmScanner(): Promise<Scanner> {
  const astGrep = await loadAstGrep();
  return {
    async parserFor(grammar) {
      await astGrep.registerDynamicLanguage({
        [grammar]: { libraryPath: grammar satisfies WasmName, expandoChar: EXPANDOS[grammar] },
      });
      return (text) => {
        const parsed = astGrep.parse(grammar, text);
        return { root: parsed.root() as RawNode, close: () => parsed.getInnerTree().delete() };
      };
    },
  };
}
