import { argumentsOf, type Call, HOLE, type Program } from "../../../flow/index.ts";
import { idiomsOf } from "../../../languages/idioms.ts";
import { regex } from "../../../model/regex.ts";
import { wordsOf } from "../../../secrets/names.ts";
import type { Node } from "../../../syntax/node.ts";
import type { Check, Condition, Hit, Site } from "../rule.ts";
import { callWithEntry, isRecord, itemsOf, siblingOf, surroundingCode } from "./values.ts";

const AUTH_NAME = regex`
  (?:^| )(?:\w*session|session ?id|\w*sessid|sess|sid|auth|authorization|\w*token|jwt|refresh
  |access|remember me)$
`;
const FOR_SCRIPTS = /csrf|xsrf|\b(?:has|is|analytics|tracking|fcm|push|device|captcha|consent)\b/;

function isAuthName(name: string): boolean {
  const words = wordsOf(name)
    .replace(/(?: cookie)?(?: name| key)?$/, "")
    .replace(/^cookie /, "");
  return AUTH_NAME.test(words) && !FOR_SCRIPTS.test(words);
}

const hit = (node: Node, name: string): Hit[] => [
  {
    node,
    message: `scripts can read the cookie \`${name}\`, which lacks \`HttpOnly\``,
    code: name,
  },
];

/** Whether all of the options are in sight, so that a missing one is known to be missing. */
function showsAllOptions(program: Program, call: Call, options: Node | undefined): boolean {
  const isWhole = (value: Node, depth: number): boolean => {
    const expr = program.expr(program.resolve(value));
    return (
      expr.is === "record" &&
      depth < 4 &&
      expr.entries.every((entry) => !entry.spread || isWhole(entry.value, depth + 1))
    );
  };
  return (
    !call.args.some(({ spread }) => spread) &&
    (idiomsOf(program).security.optionsAreKeywords || !options || isWhole(options, 0))
  );
}

function defaultsToHttpOnly({ name }: Site, program: Program): boolean {
  const isSvelteKit =
    /(?:^|\/)(?:\+[\w.]+|hooks\.server\.\w+)$/.test(program.path) ||
    program.mentions(/@sveltejs\/kit|\$types/);
  return (
    isSvelteKit ||
    (/^(?:\$context|\?\.ctx)\.cookies\.set$/.test(name) && !program.mentions(/astro/))
  );
}

export const readableCookie: Check = (site, program) => {
  const { call, node } = site;
  if (!call) return [];
  const given = argumentsOf(call);
  // Hono and h3 take their context first.
  const [first, second, ...rest] = /^(?:hono\/cookie\.|h3\.|nookies\.)?set(?:Signed)?Cookie$/.test(
    site.name,
  )
    ? given.slice(1)
    : given;
  const inObject = isRecord(program, first);
  const name = inObject
    ? program.option(call, "name")
    : (first ?? program.argument(call, "key", "name"));
  const value = inObject || !second ? program.option(call, "value") : second;
  if (!name || !value) return [];
  const label = String(program.literal(name) ?? name.text);
  const lifetime =
    program.option(call, "maxAge") ??
    program.option(call, "max_age") ??
    program.option(call, "expires");
  const clears =
    /^(?:0|-\d+|new Date\(0\))$/.test(lifetime?.text ?? "") || program.literal(value) !== undefined;
  if (!isAuthName(label) || clears) return [];

  const setting = program.option(call, "httpOnly") ?? program.option(call, "httponly");
  const isOffByDefault =
    !defaultsToHttpOnly(site, program) &&
    showsAllOptions(program, call, inObject ? first : rest.at(-1));
  return (setting ? program.literal(setting) === false : isOffByDefault) ? hit(node, label) : [];
};

/** A cookie spelt out for `document.cookie` or a `Set-Cookie` header. */
export const readableCookieText: Check = ({ call, value, node }, program) => {
  const [header, content] = argumentsOf(call);
  if (call && !/^set-cookie$/i.test(String(program.literal(header)))) return [];
  return itemsOf(program, value ?? content).flatMap((item) => {
    const text = program.knownText(item);
    const [, name = "", attributes = ""] = /^([\w.-]+)=\0[^;]*(.*)$/s.exec(text) ?? [];
    const mayBeSafe =
      /httponly|max-age=(?:0|-)|1970/i.test(attributes) ||
      attributes.replace(/=\0/g, "").includes(HOLE);
    return isAuthName(name) && !mayBeSafe ? hit(node, name) : [];
  });
};

export const inSessionOptions: Condition = ({ node }, program) => {
  const host = callWithEntry(program, node);
  const names = host
    ? [
        program.nameOf(host.callee),
        ...argumentsOf(host)
          .slice(0, 1)
          .filter(({ kind }) => kind === "identifier")
          .map(({ text }) => text),
      ]
    : [];
  return (
    names.some((name) => /session(?:storage|options)?$/i.test(name)) &&
    !/cookie$|\.set$/i.test(names[0] ?? "")
  );
};

/** A cookie that is given a value of its own, and so is not being cleared. */
function hitIfAuth(
  program: Program,
  node: Node,
  name: Node | undefined,
  value: Node | undefined,
): Hit[] {
  if (!name || !value || program.literal(value) !== undefined) return [];
  const label = String(program.literal(name) ?? name.text);
  return isAuthName(label) ? hit(node, label) : [];
}

const setsFlagLater = (program: Program, node: Node): boolean =>
  /(?:\.HttpOnly = |[hH]ttpOnly\()(?!false)/.test(surroundingCode(program, node));

export const readableCookieStruct: Check = ({ node, value: name }, program) => {
  const isCookie = node.parent?.parent?.field("type")?.text.endsWith(".Cookie");
  const flag = siblingOf(program, node, "HttpOnly") ?? siblingOf(program, node, "HTTPOnly");
  const isOff = flag ? program.literal(flag) === false : !setsFlagLater(program, node);
  // A client's cookie goes into a request, where the flag means nothing.
  const isSent = /SetCookie\(|\.Cookie\(&?\w/.test(surroundingCode(program, node));
  return isCookie && isOff && isSent
    ? hitIfAuth(program, node, name, siblingOf(program, node, "Value"))
    : [];
};

export const readableCookieByPosition: Check = ({ call, node }, program) => {
  const [name, value, ...rest] = argumentsOf(call);
  return program.literal(rest.at(-1)) === false ? hitIfAuth(program, node, name, value) : [];
};

export const readableCookieObject: Check = ({ call, node }, program) => {
  const [name, value] = argumentsOf(call);
  const isSent = /addCookie\(|SET_COOKIE|Set-Cookie/.test(surroundingCode(program, node));
  return isSent && !setsFlagLater(program, node) ? hitIfAuth(program, node, name, value) : [];
};

export const inSessionStore: Condition = ({ node, form }) =>
  form === "assign" || node.parent?.parent?.field("type")?.text === "sessions.Options";
