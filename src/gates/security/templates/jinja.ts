import type { Path } from "../../../flow/index.ts";
import { regex, regexWith } from "../../../model/regex.ts";
import { declared, itemsOf, pathsIn, type Scope, spanOf, type Template } from "./template.ts";

/** A comment, a block that is not rendered, an output, or a statement. Each is bounded. */
const TAG = regexWith("g")`
  \{#[\s\S]{0,9000}?#\}
  |\{%-?\s*(comment|raw|verbatim)\b[\s\S]{0,9000}?\{%-?\s*end\1\s*-?%\}
  |\{\{-?([\s\S]{0,2000}?)-?\}\}
  |\{%[-+]?([\s\S]{0,2000}?)-?%\}
`;
/** The filters that leave markup as it is. Any other is taken to escape it. */
const KEEPS_MARKUP = regex`
  ^(?:safe(?:seq)?|upper|lower|title|capitalize|capfirst|trim|string|default\w*|d|truncate\w*|join
  |first|last|markdown|indent|dump|slice)\b
`;

/** What an expression prints, and whether it marks that as safe. */
function printedBy(scope: Scope, expression: string): { paths: Path[]; isMarked: boolean } {
  const bare = expression.replace(/\.get\(\s*["'](\w+)["'][^)]*\)/g, ".$1");
  const [head = "", ...filters] = bare.split("|").map((part) => part.trim());
  const isKept = !/\w\(/.test(head) && filters.every((filter) => KEEPS_MARKUP.test(filter));
  const printed = head.replace(/\sif\s.*?(?:\selse\s|$)/, " ").replace(/\b(?:or|and|not)\b/g, "");
  return {
    paths: isKept ? pathsIn(scope, printed) : [],
    isMarked: filters.some((filter) => /^safe(?:seq)?\b/.test(filter)),
  };
}

function afterAssignments(scope: Scope, text: string): Scope {
  const renamed = /^(\S+) as (\w+)$/.exec(text);
  const pairs = renamed
    ? [[renamed[2], renamed[1]]]
    : [...text.matchAll(/(\w+)\s*=\s*(.+?)(?=[\s,]+\w+\s*=[^=]|$)/g)].map((one) => one.slice(1));
  return pairs.reduce(
    (inner, [name = "", value = ""]) => declared(inner, name, printedBy(scope, value).paths),
    scope,
  );
}

function inLoop(scope: Scope, text: string): Scope {
  const [, names = "", source = ""] = /^(.+?)\s+in\s+([^\s|]+)/.exec(text) ?? [];
  const [first = "", second] = names.match(/\w+/g) ?? [];
  const items = itemsOf(pathsIn(scope, source.replace(/\.(?:items|values)(?:\(\))?$/, "")));
  return second
    ? declared(declared(scope, first, []), second, items)
    : declared(scope, first, items);
}

/** Reads Jinja, and Django's and Nunjucks's templates, which share its tags. */
export function readJinja(text: string, given: Scope): Template {
  const template: Template = { outputs: [], includes: [] };
  const outer: Scope[] = [];
  const escapes = [true];
  let scope = given;
  for (const match of text.matchAll(TAG)) {
    const [, , printed, statement = ""] = match;
    const [, word = "", rest = ""] = /^\s*(\w+)\s*([\s\S]*?)\s*$/.exec(statement) ?? [];
    if (printed) {
      const { paths, isMarked } = printedBy(scope, printed);
      const form = isMarked ? "`|safe`" : "`autoescape` off";
      if (isMarked || !escapes.at(-1)) template.outputs.push({ ...spanOf(match), form, paths });
    }
    if (/^(?:for|with|macro)$/.test(word)) outer.push(scope);
    if (/^end(?:for|with|macro)$/.test(word)) scope = outer.pop() ?? scope;
    if (word === "for") scope = inLoop(scope, rest);
    if (word === "with" || word === "set") scope = afterAssignments(scope, rest);
    if (word === "macro")
      for (const name of rest.match(/\w+/g) ?? []) scope = declared(scope, name, []);
    if (word === "autoescape") escapes.push(!/^(?:off|false)$/i.test(rest));
    if (word === "endautoescape" && escapes.length > 1) escapes.pop();
    const [, name, values = ""] = /^["']([^"']+)["'](?:\s+with\s+(.*))?/.exec(rest) ?? [];
    if (name && /^(?:include|extends)$/.test(word))
      template.includes.push({ name, scope: afterAssignments(scope, values) });
  }
  return template;
}
