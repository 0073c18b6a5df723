import type { Call } from "./dialect.ts";
import type { Program } from "./program.ts";

const MODEL_ROUTE =
  /(?:^|[/\0_-])(?:chat|chatbot|completions?|llm|ai|gpt|assistant|ask|openai|anthropic|claude|gemini|ollama)(?:$|[/?\0_-])|\/api\/generate\b|\/v1\/(?:messages|responses)\b|[gG]enerateContent|api\.(?:openai|anthropic)\.com/;

export function isModelCall(
  program: Program,
  call: Call,
  name = program.nameOf(call.callee),
): boolean {
  if (program.knowledge.model.has(name)) return true;
  const address = program.knowledge.fetchers.has(name)
    ? (program.option(call, "url") ?? call.args[0]?.value)
    : undefined;
  return address !== undefined && MODEL_ROUTE.test(program.knownText(address));
}
