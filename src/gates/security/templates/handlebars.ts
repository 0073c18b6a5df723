import { declared, itemsOf, lookUp, type Scope, spanOf, type Template } from "./template.ts";

const TAG = /\{\{!--[\s\S]{0,9000}?--\}\}|\{\{~?([{&#/>!]?)([\s\S]{0,2000}?)~?\}\}\}?/g;
const PLAIN_PATH = /^(?:\.\.\/)*[\w$@.]+$/;

/** Inside `each` and `with`, a bare name is a part of `this`. */
function printedBy(scopes: Scope[], written: string): ReturnType<typeof lookUp> {
  if (!PLAIN_PATH.test(written)) return [];
  const steps = written.split("../");
  const path = (steps.at(-1) as string).replace(/^\.$/, "this");
  const scope = scopes.at(-steps.length) ?? new Map();
  if (path.startsWith("@root.")) return lookUp(new Map(), path.slice("@root.".length));
  const isOwn = scope.has(path.split(".")[0] as string) || !scope.has("this");
  return lookUp(scope, isOwn ? path : `this.${path}`);
}

export function readHandlebars(text: string, given: Scope): Template {
  const template: Template = { outputs: [], includes: [] };
  const scopes = [given];
  for (const match of text.matchAll(TAG)) {
    const [, sign, inside = ""] = match;
    const [word = "", subject = ""] = inside.trim().split(/\s+/);
    const scope = scopes.at(-1) as Scope;
    const opensScope = word === "each" || word === "with";
    if (sign === "{" || sign === "&") {
      const paths = printedBy(scopes, inside.trim());
      template.outputs.push({ ...spanOf(match), form: "`{{{`", paths });
    }
    if (sign === "#" && opensScope) {
      const whole = printedBy(scopes, subject);
      const paths = word === "each" ? itemsOf(whole) : whole;
      const alias = /\bas\s+\|\s*(\w+)/.exec(inside)?.[1] ?? "this";
      scopes.push(declared(declared(scope, "this", paths), alias, paths));
    }
    if (sign === "/" && opensScope && scopes.length > 1) scopes.pop();
    if (sign === ">" && !subject) template.includes.push({ name: word, scope });
  }
  return template;
}
