import { type Call, callTaking, type Program } from "../../../flow/index.ts";
import { idiomsOf } from "../../../languages/idioms.ts";
import { regexWith } from "../../../model/regex.ts";
import type { Node } from "../../../syntax/node.ts";

/** The text of the function round a node, or of the node at the top level. */
export function surroundingCode(program: Program, node: Node): string {
  return program.codeOf(node.closest(program.dialect.kinds.function) ?? node);
}

/**
 * Whether any string that makes up a value, here or in the variables and functions that it names,
 * matches.
 */
export function holdsText(program: Program, value: Node | undefined, pattern: RegExp): boolean {
  const reached = new Set(value ? [value] : []);
  for (const node of reached) {
    const expr = program.expr(node);
    if ((expr.is === "literal" || expr.is === "text") && pattern.test(program.knownText(node)))
      return true;
    if (reached.size > MOST_PIECES) return false;
    for (const piece of piecesOf(program, node)) reached.add(piece);
  }
  return false;
}

const MOST_PIECES = 300;

const ADDS = /^(?:push|append|extend|write|add|WriteString)$/;

/** What calls of its methods add to a variable, also where one such call follows on another. */
export function addedTo(program: Program, variable: Node): Node[] {
  const after = (receiver: Node): Node[] => {
    const member = program.userOf(receiver).user;
    const site = member && program.userOf(member).user;
    const call = program.call(site);
    if (!site || !call || call.callee !== member || !ADDS.test(program.method(call)?.name ?? ""))
      return [];
    return [...call.args.map((arg) => arg.value), ...after(site)];
  };
  return program.bindingOf(variable)?.reads.flatMap(after) ?? [];
}

function piecesOf(program: Program, node: Node): Node[] {
  const expr = program.expr(node);
  const binding = program.bindingOf(node);
  if (binding) {
    return [
      ...binding.writes.flatMap(({ from }) => (from.is === "value" ? [from.node] : [])),
      ...addedTo(program, node),
    ];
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
  const buildsText =
    program.knowledge.passes.has(program.nameOf(expr.callee)) ||
    BUILDS_TEXT.test(method?.name ?? "");
  return buildsText
    ? [...(method ? [method.receiver] : []), ...expr.args.map((arg) => arg.value)]
    : [];
}

const BUILDS_TEXT =
  /^(?:join|map|concat|format|replace|replaceAll|trim|strip|filter|substitute|toString|encode|String|Join|Sprintf|append|formatted|getBytes|ok|body|entity|build)$/;

export function isBuiltText(program: Program, value: Node | undefined): boolean {
  return value !== undefined && program.expr(program.resolve(value)).is === "text";
}

/** The items of a literal list, or the value itself. */
export function itemsOf(program: Program, value: Node | undefined): Node[] {
  if (!value) return [];
  const expr = program.expr(program.resolve(value));
  return expr.is === "list" ? expr.items.map((item) => item.value) : [value];
}

export function isRecord(program: Program, value: Node | undefined): boolean {
  return value !== undefined && program.expr(program.resolve(value)).is === "record";
}

/** The call to which an option is given, as a keyword or in an object, however deeply. */
export function callWithEntry(program: Program, entry: Node): Call | undefined {
  let holder = entry.parent;
  while (holder?.parent && program.dialect.kinds.entry.has(holder.parent.kind))
    holder = holder.parent.parent;
  if (!holder) return undefined;
  if (holder.kind === "argument_list") return program.call(holder.parent);
  const variable = holder.parent && program.dialect.assignment(holder.parent)?.target;
  const uses = variable ? (program.bindingOf(variable)?.reads ?? []) : [holder];
  return uses.map((use) => callTaking(program, use)?.call).find(Boolean);
}

/** The value of another key in the same object or call. */
export function siblingOf(program: Program, entry: Node, key: string): Node | undefined {
  return entry.parent?.children
    .map((other) => program.dialect.entry(other))
    .find((other) => other?.key === key)?.value;
}

const BROWSER_FILE = /\.(?:html?|vue|svelte)$|\.client\.\w+$/;
const BROWSER_CODE = regexWith("m")`
  ^[ \t]*["']use client["']|\b(?:window|document|localStorage|sessionStorage)\.
  |(?<![.\w])location\.(?:search|hash|href)|\buse(?:State|Effect|SearchParams|Params|Route)\(
  |\bonmessage\b|addEventListener\(\s*["']message
`;

const SERVES_REQUESTS =
  /\b(?:req|request|ctx)\.(?:query|body|params|headers|cookies|nextUrl|json\()|["']use server["']/;

export function isBrowserCode(program: Program): boolean {
  if (!idiomsOf(program).security.runsInBrowser || program.path.endsWith(".astro")) return false;
  const servesRequests = SERVES_REQUESTS.test(program.text);
  return BROWSER_FILE.test(program.path) || (program.mentions(BROWSER_CODE) && !servesRequests);
}

/** What the Java method under an annotation returns. */
export function annotatedResults(program: Program, annotation: Node): Node[] {
  const method = annotation.parent?.parent;
  return method && program.dialect.kinds.function.has(method.kind) ? program.resultsOf(method) : [];
}
