import { cached } from "../../../model/maps.ts";
import type { Node } from "../../../syntax/node.ts";
import type { Binding } from "../../ir/bindings.ts";
import type { Path } from "../../ir/dialect.ts";
import type { Program } from "../../ir/program.ts";
import { callTaking } from "../../ir/uses.ts";
import type { Context, Step } from "../contract.ts";
import { summaryAt } from "../summary/summary.ts";
import type { Value, Version } from "../summary/value.ts";
import { ELSEWHERE } from "./frames.ts";
import { restOf } from "./keys.ts";

/** How an expression may change the object that it gives, as far as its syntax shows. */
export function changeBy(program: Program, read: Node): "direct" | "call" | undefined {
  let { user, used } = program.userOf(read);
  let key: string | undefined;
  for (let expr = user && program.expr(user); user && expr; expr = user && program.expr(user)) {
    const isGetter =
      expr.is === "call" &&
      expr.callee === used &&
      program.knowledge.givenByMethod(key ?? "") === "part";
    if (expr.is === "member" && expr.object === used) key = expr.key;
    else if (!isGetter || key === "setdefault") break;
    ({ user, used } = program.userOf(user));
  }
  if (!user) return undefined;
  const assignment = program.dialect.assignment(used) ?? program.dialect.assignment(user);
  if (assignment?.target === used) return key === undefined ? undefined : "direct";
  if (program.call(user)?.callee !== used)
    return assignment || callTaking(program, used) ? "call" : undefined;
  const flows = program.knowledge.flowsOf(`?.${key}`);
  if (!flows) return key === undefined ? undefined : "call";
  return flows.some(({ to }) => to.root === "this") ? "direct" : undefined;
}

const knownChangers = (): Map<Binding, [Node, "direct" | "call"][]> => new Map();

/** The reads of a variable or a field through which its object may be changed. */
export function changersOf(program: Program, binding: Binding, withCalls: () => boolean): Node[] {
  const all = cached(program.shared(knownChangers), binding, () =>
    binding.reads.flatMap((read): [Node, "direct" | "call"][] => {
      const change = changeBy(program, read);
      return change ? [[read, change]] : [];
    }),
  );
  const takesCalls = all.some(([, change]) => change === "call") && withCalls();
  return all.filter(([, change]) => change === "direct" || takesCalls).map(([read]) => read);
}

/** A constructor gives a value to many fields, of which a trace wants one. */
function isOfOtherPart(version: Version, path: Path): boolean {
  const hasPlainKeys = version.is === "call" || (version.is === "store" && !version.field.keyValue);
  return hasPlainKeys && !restOf(path, version.keys);
}

/** Follows each change that an object's own function makes to it, whenever that runs. */
export function followChanges(
  step: Step,
  object: Value,
  changes: Partial<Context> = ELSEWHERE,
): void {
  const { heap, end } = summaryAt(object.at);
  for (const version of heap.historyOf(object.place))
    if (!isOfOtherPart(version, step.path))
      step.follow(object, step.path, { ...changes, at: end, version, isAlone: true });
}
