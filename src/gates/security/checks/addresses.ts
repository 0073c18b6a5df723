import { argumentsOf } from "../../../flow/index.ts";
import type { Condition, Pick } from "../rule.ts";
import { isBrowserCode, isRecord } from "./values.ts";

export const onServer: Condition = (_, program) => !isBrowserCode(program);

export const requestAddress: Pick = ({ call }, program) => {
  const [first] = argumentsOf(call);
  if (!first || !isRecord(program, first)) return first ? [first] : [];
  return ["url", "baseURL", "host", "hostname"].flatMap(
    (key) => program.partOf(first, [key]) ?? [],
  );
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
  /^location$/i.test(String(program.literal(argumentsOf(call)[0])));

export const locationHeader: Condition = ({ node }, program) => {
  const holder = node.parent?.parent;
  const isHeaders = holder && program.dialect.entry(holder)?.key === "headers";
  return isHeaders || /\.writeHead$/.test(program.call(holder?.parent)?.callee.text ?? "");
};
