import type { Program } from "../../../flow/program.ts";
import { anyKind, type Node } from "../../../syntax/node.ts";
import type { Condition } from "../rule.ts";

const MARKUP = /<(?:[a-z][\w-]*[\s>/\0]|\/[a-z]|!doctype)/i;
const OTHER_TYPE =
  /text\/(?:plain|csv|event-stream|css|javascript|xml)|application\/(?:json|xml|javascript)|\.type\(\s*["'](?:text|txt|json)["']/;

/** The text of the function round a node, or of the node at the top level. */
export function surroundingCode(program: Program, node: Node): string {
  return (node.closest(program.dialect.kinds.function) ?? node).text;
}

/** Whether any string that makes up a value, here or in the variables and functions that it names, matches. */
export function holdsText(program: Program, value: Node | undefined, pattern: RegExp): boolean {
  const reached = new Set(value ? [value] : []);
  for (const node of reached) {
    const expr = program.expr(node);
    if ((expr.is === "literal" || expr.is === "text") && pattern.test(program.knownText(node))) return true;
    if (reached.size > MOST_PIECES) return false;
    for (const piece of piecesOf(program, node)) reached.add(piece);
  }
  return false;
}

const MOST_PIECES = 300;

function piecesOf(program: Program, node: Node): Node[] {
  const expr = program.expr(node);
  const binding = program.bindingOf(node);
  if (binding) {
    const added = binding.reads.flatMap((read) => {
      const call = program.call(read.parent?.parent);
      return call && /^(?:push|append|extend|write)$/.test(program.method(call)?.name ?? "")
        ? call.args.map((arg) => arg.value)
        : [];
    });
    return [...binding.writes.flatMap(({ from }) => (from.is === "value" ? [from.node] : [])), ...added];
  }
  if (expr.is === "member") return [program.resolve(node)];
  if (expr.is === "text") return expr.parts.filter((part) => typeof part !== "string");
  if (expr.is === "choice") return expr.options;
  if (expr.is === "operation") return expr.operands;
  if (expr.is === "list") return expr.items.map((item) => item.value);
  if (expr.is === "function") return program.resultsOf(program.dialect.unwrap(node));
  if (expr.is !== "call") return [];
  const fn = program.functionAt(expr.callee);
  if (fn) return [fn];
  const method = program.method(expr);
  const buildsText = program.knowledge.passes.has(program.nameOf(expr.callee)) || BUILDS_TEXT.test(method?.name ?? "");
  return buildsText ? [...(method ? [method.receiver] : []), ...expr.args.map((arg) => arg.value)] : [];
}

const BUILDS_TEXT = /^(?:join|map|concat|format|replace|replaceAll|trim|strip|filter|substitute|toString)$/;

function isRendered(program: Program, value: Node): boolean {
  const call = program.call(program.resolve(value));
  return call !== undefined && /^(?:marked|markdown|snarkdown|mistune)/.test(program.nameOf(call.callee));
}

export function looksLikeHtml(program: Program, value: Node | undefined): boolean {
  return holdsText(program, value, MARKUP) || (value !== undefined && isRendered(program, value));
}

function isBuiltText(program: Program, value: Node | undefined): boolean {
  return value !== undefined && program.expr(program.resolve(value)).is === "text";
}

/** Express sends any string as HTML unless told otherwise. Other servers need the content type, or markup for a browser to sniff. */
export const sendsHtml: Condition = ({ node, call, value, name }, program) => {
  const body = value ?? (call && program.argument(call, 0, "content"));
  const around = surroundingCode(program, node);
  const saysHtml = /text\/html|\.type\(\s*["']html["']/.test(around);
  if (OTHER_TYPE.test(node.text) || (OTHER_TYPE.test(around) && !saysHtml)) return false;
  if (looksLikeHtml(program, body)) return true;
  return isBuiltText(program, body) && (saysHtml || (name.endsWith(".send") && !program.text.includes("fastify")));
};

export const declaresHtml: Condition = ({ call }, program) => holdsContentType(program, call?.args[1]?.value);

function holdsContentType(program: Program, options: Node | undefined): boolean {
  if (!options) return false;
  const headers = program.partOf(options, ["headers"]);
  const spread = (headers ?? options).findAll(anyKind(program.dialect.kinds.name)).map((name) => program.resolve(name));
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

function isString(program: Program, value: Node | undefined): boolean {
  const expr = value && program.expr(program.resolve(value));
  return expr?.is === "text" || expr?.is === "name" || (expr?.is === "call" && !JQUERY.test(`${program.nameOf(expr.callee)}(`));
}

export const isJsxAttribute: Condition = ({ node }) => node.kind === "jsx_attribute";

/** As a key of `Object.assign(element, …)` or of the props of `createElement` and `h`. */
export const isElementProperty: Condition = ({ node }, program) => {
  const host = program.call(node.parent?.parent?.parent);
  return node.kind === "jsx_attribute" || /(?:^|\.)(?:assign|h|createElement|_?jsxs?)$/.test(host?.callee.text ?? "");
};

export const setsSrcdoc: Condition = ({ call }, program) => program.literal(call?.args[0]?.value) === "srcdoc";

/** Markup in a detached textarea is only ever text, which makes it the usual way to decode entities. */
export const isLiveElement: Condition = ({ head }, program) => {
  const target = program.expr(head);
  const made = target.is === "member" ? program.call(program.resolve(target.object)) : undefined;
  return !(
    made?.callee.text.endsWith("createElement") && /^(?:textarea|style)$/.test(String(program.literal(made.args[0]?.value)))
  );
};
