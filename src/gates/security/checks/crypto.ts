import { argumentsOf, callTaking, type Lens, originOf, type Program } from "../../../flow/index.ts";
import { regex } from "../../../model/regex.ts";
import { wordsOf } from "../../../secrets/names.ts";
import type { Node } from "../../../syntax/node.ts";
import type { Check, Site } from "../rule.ts";
import { surroundingCode } from "./values.ts";

const PASSWORD_NAME =
  /(?:^| )(?:password|passwd|pwd|pass|pw|passphrase)(?: (?:bytes|text|plain|input|\d))?$/;
const ALREADY_HASHED = /\b(?:hash|hashed|encoded|encrypted|first|second|render)\b/;
/** A slow hash follows, or a protocol fixes the algorithm. */
const HAS_A_REASON = /bcrypt|scrypt|argon|pbkdf2|pwned|hibp|breach|\brealm\b|scramble/i;

function namesOf(program: Program, node: Node): string[] {
  const expr = program.expr(node);
  if (expr.is === "member") return [expr.key];
  if (expr.is === "call") {
    const method = program.method(expr)?.name ?? "";
    if (/^(?:get|getParameter|FormValue|PostForm)$/.test(method))
      return [String(program.literal(argumentsOf(expr)[0]))];
    return program.dialect.typing && expr.args.length === 0 ? [method] : [];
  }
  const from = expr.is === "name" ? program.definitions(node)[0]?.from : undefined;
  return expr.is === "name"
    ? [expr.name, ...(from && from.is !== "unknown" ? from.path.slice(-1) : [])]
    : [];
}

const PASSWORD: Lens = {
  danger: "data",
  seek: (program, node) =>
    namesOf(program, node).find(
      (name) => PASSWORD_NAME.test(wordsOf(name)) && !ALREADY_HASHED.test(wordsOf(name)),
    ),
};

export const hashedPassword: Check = ({ call, node }, program) => {
  if (
    HAS_A_REASON.test(surroundingCode(program, node)) ||
    program.mentions(/pwnedpasswords|\bqop\b/)
  )
    return [];
  const password = argumentsOf(call)
    .map((value) => originOf(program, value, PASSWORD))
    .find(Boolean);
  return password
    ? [
        {
          node,
          message: `\`${password.label}\` goes through a fast hash, which is no password hash`,
          code: "fast hash",
        },
      ]
    : [];
};

const BROKEN =
  /(?:^|[-._])(?:ecb|des3?|des-?ede3?|3des|tripledes|a?rc4|a?rc2|bf|blowfish)(?:$|[-._])/i;
const MAKES_BYTES = regex`
  ^(?:Buffer\.(?:from|alloc)|Uint8Array|bytes|bytearray|bytes\.fromhex|base64\.b64decode
  |TextEncoder\(\)\.encode)$|\.enc\.\w+\.parse$
`;

/** An empty buffer that is used more than once may be filled on the way. */
const isHandedOn = (program: Program, value: Node): boolean =>
  (program.bindingOf(value)?.reads.length ?? 0) > 1;

function isFixed(program: Program, value: Node, depth = 0): boolean {
  const isFilled = program
    .bindingOf(value)
    ?.reads.some((read) =>
      /rand|nextBytes|ReadFull|copy/i.test(callTaking(program, read)?.call.callee.text ?? ""),
    );
  if (isFilled || depth > 4) return false;
  const expr = program.expr(program.resolve(value));
  const fixed = (nodes: Node[]): boolean =>
    nodes.length > 0 && nodes.every((node) => isFixed(program, node, depth + 1));
  if (expr.is === "literal") return expr.value !== null;
  if (expr.is === "choice") return fixed(expr.options);
  if (expr.is === "list" && expr.items.length === 0)
    return !!program.dialect.typing && !isHandedOn(program, value);
  if (expr.is === "list") return fixed(expr.items.map((item) => item.value));
  if (expr.is !== "call") return false;
  const method = program.method(expr);
  if (MAKES_BYTES.test(program.nameOf(expr.callee))) return fixed(argumentsOf(expr));
  return (
    !!method && /^(?:encode|fill|repeat|getBytes)$/.test(method.name) && fixed([method.receiver])
  );
}

function ivOf({ call, name }: Site, program: Program): Node | undefined {
  const named = call && (program.option(call, "iv") ?? program.option(call, "nonce"));
  if (name.startsWith("crypto/cipher")) return argumentsOf(call)[1];
  if (name.endsWith("ParameterSpec")) return argumentsOf(call)[Number(name.startsWith("GCM"))];
  return named ?? argumentsOf(call)[name.startsWith("cryptography") ? 0 : 2];
}

function algorithmOf(name: string, given = ""): string {
  if (name.endsWith("createCipheriv")) return given;
  if (name !== "Cipher.getInstance") return name.replace("crypto/", "");
  // Java calls RSA's one block ECB, and takes that mode for a cipher that names none.
  return given.startsWith("RSA") ? "" : given.replace(/^AES$/, "ECB").replaceAll("/", "-");
}

export const weakCipher: Check = (site, program) => {
  const { call, name, node } = site;
  const [first, second] = argumentsOf(call);
  const mode = (call && program.option(call, "mode")) ?? second;
  const algorithm = algorithmOf(name, first && program.knownText(first));
  const broken = [algorithm, mode && /mode/i.test(program.nameOf(mode)) ? program.nameOf(mode) : ""]
    .map((text) => BROKEN.exec(text))
    .find(Boolean);
  const label = broken?.[0].replace(/^[-._]|[-._]$/g, "").toUpperCase();
  if (label) return [{ node, message: `${label} is broken as a way to encrypt`, code: label }];
  const iv = ivOf(site, program);
  return iv && isFixed(program, iv)
    ? [
        {
          node,
          message: "the IV is a constant, so equal messages encrypt alike",
          code: "constant IV",
        },
      ]
    : [];
};
