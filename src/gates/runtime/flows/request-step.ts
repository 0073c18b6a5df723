import { setTimeout as sleep } from "node:timers/promises";
import type { StepOf } from "../../../config/flows.ts";
import { causeOf } from "../../../model/failure.ts";
import type { Got } from "../access/content.ts";
import type { Network } from "../browser/traffic.ts";
import { Failed, type Fault, unmet } from "../fault.ts";
import { isLoopback, isOneOf } from "../sources/addresses.ts";
import { expectJson, expectText, jsonOf, shown } from "./expectations.ts";
import type { User } from "./user.ts";

/** As many as a browser follows. */
const MOST_REDIRECTS = 20;
const STREAM_QUIET_MS = 250;
const LONGEST_ANSWER = 16 * 2 ** 20;

export interface Client extends Pick<Network, "canaries" | "origins"> {
  user: User;
  faults: Fault[];
}

export interface Outgoing {
  url: string;
  method: string;
  headers: Record<string, string>;
  body?: string | undefined;
  timeout: number;
  followsRedirects: boolean;
  /** A stream never ends, so it is read until it holds this. */
  awaited?: string | undefined;
}

export interface Answer {
  url: string;
  status: number;
  headers: Headers;
  text: string;
}

export const gotOf = ({ url, status, headers, text }: Answer): Got => ({
  url,
  status,
  type: headers.get("content-type") ?? "",
  text,
});

async function readBody(response: Response, awaited: string | undefined): Promise<string> {
  const isStream = /event-stream|x-mixed-replace/.test(response.headers.get("content-type") ?? "");
  const reader = response.body?.getReader();
  const decoder = new TextDecoder();
  let text = "";
  const quiet =
    isStream && awaited === undefined ? [sleep(STREAM_QUIET_MS, undefined, { ref: false })] : [];
  while (
    reader &&
    text.length < LONGEST_ANSWER &&
    !(isStream && awaited && text.includes(awaited))
  ) {
    const piece = await Promise.race([reader.read(), ...quiet]).catch((error) =>
      isStream ? undefined : Promise.reject(error),
    );
    if (!piece || piece.done) break;
    text += decoder.decode(piece.value, { stream: true });
  }
  reader?.cancel().catch(() => {});
  return text;
}

async function sendOnce(request: Outgoing, client: Client, signal: AbortSignal): Promise<Answer> {
  const { url, method, body } = request;
  const { user, canaries, origins } = client;
  const headers = new Headers(isOneOf(origins, url) ? user.headers : {});
  const cookie = await user.cookies.headerFor(url);
  if (cookie) headers.set("cookie", cookie);
  for (const [name, value] of Object.entries(request.headers)) headers.set(name, value);
  const sent = `${method} ${new URL(url).pathname}`;
  user.sent.push(sent);
  const response = await fetch(url, { method, headers, body, signal, redirect: "manual" });
  const text = await readBody(response, request.awaited);
  client.faults.push(
    ...canaries.faultsIn(JSON.stringify([...response.headers]) + text, `the answer to ${sent}`),
  );
  await user.cookies.receive(url, response.headers.getSetCookie());
  const answer = { url, status: response.status, headers: response.headers, text };
  const isStream = /event-stream/.test(response.headers.get("content-type") ?? "");
  if (method === "GET" && !isStream) user.answers.push(gotOf(answer));
  return answer;
}

/** Follows redirects as far as they stay on this machine. */
export async function send(first: Outgoing, client: Client): Promise<Answer> {
  const what = `${first.method} ${first.url.replace(/^\w+:\/\/[^/]+/, "")}`;
  const signal = AbortSignal.timeout(first.timeout);
  let request = first;
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const answer = await sendOnce(request, client, signal).catch((error) => {
      throw new Failed("request-failed", `${what} got no answer`, [causeOf(error)]);
    });
    const location =
      answer.status >= 300 && answer.status < 400 ? answer.headers.get("location") : null;
    const url =
      location && URL.canParse(location, request.url) ? new URL(location, request.url).href : "";
    if (!first.followsRedirects || !isLoopback(url)) return answer;
    request =
      answer.status >= 307
        ? { ...request, url }
        : { ...request, url, method: "GET", body: undefined };
  }
  throw new Failed("request-failed", `${what} redirects without end`, [
    `The last led to ${request.url}`,
  ]);
}

export function serverError(what: string, { status, text }: Answer): Failed {
  return new Failed(
    "request-failed",
    `${what} answered ${status}`,
    [`Its body: ${shown(text)}`],
    text,
  );
}

function checkAnswer({ expect }: StepOf<"request">, what: string, answer: Answer): void {
  const { status, json, contains, headers = {} } = expect;
  if (answer.status >= 500 && answer.status !== status) throw serverError(what, answer);
  if (status === undefined ? answer.status >= 400 : answer.status !== status) {
    const expected = status === undefined ? "a status below 400" : String(status);
    throw unmet(
      `the status is ${answer.status}`,
      expected,
      `${answer.status}, with the body ${shown(answer.text)}`,
    );
  }
  for (const [name, value] of Object.entries(headers))
    expectText(value, answer.headers.get(name) ?? undefined, `the header ${name}`);
  expectText(contains, answer.text, "the answer");
  expectJson(json, answer.text, "the answer");
}

function partsOf({ request }: StepOf<"request">): [method: string, path: string] {
  const [, method = "GET", path = ""] = /^(?:([A-Z]+) +)?(.*)$/s.exec(request) ?? [];
  return [method, path];
}

export function outgoingOf(step: StepOf<"request">, base: string, timeout: number): Outgoing {
  const [method, path] = partsOf(step);
  const url = path.startsWith("/") ? base + path : path;
  if (!isLoopback(url))
    throw unmet(
      "the request has no address",
      "an app with `start`, or {url:NAME} of one that it needs",
      path,
    );
  const { status = 0, contains } = step.expect;
  const hasJson = step.json !== undefined;
  return {
    url,
    method,
    headers: { ...(hasJson && { "content-type": "application/json" }), ...step.headers },
    body: hasJson ? JSON.stringify(step.json) : step.body,
    timeout,
    followsRedirects: status < 300 || status >= 400,
    awaited: contains,
  };
}

/** Gives the answer, and the values that the step saves. */
export async function runRequest(
  step: StepOf<"request">,
  request: Outgoing,
  client: Client,
): Promise<{ got: Got; saved: Map<string, unknown> }> {
  const answer = await send(request, client);
  checkAnswer(step, partsOf(step).join(" "), answer);
  const saved = new Map<string, unknown>();
  for (const [name, keys] of Object.entries(step.save)) {
    const value = keys
      .split(".")
      .reduce((part, key) => Object(part)[key], jsonOf(answer.text, "the answer"));
    if (value === undefined)
      throw unmet(`the answer has no ${keys} to save`, `JSON with ${keys}`, shown(answer.text));
    saved.set(name, value);
  }
  return { got: gotOf(answer), saved };
}
