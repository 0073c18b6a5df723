import { argumentsOf, type Program, usesOfFunction } from "../../../flow/index.ts";
import { idiomsOf } from "../../../languages/idioms.ts";
import type { Node } from "../../../syntax/node.ts";
import type { Condition, Pick } from "../rule.ts";
import { isBrowserCode, itemsOf, surroundingCode } from "./values.ts";

const VERIFIES =
  /\b(?:\w*[vV]erify(?!_signature|_exp)\w*|validate_?[tT]oken|jwt\.Parse(?:WithClaims)?|compare_digest|timingSafeEqual)\(/;
const AUTH_MIDDLEWARE = /auth|verify|jwt|guard|protect|require(?:User|Login|Session)/i;

function isVerifiedNear(program: Program, node: Node): boolean {
  const { kinds } = program.dialect;
  const { verifiesToken } = idiomsOf(program).security;
  const verifies = (scope: Node): boolean =>
    VERIFIES.test(program.codeOf(scope)) || !!verifiesToken?.(scope);
  const fn = node.closest(kinds.function);
  if (!fn || verifies(fn)) return verifies(fn ?? program.root);
  return usesOfFunction(program, fn).some((use) => {
    if (use.as === "callee") return verifies(use.site.closest(kinds.function) ?? use.site);
    const earlier = use.as === "argument" ? argumentsOf(use.call).slice(1, use.index) : [];
    return earlier.some(
      (middleware) =>
        AUTH_MIDDLEWARE.test(middleware.text) || verifies(program.resolve(middleware)),
    );
  });
}

export const neverVerified: Condition = ({ node }, program) =>
  !isBrowserCode(program) && !isVerifiedNear(program, node);

/** For `JSON.parse(atob(token.split(".")[1]))` and its relatives: the token. */
export const tokenSplitByHand: Pick = (site, program) => {
  const token = site.call && program.method(site.call)?.receiver;
  if (!token || program.literal(argumentsOf(site.call)[0]) !== ".") return [];
  const around = surroundingCode(program, site.node);
  const decodesClaims =
    /atob|base64|b64decode/.test(around) &&
    /JSON\.parse|json\.loads/.test(around) &&
    /token|jwt|bearer/i.test(around);
  return decodesClaims && neverVerified(site, program) ? [token] : [];
};

export const namesNone: Condition = ({ value }, program) =>
  program.mentions(/jwt|jose|jsonwebtoken/i) &&
  itemsOf(program, value).some((item) => /^none$/i.test(program.knownText(item)));

export const admitsUnsigned: Condition = ({ call }, program) =>
  argumentsOf(call).some((value) =>
    program.resolve(value).text.includes("UnsafeAllowNoneSignatureType"),
  );
