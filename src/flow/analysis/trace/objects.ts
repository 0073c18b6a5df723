import { EACH, ITEM, KEYS, type Path } from "../../ir/dialect.ts";
import { extended } from "../../ir/qualify.ts";
import { meaningsOf } from "../calls/constants.ts";
import { isValidated } from "../checks/validators.ts";
import { needsObject, Passed, type Step } from "../contract.ts";
import { type CallValue, positional, type ValueOf } from "../summary/value.ts";
import { plainKey } from "./keys.ts";

/**
 * The operators of a filter whose operands are filters again. Any other takes its operand as data.
 */
const HOLDS_FILTERS = /^\$(?:or|and|nor|not|elemMatch|match|expr)$/;
const ANY_OBJECT = /^[:\s]*(?:any|unknown|object|Record<|FormData|[dD]ict\b|Any\b)/;

/** A record's keys are the program's own, so only some of its fields can carry the sender's. */
export function isHarmlessField(step: Step, key: string | undefined): boolean {
  if (!needsObject(step) || step.path.length > 0) return false;
  if (step.lens.danger === "fields") return true;
  return key === "where" || (!!key?.startsWith("$") && !HOLDS_FILTERS.test(key));
}

const isWhole = (path: Path): boolean =>
  path.length === 0 || (path.length === 1 && [KEYS, EACH].includes(path[0] as string));

/** Whether the part of a request's object at this path can do the harm that a step asks about. */
function isHarmfulPart({ lens }: Step, path: Path, isNested: boolean): boolean {
  if (lens.danger === "fields") return isWhole(path);
  return isNested && !path.some((key) => key === KEYS || plainKey(key).endsWith(")"));
}

export function isSendersObject(step: Step, root: string, path: Path): boolean {
  const { objects } = step.program.knowledge;
  return [...path, ITEM].some((_, at) =>
    objects.all(extended(root, path.slice(0, at))).some((form) => {
      if (form === "query" && step.lens.danger === "fields") return false;
      return isHarmfulPart(step, path.slice(at), form !== "flat");
    }),
  );
}

/** Follows the text that a parser makes an object of. False for any other call. */
export function stepParser(step: Step, call: CallValue): boolean {
  if (!needsObject(step) || !meaningsOf(call).includes("parsesObject")) return false;
  if (isHarmfulPart(step, step.path, true))
    for (const text of positional(call).slice(0, 1))
      step.follow(text, [], { at: call.at, passed: Passed.parser });
  return true;
}

/** Settles a parameter that a framework fills, where the question is about an object. */
export function settleObject(step: Step, value: ValueOf<"parameter">, role: string): void {
  const path = [...value.parameter.path, ...step.path];
  const type = value.binding.writes[0]?.type?.text;
  const isAllInput = role === "$input" || role === "$parsed";
  const isOpen = type !== undefined && ANY_OBJECT.test(type);
  const isHarmful = isAllInput
    ? isOpen && isHarmfulPart(step, path, !type?.includes("FormData"))
    : isSendersObject(step, role, path);
  if (isHarmful && !isValidated(step.analysis, step.program, value))
    step.found("untrusted", "request data", extended(role, path));
}
