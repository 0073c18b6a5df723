import { HOLE } from "../../ir/program.ts";
import type { Analysis, Frame, Shape } from "../contract.ts";
import { type Constant, constantOf } from "../summary/fold.ts";
import { bare, type CallValue, positional, programOf, type Value } from "../summary/value.ts";

const DEEPEST = 6;
const MOST_SHAPES = 8;
const LONGEST_TEXT = 300;

export interface Pattern {
  source: string;
  flags: string;
}

/** What rules/flow/calls says that a call means. */
export function meaningsOf(call: CallValue): string[] {
  const program = programOf(call);
  return program.knowledge.tests.all(program.nameOf(call.call.callee));
}

/** What a call works on, and then its other arguments, whether or not it is written as a method. */
export function operandsOf(call: CallValue): (Value | undefined)[] {
  const takesSubject = meaningsOf(call).includes("takesSubjectFirst");
  return takesSubject ? positional(call) : [call.method?.receiver, ...positional(call)];
}

function onlyShape(analysis: Analysis, value: Value, frame: Frame | undefined): Value | undefined {
  const [shape, another] = analysis.shapesOf(value, frame);
  return shape?.path.length === 0 && !another ? shape.value : undefined;
}

/** The constant that a value is, also where another function or file gives it. */
export function constantIn(analysis: Analysis, value: Value | undefined, frame?: Frame): Constant {
  const leaf = (one: Value): Constant => {
    const { is } = bare(one);
    const mayBeKnown = /^(?:import|outer|member|global)$/.test(is) || (is === "parameter" && frame);
    const only = mayBeKnown ? onlyShape(analysis, one, frame) : undefined;
    return only?.is === "literal" ? only.value : undefined;
  };
  return value && constantOf(value, leaf);
}

function commonStart(first: string, second: string): string {
  if (first === second) return first;
  let length = 0;
  while (first[length] === second[length]) length++;
  // Where they part, neither has ended the host unless both have.
  const endsHost = [first, second].every((text) => /\/\/[^/]+\/|^\/[^/\0]/.test(text));
  return endsHost ? first : first.slice(0, length) + HOLE;
}

function piecesOf(value: Value): (string | Value)[] {
  if (value.is === "text") return value.parts;
  const isConcat = value.is === "call" && value.method?.name === "concat";
  return isConcat ? operandsOf(value).map((one) => one ?? HOLE) : [HOLE];
}

/** What is known of how a text begins and goes on, with a HOLE for each unknown piece. */
export function knownText(analysis: Analysis, value: Value, frame?: Frame, depth = 0): string {
  const spell = ({ value: own, path, frame: inner }: Shape): string => {
    if (path.length > 0) return HOLE;
    if (own.is === "literal") return own.value === null ? HOLE : String(own.value);
    let text = "";
    for (const part of piecesOf(own)) {
      if (text.length > LONGEST_TEXT) break;
      text += typeof part === "string" ? part : knownText(analysis, part, inner, depth + 1);
    }
    return text;
  };
  const shapes = depth < DEEPEST ? analysis.shapesOf(value, frame) : [];
  const isFew = shapes.length <= (depth < 2 ? MOST_SHAPES : 1);
  return shapes.length > 0 && isFew ? shapes.map(spell).reduce(commonStart) : HOLE;
}

/** A regular expression, written as a literal or built from a constant string. */
export function patternOf(analysis: Analysis, value: Value | undefined): Pattern | undefined {
  const own = value && onlyShape(analysis, value, undefined);
  if (own?.is === "regex") return own;
  if (own?.is !== "call" || !meaningsOf(own).includes("regex")) return undefined;
  const [source, flags] = positional(own).map((one) => constantIn(analysis, one));
  return typeof source === "string" ? { source, flags: String(flags ?? "") } : undefined;
}
