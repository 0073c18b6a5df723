import {
  argumentsOf,
  type Call,
  callTaking,
  isAlphabet,
  type Lens,
  originOf,
  type Program,
} from "../../../flow/index.ts";
import { regex } from "../../../model/regex.ts";
import { wordsOf } from "../../../secrets/names.ts";
import { anyKind, type Node } from "../../../syntax/node.ts";
import type { Detector, Hit } from "../rule.ts";
import { surroundingCode } from "./values.ts";

const HARM = "whose output can be predicted";

const KEEPS_RANDOMNESS = regex`
  (?:^|\.)(?:floor|ceil|round|trunc|parseInt|Number|int|hex|chr|fromCharCode|charAt|update|md5
  |sha\d+|UUID|abs|toString|toHexString|Itoa|FormatInt|FormatUint|byte|rune)$
`;

const WEAK_NUMBER = regex`
  ^Math\.random$|^random\.(?:Random\(\)\.)?(?:random|randint|randrange|getrandbits|randbytes)$
  |^math\/rand\.(?:New\(\)\.|Rand\(\)\.)?(?:Int|Uint|Float|N$|Read)
  |^(?:Random|ThreadLocalRandom\.current)\(\)\.next
`;

/** The call that fills a buffer with random bytes. */
function fillerOf(program: Program, buffer: Node): Call | undefined {
  const reads = program.dialect.typing ? (program.bindingOf(buffer)?.reads ?? []) : [];
  return reads
    .map((read) => callTaking(program, read)?.call)
    .find((call) => /(?:\.Read|nextBytes)$/.test(call?.callee.text ?? ""));
}

const PREDICTABLE: Lens = {
  danger: "data",
  survives: KEEPS_RANDOMNESS,
  seek(program, node) {
    const call = program.call(node) ?? fillerOf(program, node);
    const name = call ? program.nameOf(call.callee) : "";
    const [from] = argumentsOf(call);
    // Choosing among things that exist makes no secret; choosing characters does.
    const spells =
      /^random\.(?:Random\(\)\.)?(?:choices?|sample)$/.test(name) &&
      !!from &&
      isAlphabet(program, from);
    return spells || WEAK_NUMBER.test(name) ? name : undefined;
  },
};

const SECRET = regex`
  (?:^| )(?:token|password|passwd|passcode|passphrase|otp|secret|nonce|salt|sid|session (?:id|key)
  |(?:api|secret|access|private|signing|encryption|license|reset|activation) ?key
  |(?:verification|verify|reset|auth|authorization|otp|confirmation|confirm|recovery|backup|login
  |sms|2fa|mfa|one time|security|activation|access|pin|magic) codes?|code verifier|oauth state)
  (?: (?:value|string|str))?$
`;
const NO_SECRET = regex`
  \b(?:mock|fake|dummy|sample|demo|placeholder|cancel|render|cache|next|predicted|player|game
  |guess|request|run|load|lock)\b
`;
/** Names that are a secret's only in code about signing in. */
const MAYBE_SECRET = /(?:^| )(?:code|pin)$/;
const ABOUT_SIGNING_IN = /verif|otp|reset|2fa|mfa|one.?time|\bsms|login|sign.?in/i;
const CANDIDATE = "(?i)token|pass|otp|secret|nonce|salt|sid|session|key|code|pin|state";

function isSecretHere(program: Program, name: string, node: Node): boolean {
  const words = wordsOf(name);
  if (NO_SECRET.test(words)) return false;
  return (
    SECRET.test(words) ||
    (MAYBE_SECRET.test(words) &&
      ABOUT_SIGNING_IN.test(`${surroundingCode(program, node)} ${program.path}`))
  );
}

/**
 * Each name that may be a secret's, with the values that it is given or that the function so named
 * returns.
 */
function namedValues(program: Program): [string, Node][] {
  const { dialect } = program;
  const holders = [...dialect.kinds.assignment, ...dialect.kinds.entry, ...dialect.kinds.function];
  return program.root
    .findAll({ ...anyKind(holders), regex: CANDIDATE })
    .flatMap((node): [string, Node][] => {
      const given = dialect.assignment(node) ?? dialect.entry(node);
      const name = given && ("target" in given ? given.target.text : (given.key ?? ""));
      if (given)
        return (
          program.expr(given.value).is === "function"
            ? program.resultsOf(given.value)
            : [given.value]
        ).map((value) => [name ?? "", value]);
      return program
        .resultsOf(node)
        .map((result) => [dialect.functionName(node)?.text ?? "", result]);
    });
}

export const predictableSecrets: Detector = {
  rule: "insecure-random",
  find: (program) =>
    namedValues(program).flatMap(([name, value]): Hit[] => {
      const origin = isSecretHere(program, name, value)
        ? originOf(program, value, PREDICTABLE)
        : undefined;
      return origin
        ? [
            {
              node: origin.node,
              message: `\`${name}\` is made with \`${origin.label}\`, ${HARM}`,
            },
          ]
        : [];
    }),
};
