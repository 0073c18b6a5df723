import { argumentsOf, HOLE, lastKey, type Program } from "../../../flow/index.ts";
import { regex } from "../../../model/regex.ts";
import { wordsOf } from "../../../secrets/names.ts";
import type { Node } from "../../../syntax/node.ts";
import type { Pick, Site } from "../rule.ts";
import { isRecord } from "./values.ts";

/** These begin with `/`, `?`, `#` or the page's own origin. */
const FIXED_START =
  /(?:location|Location\(\)|URL\(\)|url|route|Route\(\))\.(?:pathname|origin|search|hash)$/;
const DEEPEST = 6;

/** The pieces of a string that can stand at its very start, leaving out fixed ones. */
export function openStartsOf(program: Program, value: Node, depth = 0): Node[] {
  if (depth > DEEPEST) return [value];
  const startsOf = (node: Node): Node[] => openStartsOf(program, node, depth + 1);
  const expr = program.expr(value);
  if (expr.is === "literal" || expr.is === "record" || expr.is === "function") return [];
  if (expr.is === "choice") return expr.options.flatMap(startsOf);
  if (expr.is === "operation" && expr.operator === "or") return expr.operands.flatMap(startsOf);
  if (expr.is === "text") {
    const first = expr.parts.find((part) => part !== "");
    return first === undefined || typeof first === "string" ? [] : startsOf(first);
  }
  if (FIXED_START.test(program.nameOf(value))) return [];
  if (expr.is === "call" && program.method(expr)?.name === "bind") return [];
  // The variable itself is kept, since a check may stand between its value and this use.
  const stored = program.resolve(value);
  if (stored !== program.dialect.unwrap(value)) return startsOf(stored).length > 0 ? [value] : [];
  return program.knownText(value).startsWith(HOLE) ? [value] : [];
}

/** A link may lead to any site. It is enough that its scheme is looked at. */
const CHECKS_SCHEME = regex`
  (?<!location)\.protocol\b|startsWith\(\s*["'](?:http|\/)|\/\^\(?(?:\?:)?https?
  |(?:[sS]anitize|[sS]afe)(?:Url|URL|Href|Link)\(
`;
/** Chats link to the sources that a provider lists beside the model's words. */
const SHOWS_CHAT = /\buseChat\b/;

function linkStarts(program: Program, value: Node | undefined): Node[] {
  return value && !program.mentions(CHECKS_SCHEME) && !program.mentions(SHOWS_CHAT)
    ? openStartsOf(program, value)
    : [];
}

/** An address whose host matters, unless it is written as a path on the present origin. */
function unlessPath(program: Program, value: Node | undefined): Node[] {
  if (!value) return [];
  const made = program.call(program.resolve(value));
  const address = made && program.nameOf(made.callee) === "URL" ? made.args[0]?.value : value;
  return address && /^\/(?!\/)/.test(program.knownText(address)) ? [] : [value];
}

/** The elements that follow or run the URL in each attribute. */
const FOLLOWED_BY: Record<string, RegExp> = {
  href: /\b(?:a|anchor|link|area|base)\b/,
  to: /\blink\b/,
  src: /\b(?:iframe|frame|embed|script)\b/,
  action: /\bform\b/,
  formaction: /\b(?:button|input)\b/,
};

function addressIn(program: Program, element: string, attribute: string, value?: Node): Node[] {
  const key = attribute.toLowerCase();
  if (!Object.hasOwn(FOLLOWED_BY, key) || !FOLLOWED_BY[key]?.test(element)) return [];
  return /\bscript\b/.test(element) ? unlessPath(program, value) : linkStarts(program, value);
}

const LINK_COMPONENT = /^(?:next\/(?:link|script)|(?:react-router|@remix-run).*Link)$/;

export const jsxAddress: Pick = ({ node, name, value }, program) => {
  const tag = node.kind === "jsx_attribute" ? node.parent?.field("name") : undefined;
  if (!tag) return [];
  const isElement = /^[a-z]+$/.test(tag.text) && tag.text !== "link";
  const element = isElement ? tag.text : program.nameOf(tag);
  return isElement || LINK_COMPONENT.test(element)
    ? addressIn(program, wordsOf(element), name, value)
    : [];
};

const FROM_DOM =
  /\bdocument\b|querySelector|(?:\$|jQuery)\(|\.current\b|nativeElement|HTML\w+Element/;

/** The words that tell what an element is: its name, its type, and how it was made or found. */
function describe(program: Program, element: Node, attribute: string): string {
  const type = program.definitions(element)[0]?.type?.text ?? "";
  const code = `${element.text} ${program.resolve(element).text.slice(0, 200)} ${type}`;
  if (!FROM_DOM.test(code) && !program.mentions(FROM_DOM)) return "";
  // Few elements but links have an `href`.
  return `${wordsOf(code)} ${attribute === "href" && FROM_DOM.test(code) ? "a" : ""}`;
}

export const assignedAddress: Pick = ({ head, name, value }, program) => {
  const target = program.expr(head);
  const attribute = lastKey(name);
  return target.is === "member"
    ? addressIn(program, describe(program, target.object, attribute), attribute, value)
    : [];
};

/** For `setAttribute` and jQuery's `attr`, and for Angular's renderer, which takes the element. */
export const attributeAddress: Pick = ({ call }, program) => {
  const receiver = call && program.method(call)?.receiver;
  const [element, key, value] = [receiver, ...argumentsOf(call)].slice(-3);
  const attribute = program.literal(key);
  return element && typeof attribute === "string"
    ? addressIn(program, describe(program, element, attribute), attribute, value)
    : [];
};

const firstOf = ({ call }: Site): Node | undefined => argumentsOf(call)[0];

export const linkAddress: Pick = (site, program) => linkStarts(program, firstOf(site));

export const foreignAddress: Pick = (site, program) =>
  isRecord(program, firstOf(site)) ? [] : unlessPath(program, firstOf(site));
