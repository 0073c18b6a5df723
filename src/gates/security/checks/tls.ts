import type { Program } from "../../../flow/index.ts";
import type { Condition, Site } from "../rule.ts";
import { callWithEntry } from "./values.ts";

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
