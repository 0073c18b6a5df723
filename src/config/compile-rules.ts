import { causeOf } from "../model/failure.ts";
import { engineFor } from "../syntax/engine.ts";
import { ADDED_GRAMMARS, type Grammar, type Matcher } from "../syntax/scanner.ts";
import { type Architecture, ruleOf } from "./architecture.ts";
import type { CustomRule } from "./custom-rules.ts";

/** Why the scanner refuses a matcher, if it does. */
export async function refusalOf(grammar: Grammar, matcher: Matcher): Promise<string | undefined> {
  const tree = (await engineFor(grammar)).parse("");
  try {
    tree.root.findAll(matcher);
    return undefined;
  } catch (error) {
    return causeOf(error)
      .replace(/\s*(?:\|->|\n)\s*/g, " ")
      .trim();
  } finally {
    tree.close();
  }
}

export async function compileRules(rules: CustomRule[]): Promise<void> {
  for (const { id, grammar, matcher, source } of rules) {
    const refusal = await refusalOf(grammar, matcher);
    if (!refusal) continue;
    const key = (["transform", "constraints", "utils"] as const).find(
      (part) => matcher[part] && refusal.toLowerCase().includes(part.slice(0, -1)),
    );
    throw source.failure([key ?? "rule"], `the rule \`${id}\` is not valid: ${refusal}`);
  }
}

async function isAcceptedElsewhere(matcher: Matcher): Promise<boolean> {
  for (const grammar of ADDED_GRAMMARS) if (!(await refusalOf(grammar, matcher))) return true;
  return false;
}

/** The first code pattern of the architecture that no language's scanner accepts. */
export async function refusedPattern({
  purity,
  conventions,
}: Architecture): Promise<{ keys: (string | number)[]; refusal: string } | undefined> {
  const lists = [
    ...purity.map(({ forbidPatterns }, at) => ({
      keys: ["purity", at, "forbidPatterns"],
      patterns: forbidPatterns,
    })),
    ...conventions.flatMap((entry, at) =>
      (["forbidPatterns", "requirePatterns"] as const).map((key) => ({
        keys: ["conventions", at, key],
        patterns: entry[key],
      })),
    ),
  ];
  for (const { keys, patterns } of lists) {
    for (const [at, pattern] of patterns.entries()) {
      const matcher = { rule: ruleOf(pattern) };
      const refusal = await refusalOf("tsx", matcher);
      if (refusal && !(await isAcceptedElsewhere(matcher)))
        return { keys: ["architecture", ...keys, at], refusal };
    }
  }
  return undefined;
}
