import type { Path } from "../../../flow/index.ts";
import { regexWith } from "../../../model/regex.ts";
import { declared, itemsOf, pathsIn, type Scope, spanOf, type Template } from "./template.ts";

/** The calls that leave markup as it is. Any other is taken to escape it. */
const KEEPS_MARKUP = regexWith("g")`
  \b(?:JSON\.stringify|String|marked(?:\.parse)?)(?=\()
  |\.(?:trim|to(?:Upper|Lower)Case|toString|join|slice|substring)\([^()]*\)
  |\.replace(?:All)?\(\/\\n\/g?,[^()]*\)
`;

/** The parts of the context that a JavaScript expression prints. */
function printedBy(scope: Scope, expression: string): Path[] {
  const code = expression
    .replace(KEEPS_MARKUP, "")
    .replace(/\blocals\./g, "")
    .replace(/`([^`]*)`/g, (_, inside: string) => (inside.match(/(?<=\$\{)[^}]*/g) ?? []).join(" "))
    .replace(/^[^?"']*(?:(["'])\w*\1\s*)?\?(?![.?])/, "");
  return /[\w\]]\s*\(/.test(code.replace(/"[^"]*"|'[^']*'/g, "")) ? [] : pathsIn(scope, code);
}

/** A name keeps its meaning to the file's end, or until it is declared again. */
function afterCode(before: Scope, code: string): Scope {
  let scope = before;
  for (const [, name = "", value = ""] of code.matchAll(/\b(?:const|let|var) (\w+) = ([^;\n]+)/g))
    scope = declared(scope, name, printedBy(scope, value));
  const [, list, item] =
    /([\w$.?]+?)\??\.(?:forEach|map)\(\s*(?:function\s*)?\(?\s*(\w+)/.exec(code) ?? [];
  const [, name = item, source = list] =
    /(?:for\s*\(\s*(?:const |let |var )?|^each |^for )(\w+)(?:, ?\w+)? (?:of|in) ([\w$.]+)/.exec(
      code,
    ) ?? [];
  return name && source ? declared(scope, name, itemsOf(printedBy(scope, source))) : scope;
}

function withEntries(scope: Scope, entries: string): Scope {
  return [...entries.matchAll(/(\w+)\s*:\s*([^,}]+)/g)].reduce(
    (inner, [, name = "", value = ""]) => declared(inner, name, printedBy(scope, value)),
    scope,
  );
}

export function readEjs(text: string, given: Scope): Template {
  const template: Template = { outputs: [], includes: [] };
  let scope = given;
  for (const match of text.matchAll(/<%([-=#%_]?)([\s\S]{0,4000}?)[-_]?%>/g)) {
    const [, sign, code = ""] = match;
    const [, name, entries = ""] =
      /^\s*(?:await )?include\(\s*["']([^"']+)["']([\s\S]*)/.exec(code) ?? [];
    if (name && sign !== "#") template.includes.push({ name, scope: withEntries(scope, entries) });
    else if (sign === "-")
      template.outputs.push({ ...spanOf(match), form: "`<%-`", paths: printedBy(scope, code) });
    else if (sign === "" || sign === "_") scope = afterCode(scope, code);
  }
  return template;
}

const PUG_RAW = /^(?:[\w.#-]+: )?[\w.#-]*(?:\(.*\))?[\w.#-]*!=(.*)$/;

export function readPug(text: string, given: Scope): Template {
  const template: Template = { outputs: [], includes: [] };
  let scope = given;
  let commentIndent = Infinity;
  for (const match of text.matchAll(/^([ \t]*)(\S.{0,2000})/gm)) {
    const [, indent = "", line = ""] = match;
    if (indent.length > commentIndent) continue;
    commentIndent = line.startsWith("//") ? indent.length : Infinity;
    if (line.startsWith("//")) continue;
    const name = /^(?:include|extends) (\S+)/.exec(line)?.[1];
    if (name) template.includes.push({ name, scope });
    if (/^(?:- |each |for )/.test(line)) scope = afterCode(scope, line);
    const interpolated = [...line.matchAll(/(?<!\\)!\{([^}]*)\}/g)].map(([, code]) => code);
    const codes = [PUG_RAW.exec(line)?.[1], ...interpolated].flatMap((code) => code ?? []);
    const paths = codes.flatMap((code) => printedBy(scope, code));
    const { start, end } = spanOf(match);
    if (codes.length > 0)
      template.outputs.push({ start: start + indent.length, end, form: "`!=`", paths });
  }
  return template;
}
