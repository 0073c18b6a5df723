import type { Node } from "../../../syntax/node.ts";
import type { Path } from "../../ir/dialect.ts";
import type { Program } from "../../ir/program.ts";

import { type Context, type Frame, Passed, type Step, type Target } from "../contract.ts";
import { type Constant, constantOf, truthOf } from "../summary/fold.ts";
import { summaryOf, valuesOf } from "../summary/summary.ts";
import { bare, type CallValue, type Region, type Value, type ValueOf } from "../summary/value.ts";

export type Entry = Pick<Frame, "callback" | "constructs" | "claimsToClean">;

/** For a value of another run, of which no call and no check in this one says anything. */
export const ELSEWHERE = { frame: undefined, guard: undefined, passed: Passed.otherRun } as const;

function runOf(fn: Node, inner: Frame | undefined): Frame | undefined {
  let frame = inner;
  while (frame && (frame.fn !== fn || frame.isLoose)) frame = frame.caller ?? frame.lexical;
  return frame;
}

/** From its third run on, a recursion stays in the frame of its second, whose call is another. */
export function frameInto(
  step: Step,
  { fn, lexical }: Target,
  call: CallValue,
  entry: Entry = {},
): Frame {
  const earlier = runOf(fn, step.frame);
  const isSecondRun = earlier && runOf(fn, earlier.caller);
  return isSecondRun
    ? earlier
    : step.analysis.frameFor({ fn, call, caller: step.frame, lexical, ...entry });
}

/** Follows what a function returns when this call runs it. */
export function followResult(
  step: Step,
  target: Target,
  frame: Frame,
  path: Path,
  passed = 0,
): void {
  const { result, end } = summaryOf(target.program, target.fn);
  step.follow(result, path, { at: end, frame, guard: undefined, passed });
}

/** The circumstances of a call's arguments, seen from inside the function. */
export const atCall = ({ call, caller }: Pick<Frame, "call" | "caller">): Partial<Context> => ({
  at: call.at,
  frame: caller,
  guard: call.at.region,
});

/** The frame of the function whose variables an inner one sees. */
export function frameOf(fn: Node, inner: Frame | undefined): Frame | undefined {
  let frame = inner;
  while (frame && frame.fn !== fn) frame = frame.lexical;
  return frame;
}

export function followNode(
  step: Step,
  program: Program,
  node: Node,
  path: Path,
  changes: Partial<Context>,
): void {
  for (const { value, at } of valuesOf(program, node))
    step.follow(value, path, { at, guard: undefined, ...changes });
}

const MOST_CONDITIONS = 30;

function constantGiven(
  { parameter, binding, at }: ValueOf<"parameter">,
  { args, call }: CallValue,
): Constant {
  if (
    parameter.rest ||
    parameter.path.length > 0 ||
    call.form === "tag" ||
    args.some(({ spread }) => spread)
  )
    return undefined;
  const inOrder = args.filter(({ name }) => name === undefined);
  const given = args.find(({ name }) => name === parameter.name) ?? inOrder[parameter.index];
  if (given) return inOrder[0]?.value.is === "self" ? undefined : constantOf(given.value);
  const fallback = binding.writes[1]?.from;
  const expr =
    fallback?.is === "value" && call.form !== "element"
      ? at.region.program.expr(fallback.node)
      : undefined;
  return expr?.is === "literal" ? expr.value : undefined;
}

/** Whether the constants that a call passes keep control out of a region. */
export function isRuledOut(start: Region, frame: Frame | undefined): boolean {
  if (frame?.fn !== start.fn || frame.callback || frame.isLoose || frame.reads || frame.isSummary)
    return false;
  const leaf = (value: Value): Constant => {
    const own = bare(value);
    const isGiven =
      own.is === "parameter" &&
      own.binding.writes.every(({ timing }) => /^(?:entry|default)$/.test(timing));
    return isGiven ? constantGiven(own, frame.call) : undefined;
  };
  let region: Region | undefined = start;
  for (let left = MOST_CONDITIONS; region && left > 0; left--, region = region.dominator) {
    const { condition } = region;
    if (condition?.is === "test" && truthOf(condition.value, leaf) === !condition.holds)
      return true;
  }
  return false;
}
