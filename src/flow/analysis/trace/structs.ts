import { lastKey } from "../../ir/name-table.ts";
import { membersOf } from "../calls/classes.ts";
import type { ClassRef, Step } from "../contract.ts";
import type { ValueOf } from "../summary/value.ts";
import { followNode } from "./frames.ts";

/* What a literal's declared type adds to what the literal itself shows. */

function structOf({ program, analysis, value }: Step): ClassRef | undefined {
  const literal = value.node.kind === "composite_literal" && value.node;
  return literal ? analysis.types.classAt(program, literal) : undefined;
}

/** The place of the wanted field, in a literal that gives its fields in their order. */
export function positionOfField(step: Step): string | undefined {
  const own = structOf(step);
  const isPlain = own?.program.dialect.heritage(own.node).bases.length === 0;
  const position = own && isPlain ? [...membersOf(own).keys()].indexOf(step.path[0] ?? "") : -1;
  return position < 0 ? undefined : String(position);
}

/** The fields of an embedded struct are read as the outer one's own. */
export function followEmbedded(step: Step, { fields }: ValueOf<"record">): void {
  const own = step.path.length > 0 && structOf(step);
  const embedded = own
    ? own.program.dialect.heritage(own.node).bases.map(({ text }) => lastKey(text))
    : [];
  for (const { key, value } of fields)
    if (key && embedded.includes(key)) step.follow(value, step.path);
}

/** In a search for shapes, a method that is taken as a value. True if the member is one. */
export function followMethod(step: Step): boolean {
  const { program, analysis, value, lens, path } = step;
  const isAsked = program.dialect.typing && lens.findsShapes && path.length === 0;
  const methods = (isAsked && analysis.types.calleeAt(program, value.node)?.functions) || [];
  for (const { program: own, fn } of methods) followNode(step, own, fn, [], { frame: undefined });
  return methods.length > 0;
}
