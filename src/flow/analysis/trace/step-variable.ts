import type { Node } from "../../../syntax/node.ts";
import type { Binding } from "../../ir/bindings.ts";
import type { Program } from "../../ir/program.ts";
import { type Context, Passed, type Step } from "../contract.ts";
import { type Summary, summaryOf, valuesOf } from "../summary/summary.ts";
import { bare, endOf, type Point, type Value, type ValueOf } from "../summary/value.ts";
import { isSetElsewhere, ownerOfVariable } from "../summary/variables.ts";
import { changersOf, followChanges } from "./changes.ts";
import { frameOf } from "./frames.ts";
import { takesAll } from "./keys.ts";

/** Whether handing a value to a function can change what a trace wants of it. */
export function mayBeFilled(step: Step, value: Value): boolean {
  if (step.lens.findsShapes) return false;
  return step.analysis.shapesOf(value, step.frame).some(({ value: own, path, instance }) => {
    const isEmpty =
      own.is === "call" && own.args.length === 0 && !own.method && !takesAll(step.path[0]);
    return (
      path.length === 0 &&
      (own.is === "list" || own.is === "record" || !!instance?.isExact || isEmpty)
    );
  });
}

/** An inner function that runs within a known run of the variable's own. */
function contextOf(step: Step, fn: Node, owner: Node): Partial<Context> {
  const lexical = frameOf(owner, step.frame);
  const frame =
    lexical &&
    step.analysis.frameFor({ fn, call: lexical.call, caller: undefined, lexical, isLoose: true });
  return { frame, guard: undefined, passed: Passed.otherRun };
}

/** Follows what functions other than a variable's own do to it. They may run at any time. */
export function followOtherFunctions(
  step: Step,
  program: Program,
  binding: Binding,
  value: Value,
): void {
  const owner = ownerOfVariable(program, binding);
  const writers = new Set(binding.writes.map(({ at }) => program.ownerOf(at)));
  for (const fn of writers) {
    const written = fn === owner ? [] : summaryOf(program, fn).variables.writesTo(binding);
    for (const { value: own } of written) {
      const at = summaryOf(program, fn).end;
      step.follow(own, step.path, { ...contextOf(step, fn, owner), at, guard: own.at.region });
    }
  }
  const changers = changersOf(program, binding, () => mayBeFilled(step, value));
  for (const fn of new Set(changers.map((read) => program.ownerOf(read)))) {
    const found = fn === owner ? undefined : summaryOf(program, fn).variables.initialOf(binding);
    if (found) followChanges(step, found, contextOf(step, fn, owner));
  }
  if (binding.writes.some(isSetElsewhere)) step.found("dynamic", `\`${binding.name}\``);
  if (owner !== program.root || !mayBeFilled(step, value)) return;
  for (const other of step.analysis.changersElsewhere(program, binding))
    for (const seen of valuesOf(other.program, other.node)) followChanges(step, bare(seen.value));
}

/** The points of a function from which an inner one may run. */
function capturesOf({ variables, fn }: Summary, inner: Node): Point[] {
  const points: Point[] = [];
  for (let node: Node | undefined = inner; node && node !== fn; node = node.parent)
    points.push(...(variables.captures.get(node) ?? []));
  return points;
}

const MOST_CAPTURES = 6;

export function stepOuter(step: Step, { binding, at }: ValueOf<"outer">): void {
  const { program, path } = step;
  const owner = ownerOfVariable(program, binding);
  const summary = summaryOf(program, owner);
  const frame = frameOf(owner, step.frame);
  const call =
    step.frame?.isLoose || step.frame?.callback || step.frame?.isSummary
      ? undefined
      : step.frame?.call;
  const isCalledThere = call?.at.region.fn === owner && step.frame?.fn === at.region.fn;
  const captures = isCalledThere ? [call.at] : capturesOf(summary, at.region.fn);
  const points = captures.length > 0 ? captures.slice(0, MOST_CAPTURES) : [summary.end];
  const follow = (value: Value, point: Point): void => {
    const changes = { frame, guard: point.region, passed: isCalledThere ? 0 : Passed.otherRun };
    step.follow(value, path, { ...changes, at: point });
    if (!isCalledThere) followChangesAfter(step, summary, value, point, changes);
  };
  for (const point of points) follow(summary.variables.valueAt(binding, point), point);
  const later = isCalledThere ? [] : summary.variables.writesTo(binding);
  for (const { time, value } of later)
    if (time > (points[0] as Point).time)
      follow(value, binding.writes.length === 1 ? summary.end : endOf(value.at.region));
}

function followChangesAfter(
  step: Step,
  { heap, end }: Summary,
  value: Value,
  point: Point,
  changes: Partial<Context>,
): void {
  const before = heap.versionAt(value.place, point);
  if (heap.historyOf(value.place).some(({ id }) => id > (before?.id ?? 0)))
    step.follow(value, step.path, { ...changes, at: end });
}
