import { tracerFor } from "../../../flow/tracer.ts";
import type { Condition } from "../rule.ts";

/** A timer's first argument is nearly always a function. It counts when it is plainly a string, or comes from outside. */
export const isGivenString: Condition = ({ call }, program) => {
  const first = call?.args[0]?.value;
  if (!first) return false;
  const values = [
    program.resolve(first),
    ...program.definitions(first).flatMap(({ from }) => (from.is === "value" ? [from.node] : [])),
  ];
  const isTypedString = program.definitions(first).some(({ type }) => /^:\s*string$/.test(type?.text ?? ""));
  if (isTypedString || values.some((value) => program.expr(value).is === "text")) return true;
  return tracerFor(program, "code").originOf(first)?.kind === "untrusted";
};
