import type { Danger } from "../../ir/knowledge.ts";
import { HOLE } from "../../ir/program.ts";
import { constantIn, knownText, meaningsOf, operandsOf, patternOf } from "../calls/constants.ts";
import { HARMFUL, matchesCharacter } from "../checks/patterns.ts";
import { type Callee, Passed, type Step, type Target } from "../contract.ts";
import { bare, type CallValue, positional, programOf, type Value } from "../summary/value.ts";

/** The replacement that doubles or escapes a quote, by the quote that it replaces. */
const QUOTING: Partial<Record<Danger, Record<string, string[]>>> = {
  xpath: { "'": ["&apos;"] },
  shell: { "'": ["'\\''", "'\"'\"'"] },
  sql: { "'": ["''"], '"': ['""'], "`": ["``"] },
};

/** What the code of an escaper shows. */
const ESCAPES: Partial<Record<Danger, RegExp>> = { html: /["'`]&(?:lt|#\w*);?/, ldap: /\\2a/i };

interface Replacement {
  replaces(character: string): boolean;
  by: Value | undefined;
}

/** For a call that replaces every match: which characters it replaces, and with what. */
function replacementBy({ analysis }: Step, call: CallValue): Replacement | undefined {
  const meanings = meaningsOf(call);
  const [, first, second] = operandsOf(call);
  const receiver = call.method && bare(call.method.receiver);
  const ofText = (value: Value | undefined, by: Value | undefined): Replacement => ({
    replaces: (character) => character === constantIn(analysis, value),
    by,
  });
  if (call.method?.name === "join" && receiver?.is === "call" && receiver.method?.name === "split")
    return ofText(positional(receiver)[0], first);
  if (meanings.includes("substitutes")) {
    const compiled = patternOf(analysis, call.method?.receiver)?.source;
    const source = compiled ?? patternOf(analysis, first)?.source ?? constantIn(analysis, first);
    const by = compiled === undefined ? second : first;
    return typeof source === "string" ? { replaces: matchesCharacter(source), by } : undefined;
  }
  const replacesAll = meanings.includes("replacesAll");
  if (!replacesAll && !meanings.includes("replacesMatches")) return undefined;
  const pattern = patternOf(analysis, first);
  if (!pattern) return replacesAll ? ofText(first, second) : undefined;
  return pattern.flags.includes("g")
    ? { replaces: matchesCharacter(pattern.source), by: second }
    : undefined;
}

function escapesByReplacing(step: Step, call: CallValue, danger: Danger): boolean {
  const harmful = [...(HARMFUL[danger] ?? "")];
  const replacement = harmful.length > 0 && replacementBy(step, call);
  if (!replacement) return false;
  const by = String(constantIn(step.analysis, replacement.by) ?? "");
  const quotes = Object.entries(QUOTING[danger] ?? {}).some(
    ([quote, forms]) => replacement.replaces(quote) && forms.includes(by),
  );
  return quotes || harmful.every((one) => replacement.replaces(one) && !by.includes(one));
}

/** A path that is put under the root and then shortened has no `..` left. */
function isRooted(step: Step, call: CallValue): boolean {
  const [path] = positional(call);
  const isShortened = path && meaningsOf(call).includes("shortensPath");
  return (
    !!isShortened &&
    !!(step.passed & Passed.prefix) &&
    knownText(step.analysis, path) === `/${HOLE}`
  );
}

/**
 * markdown-it escapes HTML in its input unless it is made with `html: true`; its Python port does
 * so only for some presets.
 */
function isEscapingRenderer({ analysis, frame }: Step, call: CallValue, names: string[]): boolean {
  const name = names.find((one) => /^markdown[-_]it\b.*\.render(?:Inline)?$/.test(one));
  const makerOf = (value: Value | undefined): CallValue | undefined => {
    const made = value && analysis.shapesOf(value, frame)[0]?.value;
    if (made?.is !== "call") return undefined;
    return /^(?:use|enable|disable)$/.test(made.method?.name ?? "")
      ? makerOf(made.method?.receiver)
      : made;
  };
  const made = name && makerOf(call.method?.receiver);
  if (!made) return false;
  const program = programOf(made);
  const html = program.option(made.call, "html");
  const usual = name.startsWith("markdown-it") ? "default" : "commonmark";
  const preset = program.literal(made.call.args[0]?.value) ?? usual;
  return html
    ? program.literal(html) === false
    : /^(?:default|js-default|zero)$/.test(String(preset));
}

const DRAWS_DIAGRAM =
  /mermaid[^.]*(?:\.(?:default|current|value|mermaidAPI|then\(\)))*\.render(?:Async)?$/i;
const LOOSENS_MERMAID = /securityLevel["']?\s*:\s*["'`](?:loose|antiscript)/;

/** Mermaid is large, so it is mostly loaded late and kept under some name of its own. */
function isStrictDiagram({ program }: Step, call: CallValue, names: string[]): boolean {
  if (!call.method?.name.startsWith("render") || program.mentions(LOOSENS_MERMAID)) return false;
  // What a late import hands to its callback has no name, but only this `render` takes an id first.
  const isHandedOver =
    names.every((name) => name.startsWith("?")) &&
    call.args.length > 1 &&
    program.mentions(/import\(\s*["'`][^"'`]*mermaid/);
  return isHandedOver || [call.call.callee.text, ...names].some((name) => DRAWS_DIAGRAM.test(name));
}

const dangerAt = ({ passed, lens }: Step): Danger =>
  passed & Passed.reopening ? "data" : lens.danger;
const asksForCleaning = ({ lens }: Step): boolean => !lens.seek && !lens.findsShapes;

export function isListedSanitizer(listed: string[], names: string[]): boolean {
  return listed.some((one) => names.some((name) => name === one || name.endsWith(`.${one}`)));
}

/** Whether the config, or rules/flow, knows a function of these names as a sanitizer. */
export function isCleanerNamed(step: Step, names: string[], written: string): boolean {
  const { knowledge, sanitizers } = step.program;
  const cleaned = names.flatMap((name) => knowledge.cleaners.all(name.replace(/^#/, "")));
  const isKnown = cleaned.includes("all") || cleaned.includes(dangerAt(step));
  return asksForCleaning(step) && (isKnown || isListedSanitizer(sanitizers, [written, ...names]));
}

/** An escaper may work a character at a time, in ways that a trace does not see through. */
function isEscaper({ program, fn }: Target, danger: Danger): boolean {
  const name = program.dialect.functionName(fn)?.text ?? "";
  return (
    /esc|enc|saniti/i.test(name) && !/unesc|decod/i.test(name) && !!ESCAPES[danger]?.test(fn.text)
  );
}

/** Whether a call's result is safe, whatever goes into it. The project's own are judged by code. */
export function isCleaned(step: Step, call: CallValue, { functions, names }: Callee): boolean {
  if (!asksForCleaning(step)) return false;
  const danger = dangerAt(step);
  const written = call.call.callee.text;
  if (functions.length > 0)
    return (
      isListedSanitizer(step.program.sanitizers, [written, ...names]) ||
      functions.every((target) => isEscaper(target, danger))
    );
  if (isCleanerNamed(step, names, written) || escapesByReplacing(step, call, danger)) return true;
  if (danger === "path") return isRooted(step, call);
  // Like `innerHTML`, jQuery's getter gives markup that the browser has escaped.
  const readsMarkup = call.args.length === 0 && call.method?.name === "html";
  return (
    danger === "html" &&
    (readsMarkup || isStrictDiagram(step, call, names) || isEscapingRenderer(step, call, names))
  );
}
