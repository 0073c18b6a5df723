import { flowData } from "../../generated/flow-data.ts";
import { Lines } from "../model/lines.ts";
import { cached } from "../model/maps.ts";
import type { Parsed } from "../syntax/parse.ts";
import type { Family, Script } from "../syntax/script.ts";
import { go } from "./go/dialect.ts";
import { Knowledge } from "./ir/knowledge.ts";
import { Program, type ProgramDialect } from "./ir/program.ts";
import { qualifiedName } from "./ir/qualify.ts";
import { java } from "./java/dialect.ts";
import { javascript } from "./js/dialect.ts";
import { python } from "./py/dialect.ts";

const DIALECTS: Record<Family, ProgramDialect> = { js: javascript, py: python, go, java };
const knowledge = new Map<Family, Knowledge>();

export function programOf(
  path: string,
  script: Script,
  parsed: Parsed,
  sanitizers: string[],
  lines = new Lines(script.text),
): Program {
  const { family } = script.syntax;
  return new Program({
    root: parsed.root,
    path,
    text: script.text,
    hasJsx: parsed.grammar === "javascript" || parsed.grammar === "tsx",
    locate: (at) => ({ offset: script.toFile(at), ...lines.positionAt(script.toFile(at)) }),
    dialect: DIALECTS[family],
    knowledge: cached(knowledge, family, () => new Knowledge(flowData[family])),
    sanitizers,
    qualifiedName,
  });
}
