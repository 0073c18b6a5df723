import { secretFormats } from "../../generated/secret-formats.ts";
import type { Span } from "../model/finding.ts";
import { cached } from "../model/maps.ts";
import { regexWith } from "../model/regex.ts";
import { isSecretName } from "./names.ts";
import { isMarkedAsPlaceholder, isPlaceholder, looksRandom } from "./randomness.ts";

export interface Secret extends Span {
  label: string;
  /** True when the format alone proves it. */
  provider: boolean;
}

const compiled = new Map<string, RegExp>();
/** How far from a key its neighbours may show that it is one of the public kind. */
const NEIGHBOURHOOD = 300;

function spanOf(match: RegExpMatchArray, group: number): Span {
  const [start, end] = match.indices?.[group] ?? match.indices?.[0] ?? [0, 0];
  return { start, end };
}

function* providerKeys(text: string): Generator<Secret> {
  for (const { label, hint, pattern, publicNear } of secretFormats) {
    if (!text.includes(hint)) continue;
    // The edges keep a format from matching in the middle of a longer word or of base64 data.
    const regex = cached(
      compiled,
      pattern,
      () => new RegExp(`(?<![A-Za-z0-9+_](?<!\\\\[nrt]))(?:${pattern})(?![A-Za-z0-9])`, "gd"),
    );
    for (const match of text.matchAll(regex)) {
      const span = spanOf(match, 1);
      const around = text.slice(Math.max(0, span.start - NEIGHBOURHOOD), span.end + NEIGHBOURHOOD);
      if (/[A-Za-z0-9+/]{80}\/$/.test(text.slice(Math.max(0, match.index - 81), match.index)))
        continue;
      if (
        isPlaceholder(text.slice(span.start, span.end)) ||
        (publicNear && new RegExp(publicNear, "i").test(around))
      )
        continue;
      yield { ...span, label, provider: true };
    }
  }
}

const PRIVATE_KEY =
  /-----BEGIN[A-Z ]{0,20} PRIVATE KEY(?: BLOCK)?-----((?:[^-]|-(?!----)){60,16000})/dg;

function* privateKeys(text: string): Generator<Secret> {
  for (const match of text.matchAll(PRIVATE_KEY)) {
    const body = match[1] as string;
    const lines = [...body.matchAll(/(?<!\\)[A-Za-z0-9+/]{40,}={0,2}/g)];
    const [first] = lines;
    if (
      !first ||
      first.index > 200 ||
      /\.\.\.|…/.test(body) ||
      !looksRandom(lines.join("").slice(-60), 40)
    )
      continue;
    yield { start: match.index, end: spanOf(match, 1).end, label: "private key", provider: true };
  }
}

const URL_WITH_PASSWORD = /:\/\/([^\s:/@"'`]{0,100}):([^\s/@"'`]{1,200})@([\w.[\]-]+)/dg;
const INTERPOLATED = /[{}<>[\]]|^[$%:]|\$\(|%s|%\(/;
const LOCAL_HOST = regexWith("i")`
  ^(localhost|127\.|0\.0\.0\.0|\[|[^.]+$)
  |(^|\.)(example(\.\w+)?|test|local|localhost|invalid|docker\.internal)$
`;
const THROWAWAY = regexWith("i")`
  pass|pwd|secret|token|key|^(test|dev|admin|root|user|guest|postgres|mysql|foo|bar|x-oauth-basic)
`;

function* urlPasswords(text: string): Generator<Secret> {
  for (const match of text.matchAll(URL_WITH_PASSWORD)) {
    const [, user, password = "", host = ""] = match;
    if (INTERPOLATED.test(password) || password === user || isMarkedAsPlaceholder(password))
      continue;
    const isChosen =
      password.length >= 8 &&
      /[a-z]/i.test(password) &&
      /[\d!#%^&*]/.test(password) &&
      !THROWAWAY.test(password);
    const isReal = looksRandom(password, 12) || (isChosen && !LOCAL_HOST.test(host));
    if (isReal) yield { ...spanOf(match, 2), label: "password in a URL", provider: false };
  }
}

/** Found from the sign between name and value, which is far rarer than the start of a word. */
const GIVEN_VALUE = regexWith("dg")`
  (?::=|=>|[:=,>]|\|\||\?\?|\bor )\s{0,40}
  (?:(?:SecretStr\()?[bur]?(["'\`])(?:(?:Bearer|Basic|Token|Bot) )?([^\s"'\`]{12,2000})\1
  |(?:(?:Bearer|Basic|Token) )?([\w+/=.~!@#%^&*-]{12,2000})(?=[\s"'\`<&;]|$))
`;
const NAME_BEFORE =
  /([A-Za-z_][\w.-]*)["'`]?[\])]?(?:\s*:\s*(?:string|str|String|SecretStr|Final(?:\[str\])?))?\s*$/;
/** The `name` before a `value`, as in a Kubernetes manifest. */
const NAME_OF_ENTRY = /\bname"?: *["']?(\w+)["']?,?\s+"?value"?$/;
const NOT_A_SECRET = regexWith("i")`
  ^(?:\d{4}_[a-z]+_|(?:urn:uuid:)?[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$
  |\$(?:2[aby]?|argon2\w*|scrypt|pbkdf2[\w-]*|\d)\$|(?:pbkdf2_\w+|sha\d+|md5|scrypt)[$:-]|pk[_.-]
  |phc_|pub[_-]?|sb_publishable_|AIza|0x[0-9a-f]{40}$|ENC[[(]|encrypted:
  |\.{0,2}\/[\w.-]+\/[\w./-]*\.\w+$|[\^~]?\d+\.\d+\.)|:\/\/|\$\{|\{\{|\\|[^!-~]
`;
/**
 * Supabase's anon key is a JWT whose payload holds "anon", here in each of its three base64
 * alignments.
 */
const ANON_JWT = /^eyJ[\w-]+\.eyJ[\w-]*(?:ImFub24i|Jhbm9uI|iYW5vbi)/;
const EXAMPLE_JWT = /^eyJ[\w-]+\.eyJzdWIiOiIxMjM0NTY3ODkwI/;

/**
 * How the example credentials of the OAuth RFCs (5849, 6749) and of Django REST framework's manual
 * begin.
 */
const RFC_EXAMPLE =
  /^(?:hh5s93j4|hdhd0244|nnch734d|pfkkdhi9|kkk9d7dh|czZCaGRS|2YotnFZF|tGzv3JOk|7Fjfp0ZB|401f7ac8)/;

export interface NamedValue extends Span {
  name: string;
  quoted: boolean;
}

/** Every longer literal that is given to a secret's name, random or not. */
export function* valuesOfSecretNames(text: string): Generator<NamedValue> {
  for (const match of text.matchAll(GIVEN_VALUE)) {
    const before = text.slice(Math.max(0, match.index - 100), match.index);
    if (!/secret|pass|pwd|token|key|credential|auth|pepper|pat\b/i.test(before)) continue;
    const quoted = match[2] !== undefined;
    // A comma gives a value to a name only in the form ("NAME", "value").
    if (match[0].startsWith(",") && !(quoted && /\(\s*["'][\w-]+["']$/.test(before))) continue;
    const name = (NAME_OF_ENTRY.exec(before) ?? NAME_BEFORE.exec(before))?.[1];
    if (name && isSecretName(name)) yield { ...spanOf(match, quoted ? 2 : 3), name, quoted };
  }
}

/** A `Basic` header is only a name and a password, and is as secret as that password. */
function isThrowawayLogin(value: string): boolean {
  const [, password] =
    /^[\w.@-]+:([ -~]*)$/.exec(Buffer.from(value, "base64").toString("latin1")) ?? [];
  return (
    password !== undefined &&
    !looksRandom(password, 12) &&
    (password.length < 8 || THROWAWAY.test(password))
  );
}

function* namedSecrets(text: string): Generator<Secret> {
  for (const { start, end, name, quoted } of valuesOfSecretNames(text)) {
    const value = text.slice(start, end);
    const isCode =
      !quoted &&
      (/^[A-Za-z_]\w*(\.\w+)+$/.test(value) || !/\d/.test(value)) &&
      !value.startsWith("eyJ");
    if (
      isCode ||
      isThrowawayLogin(value) ||
      [NOT_A_SECRET, ANON_JWT, EXAMPLE_JWT, RFC_EXAMPLE].some((harmless) => harmless.test(value))
    )
      continue;
    if (looksRandom(value, /pass|pwd/i.test(name) ? 12 : 16))
      yield { start, end, label: "random-looking secret", provider: false };
  }
}

/**
 * The secrets in a text, in order. Where two kinds claim the same characters, the more specific one
 * wins.
 */
export function findSecrets(text: string): Secret[] {
  const all = [
    ...privateKeys(text),
    ...providerKeys(text),
    ...urlPasswords(text),
    ...namedSecrets(text),
  ];
  const kept: Secret[] = [];
  for (const secret of all.sort((a, b) => a.start - b.start)) {
    const last = kept.at(-1);
    if (!last || secret.start >= last.end) kept.push(secret);
    else if (secret.provider && !last.provider) kept[kept.length - 1] = secret;
  }
  return kept;
}
