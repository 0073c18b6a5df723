import { argumentsOf } from "../../../flow/index.ts";
import type { Condition, Pick } from "../rule.ts";
import { annotatedResults, holdsText, isBrowserCode, isRecord, surroundingCode } from "./values.ts";

const METHOD = /^(?:get|post|put|patch|delete|head)$/i;
const ADDRESS_KEYS = ["url", "uri", "host", "hostname", "origin"];
const BASE_KEYS = ["baseURL", "baseUrl", "prefixUrl"];

export const onServer: Condition = (_, program) => !isBrowserCode(program);

export const requestAddress: Pick = ({ call }, program) => {
  const given = argumentsOf(call);
  const takesMethod = METHOD.test(String(program.literal(given[0])));
  const first = given[Number(takesMethod)];
  if (!call || !first) return [];
  const bases = BASE_KEYS.flatMap((key) => program.option(call, key) ?? []);
  if (isRecord(program, first))
    return [...bases, ...ADDRESS_KEYS.flatMap((key) => program.partOf(first, [key]) ?? [])];
  // The second argument of `post` is the body, whose keys mean nothing to the client.
  const endsInBody = given.length === 2 && /\.(?:post|put|patch)$/.test(call.callee.text);
  return endsInBody ? [first] : [first, ...bases];
};

export const baseAddress: Pick = ({ call }, program) =>
  BASE_KEYS.flatMap((key) => (call && program.option(call, key)) ?? []);

/** Node takes `(port, host)` or options, and Python a pair of host and port. */
export const socketHost: Pick = ({ call }, program) => {
  const [first, second] = argumentsOf(call);
  if (!call || !first) return [];
  const expr = program.expr(program.resolve(first));
  if (expr.is === "list") return expr.items.slice(0, 1).map(({ value }) => value);
  const host = program.option(call, "host") ?? (isRecord(program, second) ? undefined : second);
  return host && program.dialect.family === "js" ? [host] : [];
};

/** A proxy's target, also where a function chooses it for each request. */
export const proxyTarget: Pick = ({ call, name }, program) => {
  const options = ["target", "router"].flatMap((key) => (call && program.option(call, key)) ?? []);
  const targets = name === "express-http-proxy" ? argumentsOf(call).slice(0, 1) : options;
  return targets.flatMap((target) => {
    const chooser = program.functionAt(target);
    return chooser ? program.resultsOf(chooser) : [target];
  });
};

export const setsCurlUrl: Condition = ({ call }) => /\.URL$/.test(argumentsOf(call)[0]?.text ?? "");

export const allowsExternal: Condition = ({ call }, program) =>
  !!call && program.literal(program.option(call, "external")) === true;

/** What the method under a decorator returns. */
export const decoratedResults: Pick = ({ node }, program) => {
  const holder = node.parent?.kind === "decorator" ? node.parent.parent : undefined;
  const method =
    holder?.kind === "method_definition"
      ? holder
      : holder?.children.find(
          ({ kind, start }) => kind === "method_definition" && start > node.start,
        );
  return method ? program.resultsOf(method) : [];
};

/**
 * Some frameworks take the status first. An object there is a route's description, which stays on
 * the site.
 */
export const redirectTarget: Pick = ({ call }, program) =>
  argumentsOf(call)
    .filter(
      (value, at) =>
        typeof program.literal(value) !== "number" &&
        !(at === 0 && /status|code/i.test(value.text) && /^[\w.]+$/.test(value.text)),
    )
    .slice(0, 1)
    .filter((value) => !isRecord(program, value));

export const setsLocation: Condition = ({ call }, program) =>
  argumentsOf(call)
    .slice(0, 1)
    .some((name) => /^(?:\w+\.)?location$/i.test(String(program.literal(name) ?? name.text)));

/** A `Location` beside any other status only names what was created. */
export const answersWithRedirect: Condition = ({ node }, program) =>
  /\b(?:FOUND|SEE_OTHER|MOVED_\w+|\w+_REDIRECT|30[12378])\b/.test(surroundingCode(program, node));

/** The names of views that Spring takes for an address to redirect to. */
export const redirectViews: Pick = ({ call, node }, program) =>
  (call?.form === "new" ? argumentsOf(call).slice(0, 1) : annotatedResults(program, node)).filter(
    (view) => holdsText(program, view, /^redirect:/),
  );

export const locationHeader: Condition = ({ node, form, head }, program) => {
  if (form === "assign") return /headers|resp/i.test(head.text);
  const holder = node.parent?.parent;
  const isHeaders = holder && program.dialect.entry(holder)?.key === "headers";
  return isHeaders || /\.writeHead$/.test(program.call(holder?.parent)?.callee.text ?? "");
};
