import { flowData } from "../../generated/flow-data.ts";
import { cached } from "../model/maps.ts";
import type { Family } from "../syntax/languages.ts";
import type { Parsed } from "../syntax/parse.ts";
import type { Script } from "../syntax/scripts.ts";
import type { Dialect } from "./dialect.ts";
import { javascript } from "./js/dialect.ts";
import { Knowledge } from "./knowledge.ts";
import { Program } from "./program.ts";
import { python } from "./py/dialect.ts";

const DIALECTS: Record<Family, Dialect> = { js: javascript, py: python };
const knowledge = new Map<Family, Knowledge>();

export function programOf(
  path: string,
  script: Script,
  parsed: Parsed,
  sanitizers: string[],
): Program {
  const { family } = script.language;
  return new Program({
    root: parsed.root,
    path,
    text: script.text,
    hasJsx: parsed.grammar === "javascript" || parsed.grammar === "tsx",
    dialect: DIALECTS[family],
    knowledge: cached(knowledge, family, () => new Knowledge(flowData[family])),
    sanitizers,
  });
}
