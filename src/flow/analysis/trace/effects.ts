import { cached } from "../../../model/maps.ts";
import { RECEIVER } from "../../ir/dialect.ts";
import { isConstructor } from "../calls/classes.ts";
import type { Analysis, Target } from "../contract.ts";
import { summaryAt, summaryOf } from "../summary/summary.ts";
import { bare, type Value, type Version } from "../summary/value.ts";
import { flowsOf } from "./flows.ts";
import { mayBeKey } from "./keys.ts";

export type VersionOf<K extends Version["is"]> = Extract<Version, { is: K }>;

/** What a function's parameter, or its own object, is when it returns. Unset if it is unchanged. */
export function changedBy(
  { program, fn }: Target,
  { call, given }: VersionOf<"call">,
): Value | undefined {
  const { self, variables, heap, end } = summaryOf(program, fn);
  const name = given === "this" ? undefined : call.args[given]?.name;
  const taker = program.parametersOf(fn).find(({ parameter }) => {
    const isWhole = parameter.path.length === 0 && !parameter.rest;
    return (
      isWhole &&
      (name ? parameter.name === name : parameter.index === (given === "this" ? RECEIVER : given))
    );
  });
  const isSelf =
    (given === "this" && !program.dialect.typing?.receiverType) ||
    (given === 0 &&
      bare(call.args[0]?.value as Value).node.text === "self" &&
      /(?:^|\.)[A-Z]\w*$/.test(call.method?.receiver.node.text ?? ""));
  const object = isSelf ? self : taker && variables.initialOf(taker.binding);
  if (
    object &&
    taker &&
    !isSelf &&
    taker.binding.reads.some((read) => program.ownerOf(read) !== fn)
  )
    return variables.sharedInitial(taker.binding);
  const isMaker = isSelf && isConstructor(program, fn);
  return object && (isMaker || heap.versionAt(object.place, end)) ? object : undefined;
}

const answers = new WeakMap<Analysis, Map<Value, Map<string, boolean>>>();

function mayBeWrittenBy(analysis: Analysis, version: Version, key: string): boolean {
  if (version.is !== "store" && version.is !== "call") return version.is !== "join";
  const [first] = version.keys;
  if (first !== undefined) return mayBeKey(key, first);
  if (version.is === "store" || version.under.length > 0) return true;
  const callee = analysis.calleeOf(version.call, undefined);
  // Which function a variable holds may depend on the caller.
  if (bare(version.call.callee).is === "parameter") return true;
  if (callee.isOpen && flowsOf(callee, version.call)?.some(({ to }) => to.root === version.given))
    return true;
  return callee.functions.some((target) => {
    const object = changedBy(target, version);
    analysis.visited.addStepTo(target.program, target.fn);
    return object && mayWriteField(analysis, object, key);
  });
}

/**
 * Whether a function, or one that it calls, may write this field of an object that it is given.
 * A record is handed to many functions, and entering each for every field would take seconds.
 */
export function mayWriteField(analysis: Analysis, object: Value, key: string): boolean {
  const { program, fn, heap } = summaryAt(object.at);
  if (!program.dialect.typing || object.is === "shared" || isConstructor(program, fn)) return true;
  if (!answers.has(analysis)) answers.set(analysis, new Map());
  const known = cached(
    answers.get(analysis) as Map<Value, Map<string, boolean>>,
    object,
    () => new Map(),
  );
  // A recursion is taken to write it.
  if (!known.has(key))
    known.set(key, true).set(
      key,
      heap.historyOf(object.place).some((one) => mayBeWrittenBy(analysis, one, key)),
    );
  return known.get(key) as boolean;
}
