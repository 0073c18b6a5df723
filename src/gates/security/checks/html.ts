import { argumentsOf, type Program, routeOf } from "../../../flow/index.ts";
import { regex } from "../../../model/regex.ts";
import { anyKind, type Node } from "../../../syntax/node.ts";
import type { Condition, Pick } from "../rule.ts";
import { openStartsOf } from "./links.ts";
import { holdsText, surroundingCode } from "./values.ts";

const MARKUP = /<(?:[a-z][\w-]*[\s>/\0]|\/[a-z]|!doctype)/i;
const OTHER_TYPE = regex`
  text\/(?:plain|csv|event-stream|css|javascript|xml)|application\/(?:json|xml|javascript)
  |\.type\(\s*["'](?:text|txt|json)["']
`;

function isRendered(program: Program, value: Node): boolean {
  const call = program.call(program.resolve(value));
  return (
    call !== undefined && /^(?:marked|markdown|snarkdown|mistune)/.test(program.nameOf(call.callee))
  );
}

export function looksLikeHtml(program: Program, value: Node | undefined): boolean {
  return holdsText(program, value, MARKUP) || (value !== undefined && isRendered(program, value));
}

/**
 * Express sends any string as HTML unless told otherwise. Other servers need the content type, or
 * markup for a browser to sniff.
 */
export const sendsHtml: Condition = ({ node, call, value, name }, program) => {
  const body = value ?? (call && program.argument(call, 0, "content"));
  const around = surroundingCode(program, node);
  const saysHtml = /text\/html|\.type\(\s*["']html["']/.test(around);
  if (OTHER_TYPE.test(program.codeOf(node)) || (OTHER_TYPE.test(around) && !saysHtml)) return false;
  if (looksLikeHtml(program, body)) return true;
  return saysHtml || (name.endsWith(".send") && !program.mentions(/fastify/));
};

export const declaresHtml: Condition = ({ call }, program) =>
  (call?.args.slice(1) ?? []).some(({ value }) => holdsContentType(program, value));

function holdsContentType(program: Program, options: Node | undefined): boolean {
  if (!options) return false;
  const headers = program.partOf(options, ["headers"]);
  const spread = (headers ?? options)
    .findAll(anyKind(program.dialect.kinds.name))
    .map((name) => program.resolve(name));
  return [options, headers, ...spread].some((node) => node && /text\/html/.test(node.text));
}

const JQUERY = /^(?:\$|jQuery|jquery)\(|^\?\.\$\w/;

export const onJquery: Condition = ({ call, name }, program) => {
  const receiver = call && program.method(call)?.receiver;
  return JQUERY.test(name) || /^(?:this\.)?\$\w*(?:[.(]|$)/.test(receiver?.text ?? "");
};

/** jQuery's inserting methods also take elements, so they count only for a string of markup. */
export const insertsMarkupWithJquery: Condition = (site, program) =>
  (/^(?:\$|jQuery|jquery)$/.test(site.name) || onJquery(site, program)) &&
  holdsText(program, site.call?.args[0]?.value, MARKUP) &&
  isString(program, site.call?.args[0]?.value);

/** `$()` reads a string as HTML when it begins with `<`, and the inserting methods always do. */
export const jqueryContent: Pick = (site, program) => {
  const given = argumentsOf(site.call);
  if (/^(?:\$|jQuery|jquery)$/.test(site.name))
    return given.slice(0, 1).flatMap((value) => openStartsOf(program, value));
  const isElement = (value: Node): boolean =>
    JQUERY.test(program.nameOf(value)) || program.nameOf(value).startsWith("document.create");
  return onJquery(site, program) ? given.filter((value) => !isElement(value)) : [];
};

/** For Angular's `setProperty(element, "innerHTML", value)` and jQuery's `prop`. */
export const markupProperty: Pick = ({ call }, program) => {
  const [key, value] = argumentsOf(call).slice(-2);
  return value && /^(?:innerHTML|outerHTML|srcdoc)$/.test(String(program.literal(key)))
    ? [value]
    : [];
};

function isString(program: Program, value: Node | undefined): boolean {
  const expr = value && program.expr(program.resolve(value));
  return (
    expr?.is === "text" ||
    expr?.is === "name" ||
    (expr?.is === "call" && !JQUERY.test(`${program.nameOf(expr.callee)}(`))
  );
}

/** As a key of `Object.assign(element, …)` or of the props of `createElement` and `h`. */
export const isElementProperty: Condition = ({ node }, program) => {
  const host = program.call(node.parent?.parent?.parent);
  return (
    node.kind === "jsx_attribute" ||
    /(?:^|\.)(?:assign|h|createElement|_?jsxs?)$/.test(host?.callee.text ?? "")
  );
};

/**
 * Markup in a detached textarea is only ever text, which makes it the usual way to decode entities.
 */
export const isLiveElement: Condition = ({ head }, program) => {
  const target = program.expr(head);
  const made = target.is === "member" ? program.call(program.resolve(target.object)) : undefined;
  return !(
    made?.callee.text.endsWith("createElement") &&
    /^(?:textarea|style)$/.test(String(program.literal(made.args[0]?.value)))
  );
};

/** Django and Flask send a string as HTML unless told otherwise. */
export const defaultsToHtml: Condition = ({ node, call }, program) => {
  const type = call && program.argument(call, "content_type", "mimetype");
  return type
    ? /html/.test(program.knownText(type))
    : !OTHER_TYPE.test(surroundingCode(program, node));
};

/** A status and headers may follow the body in a tuple. */
function bodyOf(program: Program, response: Node): Node {
  const whole = program.resolve(response);
  return (/^(?:expression_list|tuple)$/.test(whole.kind) && whole.children[0]) || response;
}

export const responseBody: Pick = ({ call }, program) => {
  const given = call && program.argument(call, 0, "content", "response");
  return given ? [bodyOf(program, given)] : [];
};

/** What a Flask route returns as a string, or a FastAPI route whose response class is HTML. */
export const returnedPages: Pick = ({ node }, program) => {
  const fn =
    node.parent?.kind === "decorator" ? node.parent.parent?.field("definition") : undefined;
  if (!fn || routeOf(program, fn)?.decorator !== node) return [];
  const isHtml = node.text.includes("HTMLResponse");
  if (!isHtml && !program.mentions(/\b(?:flask|quart|bottle)\b/)) return [];
  return program
    .resultsOf(fn)
    .filter((result) => !OTHER_TYPE.test(program.codeOf(result)))
    .map((result) => bodyOf(program, result));
};

/** `Markup` is also the name of a type, and of other libraries' classes. */
export const marksNewText: Condition = ({ name }) =>
  /^(?:markupsafe|flask|jinja2|quart|django)\b/.test(name);

export const allowsHtml: Condition = ({ call }, program) =>
  !!call && program.literal(program.option(call, "unsafe_allow_html")) === true;

/** Fastify sends what a handler returns, under the type that the handler has set. */
export const returnedHtml: Pick = ({ node }, program) => {
  const fn = node.closest(program.dialect.kinds.function);
  return fn && node.text.includes("text/html")
    ? program.resultsOf(fn).filter((body) => looksLikeHtml(program, body))
    : [];
};
