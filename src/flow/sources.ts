import { wordsOf } from "../secrets/names.ts";
import type { Node } from "../syntax/node.ts";
import type { Call, Path } from "./dialect.ts";
import type { Program } from "./program.ts";
import { extended } from "./qualify.ts";
import { Passed, type Step } from "./step.ts";
import { isAboutOrigin } from "./url-shape.ts";

function prefixesOf(name: string): string[] {
  const keys = name.replace(/\([^)]+\)/g, "()").split(".");
  return keys.map((_, at) => keys.slice(0, at + 1).join("."));
}

const PAST_THE_ORIGIN =
  /\.(?:searchParams|search|query|query_params|hash|split|slice|substring|substr)\b/;

/** Settles a value that comes from outside the file's own code, if its name tells what it is. */
export function settleByName(step: Step, node: Node, root: string, path: Path): boolean {
  const { knowledge } = step.program;
  const name = extended(root, path);
  const prefixes = prefixesOf(name);
  if (prefixes.some((prefix) => knowledge.constants.has(prefix))) return true;
  if (root === "$model") {
    step.found("model", node, "a tool call's argument");
    return true;
  }
  const [label] = prefixes.flatMap((prefix) => knowledge.untrusted.all(prefix));
  if (!label || prefixes.some((prefix) => knowledge.notUntrusted.has(prefix))) return false;
  const isOwnAddress =
    prefixes.some((prefix) => knowledge.ownAddress.has(prefix)) && !PAST_THE_ORIGIN.test(name);
  if (!(isOwnAddress && isAboutOrigin(step.lens.danger))) step.found("untrusted", node, label);
  return true;
}

const MODEL_ROUTE =
  /(?:^|[/\0_-])(?:chat|chatbot|completions?|llm|ai|gpt|assistant|ask|openai|anthropic|claude|gemini|ollama)(?:$|[/?\0_-])|\/api\/generate\b|\/v1\/(?:messages|responses)\b|[gG]enerateContent|api\.(?:openai|anthropic)\.com/;

export function isModelCall(program: Program, call: Call): boolean {
  const name = program.nameOf(call.callee);
  if (program.knowledge.model.has(name)) return true;
  const address = program.knowledge.fetchers.has(name)
    ? (program.option(call, "url") ?? call.args[0]?.value)
    : undefined;
  return address !== undefined && MODEL_ROUTE.test(program.knownText(address));
}

const MODEL_NAME =
  /(?:^| )(?:reply|completion)(?: (?:text|content|html|markdown|chunk))?$|(?:^| )(?:ai|llm|gpt|bot|assistant|model|claude|gemini|openai) (?:response|answer|output|message|text|result|summary)(?: (?:text|content|html))?$/;
const MODEL_TEXT = /^(?:content|text|choices|message|output_text|\w+\(.*\)|\*|\d+)$/;

/** The flag to carry on past a variable or property with this name. */
export function modelNameFlag(name: string, path: Path): number {
  const mayBe = /reply|completion|ai|llm|gpt|bot|assistant|model|claude|gemini/i.test(name);
  return mayBe && MODEL_NAME.test(wordsOf(name)) && MODEL_TEXT.test(path[0] ?? "text")
    ? Passed.modelName
    : 0;
}
