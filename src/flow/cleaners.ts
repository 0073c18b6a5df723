import type { Node } from "../syntax/node.ts";
import type { Call } from "./dialect.ts";
import type { Danger } from "./knowledge.ts";
import type { Program } from "./program.ts";

/** The characters that a value must be rid of to be harmless. */
const HARMFUL: Partial<Record<Danger, string>> = {
  html: "<",
  shell: ";|&$`\n",
  sql: "'\" ",
  path: "/",
  code: "(`=",
  host: "/:.",
  redirect: "/:",
};
/** The replacement that doubles or escapes a quote, by the quote that it replaces. */
const QUOTING: Partial<Record<Danger, Record<string, string[]>>> = {
  shell: { "'": ["'\\''", "'\"'\"'"] },
  sql: { "'": ["''"], '"': ['""'], "`": ["``"] },
};

/** The source of a regular expression, written as a literal or built from a constant string. */
export function regexSource(
  program: Program,
  node: Node | undefined,
): { source: string; flags: string } | undefined {
  const expr = node && program.expr(program.resolve(node));
  if (expr?.is === "regex") return expr;
  if (expr?.is !== "call" || !/^(?:RegExp|re\.compile)$/.test(program.nameOf(expr.callee)))
    return undefined;
  const [source, flags] = expr.args.map((arg) => program.literal(arg.value));
  return typeof source === "string"
    ? { source, flags: program.dialect.family === "js" ? String(flags ?? "") : "g" }
    : undefined;
}

function matchesCharacter(source: string): (character: string) => boolean {
  try {
    const regex = new RegExp(source);
    // With a letter on each side, `<[^>]*>` and the like, which only remove some markup, do not
    // pass.
    return (character) => regex.exec(`a${character}a`)?.[0] === character;
  } catch {
    return () => false;
  }
}

/** For a call that replaces every match: which characters it replaces, and with what. */
function replacementBy(
  program: Program,
  call: Call,
): { replaces(character: string): boolean; by: Node | undefined } | undefined {
  const method = program.method(call);
  const [first, second] = call.args.map((arg) => arg.value);
  const text = program.literal(first);
  if (program.nameOf(call.callee) === "re.sub") {
    const source = typeof text === "string" ? text : regexSource(program, first)?.source;
    return source === undefined ? undefined : { replaces: matchesCharacter(source), by: second };
  }
  const compiled = method?.name === "sub" ? regexSource(program, method.receiver) : undefined;
  if (compiled) return { replaces: matchesCharacter(compiled.source), by: first };
  const split = method?.name === "join" ? program.call(method.receiver) : undefined;
  if (split && program.method(split)?.name === "split") {
    return {
      replaces: (character) => character === program.literal(split.args[0]?.value),
      by: first,
    };
  }
  if (method?.name !== "replace" && method?.name !== "replaceAll") return undefined;
  const regex = regexSource(program, first);
  if (regex)
    return regex.flags.includes("g")
      ? { replaces: matchesCharacter(regex.source), by: second }
      : undefined;
  const replacesAll = method.name === "replaceAll" || program.dialect.family !== "js";
  return replacesAll ? { replaces: (character) => character === text, by: second } : undefined;
}

function escapesByReplacing(program: Program, call: Call, danger: Danger): boolean {
  const replacement = replacementBy(program, call);
  const harmful = [...(HARMFUL[danger] ?? "")];
  if (!replacement || harmful.length === 0) return false;
  const by = String(program.literal(replacement.by) ?? "");
  const quotes = Object.entries(QUOTING[danger] ?? {}).some(
    ([quote, forms]) => replacement.replaces(quote) && forms.includes(by),
  );
  return (
    quotes ||
    harmful.every((character) => replacement.replaces(character) && !by.includes(character))
  );
}

/**
 * markdown-it escapes HTML in its input unless it is made with `html: true`; its Python port does
 * so only for some presets.
 */
function isEscapingRenderer(program: Program, call: Call): boolean {
  const method = program.method(call);
  if (!method || !/^markdown[-_]it\b.*\.render(?:Inline)?$/.test(program.nameOf(call.callee)))
    return false;
  let made = program.call(program.resolve(method.receiver));
  while (made && /^(?:use|enable|disable)$/.test(program.method(made)?.name ?? "")) {
    made = program.call(program.resolve(program.method(made)?.receiver as Node));
  }
  if (!made) return false;
  const html = program.option(made, "html");
  const preset =
    program.literal(made.args[0]?.value) ??
    (program.dialect.family === "js" ? "default" : "commonmark");
  return html
    ? program.literal(html) === false
    : /^(?:default|js-default|zero)$/.test(String(preset));
}

export function isListedSanitizer(program: Program, call: Call): boolean {
  const names = [call.callee.text, program.nameOf(call.callee)];
  return program.sanitizers.some((listed) =>
    names.some((name) => name === listed || name.endsWith(`.${listed}`)),
  );
}

/** Whether a call's result is safe for a danger, whatever goes into it. */
export function cleans(program: Program, call: Call, danger: Danger): boolean {
  const { cleaners } = program.knowledge;
  const name = program.nameOf(call.callee);
  const local = program.functionAt(call.callee);
  // A function of this file is judged by its code, except for an escaper, which may work a
  // character at a time.
  if (local)
    return (
      danger === "html" &&
      /esc|enc|saniti/i.test(name) &&
      /["'`]&(?:lt|#\w*);?/.test(local.text) &&
      !/unesc|decod/i.test(name)
    );
  if (cleaners.all(name).some((cleaned) => cleaned === danger || cleaned === "all")) return true;
  return (
    escapesByReplacing(program, call, danger) ||
    (danger === "html" && isEscapingRenderer(program, call))
  );
}
