import { anyKind, type Node } from "../../../syntax/node.ts";
import type { Call } from "../../ir/dialect.ts";
import type { Program } from "../../ir/program.ts";
import { callTaking, hostsOf } from "../../ir/uses.ts";
import type { Analysis } from "../contract.ts";
import type { ValueOf } from "../summary/value.ts";

const VALIDATES = /valid|celebrate|schema|saniti[sz]|^\[?\s*(?:body|check|query)\(/i;

function namesValidator(program: Program, value: Node): boolean {
  if (typeof program.literal(value) === "string") return false;
  return [value, program.resolve(value)].some(({ text }) => VALIDATES.test(text.slice(0, 80)));
}

const hasValidatorFirst = (program: Program, { args }: Call): boolean =>
  args.slice(0, -1).some(({ value }) => namesValidator(program, value));

/** The name under which routers know a handler, also where a call such as `catchAsync` wraps it. */
function handlerName(program: Program, fn: Node): string | undefined {
  const wrapped = program.call(fn.parent?.parent) ? fn.parent?.parent : undefined;
  const target = wrapped?.parent && program.dialect.assignment(wrapped.parent)?.target;
  return /[\w$]+$/.exec((target ?? program.dialect.functionName(fn))?.text ?? "")?.[0];
}

function isRoutedBehindValidator(analysis: Analysis, home: Program, fn: Node): boolean {
  if (hostsOf(home, fn).some((call) => hasValidatorFirst(home, call))) return true;
  const word = handlerName(home, fn);
  if (!word) return false;
  analysis.visited.addSought(word, true);
  const regex = `\\b${word.replaceAll("$", "\\$")}[\\s,)]*\\)$`;
  return [home, ...analysis.project.mentioning(home, { word, types: [] }).programs].some(
    (program) =>
      program.root.findAll({ ...anyKind(program.dialect.kinds.call), regex }).some((node) => {
        const call = program.call(node);
        return !!call && hasValidatorFirst(program, call);
      }),
  );
}

/** Whether a validator decides what a request holds: before its handler, or given all of it. */
export function isValidated(
  analysis: Analysis,
  program: Program,
  { parameter, binding }: ValueOf<"parameter">,
): boolean {
  const isHandedOver = binding.reads.some((read) => {
    const call = callTaking(program, read)?.call;
    const parts = call ? [call.callee, ...call.args.map(({ value }) => value)] : [];
    return parts.some((part) => part !== read && namesValidator(program, part));
  });
  return isHandedOver || isRoutedBehindValidator(analysis, program, parameter.fn);
}
