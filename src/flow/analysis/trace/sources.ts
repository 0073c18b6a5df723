import { regex } from "../../../model/regex.ts";
import { wordsOf } from "../../../secrets/names.ts";
import { EACH, ITEM, type Path } from "../../ir/dialect.ts";
import { extended } from "../../ir/qualify.ts";
import { isAboutOrigin } from "../checks/url-shape.ts";
import { needsObject, needsText, Passed, type Step } from "../contract.ts";
import { isSendersObject } from "./objects.ts";

function prefixesOf(name: string): string[] {
  const keys = name.split(".");
  const prefixes = keys.map((_, at) => keys.slice(0, at + 1).join("."));
  return [...prefixes, ...prefixes.map((prefix) => prefix.replace(/\([^)]+\)/g, "()"))];
}

const IS_AN_OBJECT =
  /\.(?:body|query|params|headers|cookies|payload|files?|args|form|values|GET|POST|\w*json|to_dict|dict|getlist)(?:\(\w*\))?$/;

const PAST_THE_ORIGIN =
  /\.(?:searchParams|search|query|query_params|hash|split|slice|substring|substr)\b/;

/** Settles a value that comes from outside the project's code, if its name tells what it is. */
export function settleByName(step: Step, root: string, path: Path): boolean {
  const { knowledge } = step.program;
  if (step.lens.findsShapes) return false;
  // The names of headers are written in any case.
  const name = extended(root, path)
    .replaceAll(EACH, ITEM)
    .replace(/\((?:host|x-[\w-]+)\)/i, (header) => header.toLowerCase());
  const prefixes = prefixesOf(name);
  const isIn = (table: { has(name: string): boolean }): boolean =>
    prefixes.some((one) => table.has(one));
  if (isIn(knowledge.constants) || (step.passed & Passed.imported && isIn(knowledge.settings)))
    return true;
  const { fn } = step.value.at.region;
  if (isIn(knowledge.routePaths) && step.program.dialect.hasFixedPath?.(step.program, fn))
    return true;
  if (root === "$model" && !needsObject(step)) {
    step.found("model", "a tool call's argument", root);
    return true;
  }
  const [label] = prefixes.flatMap((prefix) => knowledge.untrusted.all(prefix));
  if (!label || isIn(knowledge.notUntrusted)) return false;
  if (needsText(step) && IS_AN_OBJECT.test(name)) return true;
  if (needsObject(step) && !isSendersObject(step, root, path)) return true;
  // What an archive or a page holds is no request, even where a parser makes an object of it.
  if (step.passed & Passed.parser && label !== "request data") return true;
  const isOwnAddress = isIn(knowledge.ownAddress) && !PAST_THE_ORIGIN.test(name);
  if (!(isOwnAddress && isAboutOrigin(step.lens.danger)))
    step.found(
      "untrusted",
      label,
      name.replace(/\.get\((\w+)\)/g, ".$1").replace(/\.\w+\(\)/g, ""),
    );
  return true;
}

const MODEL_NAME = regex`
  (?:^| )(?:reply|completion)(?: (?:text|content|html|markdown|chunk))?$
  |(?:^| )(?:ai|llm|gpt|bot|assistant|model|claude|gemini|openai)[ ]
  (?:response|answer|output|message|text|result|summary)(?: (?:text|content|html))?$
`;
const MODEL_TEXT = /^(?:content|text|choices|message|output_text|\w+\(.*\)|\*|#each|\d+)$/;

/** The flag to carry on past a variable or property with this name. */
export function modelNameFlag(name: string, path: Path): number {
  const mayBe = /reply|completion|ai|llm|gpt|bot|assistant|model|claude|gemini/i.test(name);
  return mayBe && MODEL_NAME.test(wordsOf(name)) && MODEL_TEXT.test(path[0] ?? "text")
    ? Passed.modelName
    : 0;
}
