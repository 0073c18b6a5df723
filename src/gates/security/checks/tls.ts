import { callTaking, type Program } from "../../../flow/index.ts";
import { anyKind, type Node } from "../../../syntax/node.ts";
import type { Condition, Detector, Site } from "../rule.ts";
import { callWithEntry, surroundingCode } from "./values.ts";

const HTTP_LIBRARY = /^(?:requests|httpx|niquests|urllib3|boto3|botocore|hvac|curl_cffi)\b/;
const NAMED_AS_CLIENT =
  /\b(?:_?session|_?client|http)\.(?:get|post|put|patch|delete|head|request|send|verify)$/i;

function ownerName({ form, node, name }: Site, program: Program): string {
  const call = form === "key" ? callWithEntry(program, node) : undefined;
  return call ? program.nameOf(call.callee) : name;
}

export const onHttpClient: Condition = (site, program) => {
  const name = ownerName(site, program);
  return HTTP_LIBRARY.test(name) || NAMED_AS_CLIENT.test(name);
};

export const onAiohttp: Condition = (site, program) => {
  const name = ownerName(site, program);
  return name.startsWith("aiohttp") || NAMED_AS_CLIENT.test(name);
};

export const givenNoVerification: Condition = ({ value }, program) =>
  !!value &&
  /CERT_NONE$|_create_unverified_context$|^none$/.test(
    String(program.literal(value) ?? program.nameOf(value)),
  );

/** Go turns its own check off to make room for one that the program supplies. */
export const hasNoOwnVerifier: Condition = ({ node }, program) =>
  !/\bVerify(?:PeerCertificate|Connection)\b/.test(surroundingCode(program, node));

const TRUSTS_ALL =
  "^(NoopHostnameVerifier|TrustAllStrategy|InsecureTrustManagerFactory|ALLOW_ALL_HOSTNAME_VERIFIER)$";
const TAKES_VERIFIER = /[hH]ostnameVerifier$|^loadTrustMaterial$/;

function checksNothing(program: Program, fn: Node): boolean {
  const [name, body] = [fn.field("name")?.text, fn.field("body")];
  if (name === "checkServerTrusted") return body?.children.length === 0;
  const taker =
    callTaking(program, fn)?.call.callee.text ?? fn.parent?.parent?.field("type")?.text ?? "";
  const isVerifier = name
    ? name === "verify" && fn.text.includes("SSLSession")
    : TAKES_VERIFIER.test(taker);
  const results = isVerifier ? program.resultsOf(fn) : [];
  return results.length > 0 && results.every((result) => program.literal(result) === true);
}

/** Java's trust managers and verifiers of host names that accept whatever they are shown. */
export const trustOfAll: Detector = {
  rule: "tls-verification-off",
  find(program) {
    if (program.dialect.family !== "java") return [];
    const { name, function: functions } = program.dialect.kinds;
    const named = program.root
      .findAll({ ...anyKind(name), regex: TRUSTS_ALL })
      .filter(({ parent }) => parent?.kind !== "scoped_identifier");
    const written = program.root
      .findAll(anyKind(functions))
      .filter((fn) => checksNothing(program, fn));
    return [...named, ...written].map((node) => ({
      node: node.field("name") ?? node,
      message: "certificate verification is turned off",
    }));
  },
};
