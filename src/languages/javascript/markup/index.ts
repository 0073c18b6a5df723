import type { Span } from "../../../model/finding.ts";
import { attributeOf, type Element, readMarkup } from "../../../syntax/markup.ts";
import { blanked } from "../../../syntax/repair.ts";
import type { Script } from "../../../syntax/script.ts";
import { JAVASCRIPT, TSX, TYPESCRIPT } from "../syntaxes.ts";
import { addAstroTemplate, addSvelteTemplate } from "./braces.ts";
import { ScriptBuilder } from "./builder.ts";
import { addVueOptions, addVueTemplate, OPTIONS_EXPORT, OPTIONS_VARIABLE } from "./vue.ts";

const CODE_TYPE =
  /^(?:module|(?:text|application)\/(?:javascript|ecmascript|babel|jsx|typescript))?$/i;
const FRONT_MATTER = /^(\s*---[ \t]*\n)([\s\S]*?)^---/m;
const SERVER_VALUE = /\{\{[^\n]{0,300}?\}\}\}?|<%[=-][^\n]{0,300}?%>|<\?=[^\n]{0,300}?\?>/g;
const SERVER_STATEMENT = /\{%[^\n]{0,300}?%\}|\{#[\s\S]{0,600}?#\}|<%[^\n]{0,300}?%>/g;

/** Puts a name in the place of each value that a server's template engine fills in. */
function withoutServerTags(code: string): string {
  return code
    .replace(SERVER_VALUE, (tag) => "_".repeat(tag.length))
    .replace(SERVER_STATEMENT, (tag) => tag.replace(/./g, " "));
}

function addScript(
  builder: ScriptBuilder,
  extension: string,
  text: string,
  element: Element,
): void {
  const { content } = element;
  const code = text.slice(content.start, content.end);
  if (extension === "vue")
    builder.copy(
      content,
      code.replace(OPTIONS_EXPORT, () => OPTIONS_VARIABLE),
    );
  // Svelte declares the variable of a reactive assignment.
  else if (extension === "svelte") {
    let start = content.start;
    for (const { index } of code.matchAll(/\$:(?=\s*[\w$]+\s*=[^=])/g)) {
      builder.copy({ start, end: content.start + index }).add("var ", content.start + index);
      start = content.start + index + "$:".length;
    }
    builder.copy({ start, end: content.end });
  }
  // Astro's scripts run in the browser and do not see the front matter.
  else if (extension === "astro")
    builder.add("{", content.start).copy(content).add("\n}", content.end);
  else
    builder.copy(
      content,
      /babel|jsx/.test(attributeOf(element, "type") ?? "") ? code : withoutServerTags(code),
    );
  builder.add("\n;\n", content.end);
}

function frontMatterOf(text: string): Span | undefined {
  const match = FRONT_MATTER.exec(text);
  const start = match?.[1]?.length ?? 0;
  return match?.index === 0 ? { start, end: start + (match[2]?.length ?? 0) } : undefined;
}

/**
 * The scripts of a page or a component, followed by code that does with values what its template
 * does.
 */
export function scriptOfMarkup(extension: string, text: string): Script {
  const builder = new ScriptBuilder(text);
  const isPage = extension.startsWith("htm");
  const frontMatter = extension === "astro" ? frontMatterOf(text) : undefined;
  const body = frontMatter ? blanked(text, [frontMatter]) : text;
  const { elements, comments } = readMarkup(body, !isPage);
  const raw = elements.filter(({ name }) => name === "script" || name === "style");
  const scripts = raw.filter(
    (element) => element.name === "script" && CODE_TYPE.test(attributeOf(element, "type") ?? ""),
  );
  if (frontMatter) builder.copy(frontMatter).add("\n;\n", frontMatter.end);
  for (const script of scripts) addScript(builder, extension, text, script);

  const template = (): string =>
    blanked(
      body,
      [...comments, ...raw.map(({ content }) => content)].sort((a, b) => a.start - b.start),
    );
  if (extension === "svelte") addSvelteTemplate(builder, template());
  else if (extension === "astro") addAstroTemplate(builder, template());
  else {
    const options = scripts
      .map(({ content }) => text.slice(content.start, content.end))
      .find((code) => OPTIONS_EXPORT.test(code));
    if (options && !isPage) addVueOptions(builder, options, elements);
    addVueTemplate(builder, elements);
  }
  const handlers = isPage
    ? elements.flatMap(({ attributes }) => attributes.filter(({ name }) => /^on[a-z]+$/.test(name)))
    : [];
  for (const { value, text: code } of handlers)
    if (!/[{<][{%]|&\w+;/.test(code)) builder.handler(value);

  const langs = scripts.map((script) => attributeOf(script, "lang") ?? "");
  const isTyped = extension === "astro" || langs.includes("ts") || langs.includes("typescript");
  if (langs.includes("tsx")) return builder.finish(TSX);
  return builder.finish(isTyped ? TYPESCRIPT : JAVASCRIPT);
}
