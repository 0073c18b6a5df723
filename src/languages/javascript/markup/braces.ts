import type { Span } from "../../../model/finding.ts";
import { regexWith } from "../../../model/regex.ts";
import { isInIsolatedFrame } from "../../../syntax/frames.ts";
import { addressSinkOf } from "./addresses.ts";
import type { ScriptBuilder } from "./builder.ts";

const TOKEN = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\[\s\S])*`|[{}]/g;

/** The code from an offset up to the brace that closes the one before it. */
function codeFrom(template: string, start: number): Span {
  TOKEN.lastIndex = start;
  for (let depth = 1, token = TOKEN.exec(template); token; token = TOKEN.exec(template)) {
    if (token[0] === "{") depth++;
    if (token[0] === "}") depth--;
    if (depth === 0) return { start, end: token.index };
  }
  return { start, end: template.length };
}

/**
 * Each match of a pattern that ends inside an opening brace, with the code up to the closing one.
 */
function* expressions(
  template: string,
  pattern: RegExp,
): Generator<{ opening: string; at: number; code: Span }> {
  let done = 0;
  for (const { 0: opening, index: at } of template.matchAll(pattern)) {
    if (at < done) continue;
    const code = codeFrom(template, at + opening.length);
    done = code.end;
    yield { opening, at, code };
  }
}

/** The sink for an attribute such as `href={`, by the tag that opens last before it. */
function addressSinkAt(template: string, at: number, opening: string): string | undefined {
  const element = /^<([\w-]+)/.exec(template.slice(template.lastIndexOf("<", at), at))?.[1];
  return element && addressSinkOf(element, opening.replace(/=.*/, ""));
}

const isHarmlessFrame = (template: string, at: number, opening: string): boolean =>
  opening === "srcdoc={" && isInIsolatedFrame(template, at);

const SVELTE = regexWith("g")`
  \{@html\b|\{@const\b|\{#each\b|\{#await\b|\{:then\b|\{\/(?:each|await)|\bsrcdoc=\{
  |\bbind:[\w-]+=\{|\bon:?[a-z]+(?:\|\w+)*=\{|(?<=\s)(?:href|src|action|formaction)="?\{
`;
const EACH = /\sas\s+(\{[^}]*\}|\[[^\]]*\]|[\w$]+)[\s\S]*$/;

export function addSvelteTemplate(builder: ScriptBuilder, template: string): void {
  let depth = 0;
  for (const { opening, at, code } of expressions(template, SVELTE)) {
    const text = template.slice(code.start, code.end);
    if (isHarmlessFrame(template, at, opening)) continue;
    if (opening === "{@html") builder.sink("atHtml", at, code);
    else if (opening === "srcdoc={") builder.sink("srcdoc", at, code);
    else if (opening === "{@const") builder.add("const ", at).copy(code).add("\n;\n", code.end);
    else if (opening === "{#each") {
      const item = EACH.exec(text);
      builder.loop(item?.[1] ?? "_", {
        start: code.start,
        end: item ? code.start + item.index : code.end,
      });
      depth++;
    } else if (opening === "{#await") {
      const then = /\sthen\s+(\S[\s\S]*)$/.exec(text);
      builder
        .add("{ const $awaited = (", at)
        .copy({ start: code.start, end: then ? code.start + then.index : code.end });
      builder.add(`\n);\n${then ? `const ${then[1]} = $awaited;` : ""}\n`, code.end);
      depth++;
    } else if (opening === "{:then") builder.add(text.trim() && `const ${text} = $awaited;\n`, at);
    else if (opening.startsWith("{/")) {
      if (depth > 0) builder.close(at);
      depth = Math.max(0, depth - 1);
    } else if (opening.startsWith("on")) builder.sink("on", at, code);
    else if (!opening.startsWith("bind:")) {
      const sink = addressSinkAt(template, at, opening);
      if (sink) builder.sink(sink, at, code);
    } else if (/^[\w$.]+$/.test(text)) builder.input(code);
  }
  for (; depth > 0; depth--) builder.close(template.length);
}

const ASTRO = /\b(?:set:html|srcdoc)=\{|(?<=\s)(?:href|src|action|formaction)=\{/g;
const ASTRO_SINKS: Record<string, string> = { "set:html={": "setHtml", "srcdoc={": "srcdoc" };
const MAPPING = regexWith("g")`
  ([\w$][\w$.?]{0,100})\.map\(\s*(?:async\s*)?\(?\s*
  (\{(?:[^{}]|\{[^{}]{0,300}\}){0,300}\}|\[[^\]]{0,300}\]|[\w$]+)
`;
const NEAREST_MAPPINGS = 8;

export function addAstroTemplate(builder: ScriptBuilder, template: string): void {
  const mappings = [...template.matchAll(MAPPING)];
  for (const { opening, at, code } of expressions(template, ASTRO)) {
    const sink = ASTRO_SINKS[opening] ?? addressSinkAt(template, at, opening);
    if (!sink || isHarmlessFrame(template, at, opening)) continue;
    // A list is rendered by a callback whose end the markup does not show, so the nearest earlier
    // ones are taken to enclose this.
    const around = mappings.filter(({ index }) => index < at).slice(-NEAREST_MAPPINGS);
    for (const { 1: list = "", 2: item = "", index } of around)
      builder.loop(item, { start: index, end: index + list.replace(/\?$/, "").length });
    builder.sink(sink, at, code);
    builder.add("}\n".repeat(around.length), code.end);
  }
}
