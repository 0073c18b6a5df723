import type { Program } from "../../../flow/index.ts";
import { anyKind, contains, type Node } from "../../../syntax/node.ts";

const OPEN_LIST =
  /public|open|guest|ignore|skip|exclu|allow|white|unprotected|unauth|^(?:is)?auth(?:Route|Page|Path|_)/i;
const CLOSED_LIST = /protect|private|secur|admin|restrict|guard|requires?_?auth|needs/i;
const LETS_THROUGH =
  /^\{?\s*return(?: (?:NextResponse\.next\(\)|resolve\(event\)|true|null|res\w*))?;?\s*\}?$/;
const SIGN_IN = /^\/(?:auth\/)?(?:log-?in|sign-?(?:in|up)|register)/;
const HOLDERS = new Set(["variable_declarator", "if_statement", "pair"]);

/** A pattern of path-to-regexp, as Next.js reads it. One that cannot be read matches. */
function matches(pattern: string, url: string): boolean {
  const source = pattern
    .replace(/\/:\w+\*/g, "(?:/.*)?")
    .replace(/\/:\w+\+/g, "/.+")
    .replace(/\/:\w+\?/g, "(?:/[^/]+)?")
    .replace(/(?<!\?):\w+(?=\()/g, "")
    .replace(/(?<!\?):\w+/g, "[^/]+");
  try {
    return pattern.includes("\0") || new RegExp(`^${source}/?$`).test(url);
  } catch {
    return true;
  }
}

function passesMatcher(program: Program, matcher: Node, url: string): boolean {
  const expr = program.expr(matcher);
  const items = expr.is === "list" ? expr.items.map(({ value }) => value) : [matcher];
  return items.some((item) =>
    matches(program.knownText(program.partOf(item, ["source"]) ?? item), url),
  );
}

/** Whether a path that the middleware's own code names is one that it guards or lets through. */
function senseOf(text: Node): "open" | "closed" | undefined {
  const holder = text.closest(HOLDERS);
  const name = (holder?.field("name") ?? holder?.field("key"))?.text;
  if (name && OPEN_LIST.test(name)) return "open";
  if (name) return CLOSED_LIST.test(name) ? "closed" : undefined;
  const test = holder?.field("condition");
  if (!test || !contains(test, text)) return undefined;
  const isNegated = /![\w.]+\(\s*$|!==?\s*$/.test(test.text.slice(0, text.start - test.start));
  return LETS_THROUGH.test(holder?.field("consequence")?.text ?? "") === isNegated
    ? "closed"
    : "open";
}

/** Whether a middleware runs for a URL, by its matcher and by the paths that its code tests. */
export function appliesTo(program: Program, url: string): boolean {
  const config = program.exports().find(({ name }) => name === "config");
  const matcher = config && "node" in config ? program.partOf(config.node, ["matcher"]) : undefined;
  if (matcher && !passesMatcher(program, matcher, url)) return false;
  const named = program.root
    .findAll({ ...anyKind(program.dialect.kinds.string), regex: "^[\"'`]/" })
    .filter((node) => !matcher || !contains(matcher, node))
    .map((node) => ({ path: program.knownText(node), sense: senseOf(node) }));
  const fits = ({ path }: { path: string }): boolean =>
    matches(path, url) || (path !== "/" && url.startsWith(path.replace(/\/?$/, "/")));
  const closed = named.filter(
    ({ sense, path }) => sense === "closed" && path !== "/" && !SIGN_IN.test(path),
  );
  return (
    !named.some((one) => one.sense === "open" && fits(one)) &&
    (closed.length === 0 || closed.some(fits))
  );
}
