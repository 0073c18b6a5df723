import { causeOf, Failure } from "../model/failure.ts";
import { cached, once } from "../model/maps.ts";
import { BUILD } from "../system/self.ts";
import { nativeScanner } from "./native-scanner.ts";
import type { Grammar, Parse } from "./scanner.ts";

export interface Engine {
  name: "native" | "WASM";
  why: string;
  parse: Parse;
}

const native = once(nativeScanner);
const wasm = once(async () => (await import("./wasm-scanner.ts")).wasmScanner());

async function onWasm(grammar: Grammar, why: string): Promise<Engine> {
  try {
    return { name: "WASM", why, parse: await (await wasm()).parserFor(grammar) };
  } catch (error) {
    throw new Failure(
      "scanner",
      `the WASM scanner, chosen because ${why}, cannot load: ${causeOf(error)}`,
    );
  }
}

async function choose(grammar: Grammar): Promise<Engine> {
  const wanted = process.env.NOTYET_ENGINE || "native";
  if (wanted !== "native" && wanted !== "wasm")
    throw new Failure("scanner", `NOTYET_ENGINE is \`${wanted}\`, not wasm or native`);
  if (BUILD === "portable") return onWasm(grammar, "this is the portable build");
  // The addon takes all its grammars at once, so every Python, Go or Java stop would pay for this one.
  if (grammar === "bash") return onWasm(grammar, "shell scripts are always read with it");
  if (wanted === "wasm") return onWasm(grammar, "NOTYET_ENGINE=wasm is set");
  try {
    return {
      name: "native",
      why: "the addon loads",
      parse: await (await native()).parserFor(grammar),
    };
  } catch (error) {
    return onWasm(grammar, `the addon cannot load (${causeOf(error).split("\n")[0]})`);
  }
}

const engines = new Map<Grammar, Promise<Engine>>();

export function engineFor(grammar: Grammar): Promise<Engine> {
  return cached(engines, grammar, () => choose(grammar));
}
