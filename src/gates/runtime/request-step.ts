import type { StepOf } from "../../config/flows.ts";
import { causeOf } from "../../model/failure.ts";
import type { Canaries } from "./canaries.ts";
import { expectJson, expectText, jsonOf, shown } from "./expectations.ts";
import { Failed, type Fault, unmet } from "./fault.ts";
import { isLoopback } from "./source-maps.ts";

const MOST_REDIRECTS = 5;

export interface Client {
  base: string;
  cookies: Map<string, string>;
  saved: Map<string, unknown>;
  canaries: Canaries;
  faults: Fault[];
}

async function send(
  url: string,
  init: RequestInit,
  { cookies, canaries, faults }: Client,
  redirects: number,
): Promise<{ response: Response; text: string }> {
  const headers = new Headers(init.headers);
  if (cookies.size > 0 && !headers.has("cookie")) headers.set("cookie", [...cookies].map((pair) => pair.join("=")).join("; "));
  const response = await fetch(url, { ...init, headers, redirect: "manual" });
  const text = await response.text();
  faults.push(
    ...canaries.faultsIn(JSON.stringify([...response.headers]) + text, `the answer to ${init.method} ${new URL(url).pathname}`),
  );
  for (const line of response.headers.getSetCookie()) {
    const [, name = "", value = ""] = /^([^=]*)=([^;]*)/.exec(line) ?? [];
    if (value) cookies.set(name, value);
    else cookies.delete(name);
  }
  const location = response.status >= 300 && response.status < 400 ? response.headers.get("location") : null;
  const next = location && new URL(location, url).href;
  if (!next || !isLoopback(next) || redirects === 0) return { response, text };
  return send(
    next,
    response.status >= 307 ? init : { ...init, method: "GET", body: undefined },
    { cookies, canaries, faults } as Client,
    redirects - 1,
  );
}

export async function runRequest(step: StepOf<"request">, client: Client, timeout: number): Promise<void> {
  const [, method = "GET", path = ""] = /^(?:([A-Z]+) +)?(.*)$/s.exec(step.request) ?? [];
  const url = path.startsWith("/") ? client.base + path : path;
  if (!isLoopback(url))
    throw unmet("the request has no address", "an app with `start`, or {url:NAME} of one that it needs", path);
  const { status, json, contains, headers = {} } = step.expect;
  const init = {
    method,
    headers: { ...(step.json !== undefined && { "content-type": "application/json" }), ...step.headers },
    body: step.json === undefined ? step.body : JSON.stringify(step.json),
    signal: AbortSignal.timeout(timeout),
  };
  const wantsRedirect = status !== undefined && status >= 300 && status < 400;
  const { response, text } = await send(url, init, client, wantsRedirect ? 0 : MOST_REDIRECTS).catch((error) => {
    throw new Failed("request-failed", `${method} ${path} got no answer`, [causeOf(error)]);
  });
  if (response.status >= 500 && response.status !== status)
    throw new Failed("request-failed", `${method} ${path} answered ${response.status}`, [`Its body: ${shown(text)}`]);
  if (status === undefined ? response.status >= 400 : response.status !== status) {
    throw unmet(
      `the status is ${response.status}`,
      status === undefined ? "a status below 400" : String(status),
      `${response.status}, with the body ${shown(text)}`,
    );
  }
  for (const [name, value] of Object.entries(headers))
    expectText(value, response.headers.get(name) ?? undefined, `the header ${name}`);
  expectText(contains, text, "the answer");
  expectJson(json, text, "the answer");
  for (const [name, keys] of Object.entries(step.save)) {
    const value = keys.split(".").reduce((part, key) => Object(part)[key], jsonOf(text, "the answer"));
    if (value === undefined) throw unmet(`the answer has no ${keys} to save`, `JSON with ${keys}`, shown(text));
    client.saved.set(name, value);
  }
}
