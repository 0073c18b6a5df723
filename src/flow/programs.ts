import { flowData } from "../../generated/flow-data.ts";
import { cached } from "../model/maps.ts";
import type { Parsed } from "../syntax/parse.ts";
import type { Family, Script } from "../syntax/script.ts";
import { javascript } from "./js/dialect.ts";
import { Knowledge } from "./knowledge.ts";
import { Program, type ProgramDialect } from "./program.ts";
import { python } from "./py/dialect.ts";
import { qualifiedName } from "./qualify.ts";

const DIALECTS: Record<Family, ProgramDialect> = { js: javascript, py: python };
const knowledge = new Map<Family, Knowledge>();

export function programOf(
  path: string,
  script: Script,
  parsed: Parsed,
  sanitizers: string[],
): Program {
  const { family } = script.syntax;
  return new Program({
    root: parsed.root,
    path,
    text: script.text,
    hasJsx: parsed.grammar === "javascript" || parsed.grammar === "tsx",
    dialect: DIALECTS[family],
    knowledge: cached(knowledge, family, () => new Knowledge(flowData[family])),
    sanitizers,
    qualifiedName,
  });
}
