import { ITEM, type Path } from "../../ir/dialect.ts";
import type { End, Flow } from "../../ir/knowledge.ts";
import { calleeAt } from "../calls/callee.ts";
import { constantIn, meaningsOf } from "../calls/constants.ts";
import { isAboutOrigin } from "../checks/url-shape.ts";
import { type Callee, type Context, type Frame, Passed, type Step, type Use } from "../contract.ts";
import { constantOf } from "../summary/fold.ts";
import { bare, type CallValue, positional, programOf, type Value } from "../summary/value.ts";
import { isCleanerNamed } from "./cleaners.ts";
import { atCall, ELSEWHERE, followResult } from "./frames.ts";
import { getterKey, isIndex, isSameKey, plainKey, restOf } from "./keys.ts";
import { followPieces, type Piece } from "./pieces.ts";

/** A call into a library, with what rules/flow/calls says of it. */
export interface Modelled {
  call: CallValue;
  flows: Flow[];
  /** The frame in which the call stands. */
  caller: Frame | undefined;
}

function valuesAt({ call }: Modelled, root: End["root"]): Value[] {
  if (root === "result") return [call];
  if (root === "this") return call.method ? [call.method.receiver] : [];
  return root === "args"
    ? call.args.map(({ value }) => value)
    : positional(call).slice(root, root + 1);
}

function keysOf(step: Step, { call, caller }: Modelled, { keys }: End): Path {
  return keys.map((key) => {
    const position = /^[[<](\d)[\]>]$/.exec(key)?.[1];
    if (!position) return key;
    const constant = constantIn(step.analysis, positional(call)[Number(position)], caller) ?? ITEM;
    const named = String(constant).startsWith("-") ? ITEM : String(constant);
    return key.startsWith("<") ? getterKey(named) : named;
  });
}

/** Follows what a callback gives back. One that is a library's own passes on what it is given. */
function followCallback(
  step: Step,
  modelled: Modelled,
  end: End,
  path: Path,
  passed: number,
): void {
  const { call, flows, caller } = modelled;
  const position = Number(end.root);
  for (const value of valuesAt(modelled, end.root)) {
    const callee = calleeAt(step.analysis, value, caller);
    for (const target of callee.functions) {
      const { fn, lexical } = target;
      const frame = step.analysis.frameFor({
        fn,
        call,
        caller,
        lexical,
        callback: { position, flows },
      });
      followResult(step, target, frame, path, passed);
    }
    if (callee.functions.length > 0 || end.call === "maybe") continue;
    if (isCleanerNamed(step, callee.names, value.node.text)) continue;
    const passes = callee.names.some((name) => programOf(call).knowledge.passes.has(name));
    if (!passes) step.found("dynamic", "a function's result");
    followInto(
      step,
      modelled,
      { root: position, call: 0 },
      [],
      passed | (passes ? 0 : Passed.unknownCall),
    );
  }
}

function usesAt(step: Step, modelled: Modelled, end: End): Use[] {
  const { call, caller } = modelled;
  const program = programOf(call);
  if (end.root === "result") {
    const target = call.node.parent && program.dialect.assignment(call.node.parent)?.target;
    const name = target && program.dialect.parts(target)?.find(({ key }) => key === end.keys[0]);
    const binding = name && program.bindingOf(name.node);
    return binding ? step.analysis.usesOfVariable(program, binding) : [];
  }
  return valuesAt(modelled, end.root)
    .flatMap((value) => calleeAt(step.analysis, value, caller).functions)
    .flatMap(({ program: own, fn }) =>
      own
        .parametersOf(fn)
        .filter(({ parameter }) => parameter.index === end.call)
        .flatMap(({ binding }) => step.analysis.usesOfVariable(own, binding)),
    );
}

/** Follows what a function that the library hands out, such as a state's setter, is called with. */
function followCalledWith(step: Step, modelled: Modelled, end: End, path: Path): void {
  const { analysis } = step;
  for (const use of usesAt(step, modelled, end)) {
    const flows =
      use.as === "argument" ? flowsOf(analysis.calleeOf(use.call, undefined), use.call) : undefined;
    if (use.as === "argument" && flows)
      followInto(
        step,
        { call: use.call, flows, caller: undefined },
        { root: use.position, call: 0 },
        path,
      );
    else if (use.as !== "callee") step.found("dynamic", "a value that other code sets");
    if (use.as !== "callee") continue;
    const { call } = use;
    const [given] = positional(call);
    // A setter also takes a function that makes the next value of the last.
    const updater = given &&
      bare(given).is === "function" && { program: programOf(call), fn: bare(given).node };
    const frame =
      updater &&
      analysis.frameFor({
        fn: updater.fn,
        call,
        caller: undefined,
        lexical: undefined,
        callback: { position: 0, flows: [] },
      });
    const isInside = modelled.caller && call.at.region.program === programOf(modelled.call);
    const lexical = isInside
      ? analysis.frameFor({
          fn: call.at.region.fn,
          call,
          caller: undefined,
          lexical: modelled.caller,
          isLoose: true,
        })
      : undefined;
    if (updater && frame) followResult(step, updater, frame, path, Passed.otherRun);
    else if (given)
      step.follow(given, path, {
        ...ELSEWHERE,
        at: call.at,
        guard: call.at.region,
        frame: lexical,
      });
  }
}

/** As `split("?")[0]` and `slice(0, end)` do. */
function keepsStart({ path }: Step, call: CallValue): boolean {
  const name = call.method?.name ?? "";
  if (name === "split") return path[0] === "0";
  const [from] = positional(call);
  return /^(?:slice|substr)/.test(name) && !!from && constantOf(from) === 0;
}

function piecesAt(step: Step, modelled: Modelled, end: End, isAlone: boolean): Piece[] {
  const { call } = modelled;
  const keys = keysOf(step, modelled, end);
  if (end.call !== undefined)
    return [(passed) => followCallback(step, modelled, end, keys, passed)];
  // The method's name tells the sources which part of an address is left.
  const method = keepsStart(step, call) ? "start" : call.method?.name;
  const isCut =
    isAboutOrigin(step.lens.danger) && isAlone && /^(?:split|slice|substr)/.test(method ?? "");
  const path = end.root === "this" && keys.length === 0 && isCut ? [`${method}()`] : keys;
  const replaced =
    method?.startsWith("replace") &&
    constantIn(step.analysis, positional(call)[0], modelled.caller);
  const upTo = end.root === "this" && typeof replaced === "string" ? replaced : undefined;
  return valuesAt(modelled, end.root).map((value) => ({ value, path, upTo }));
}

function followFlow(
  step: Step,
  modelled: Modelled,
  { from, to, how }: Flow,
  rest: Path,
  passed: number,
): void {
  const { call, caller } = modelled;
  const changes: Partial<Context> = { ...atCall({ call, caller }), passed };
  if (caller === step.frame) changes.guard = step.guard;
  if (how === "text") {
    const pieces = from.flatMap((end) => piecesAt(step, modelled, end, from.length === 1));
    if (step.lens.findsShapes) step.ends();
    else followPieces(step, pieces, changes, meaningsOf(call).includes("restartsPath"));
    return;
  }
  for (const end of from) {
    const keys = keysOf(step, modelled, end);
    if (typeof end.call === "number") followCalledWith(step, modelled, end, rest);
    else if (end.call) followCallback(step, modelled, end, [...keys, ...rest], passed);
    else if (end.root === "args") followArguments(step, call, to, rest, changes);
    else {
      // A method that gives back its receiver gives it as it is when the result is used.
      const isLater =
        step.value === call &&
        to.root === "result" &&
        modelled.flows.some((one) => one.to.root === "this");
      const at = isLater && end.root === "this" && keys.length === 0 ? step.at : call.at;
      for (const value of valuesAt(modelled, end.root))
        step.follow(value, [...keys, ...rest], { ...changes, at });
    }
  }
}

function followArguments(
  step: Step,
  call: CallValue,
  to: End,
  rest: Path,
  changes: Partial<Context>,
): void {
  for (const { value, name, spread } of call.args) {
    const keys = name && to.keys.length === 0 ? [name] : [];
    const path = spread === true ? [ITEM, ...rest] : restOf(rest, keys);
    if (path) step.follow(value, path, changes);
  }
}

/**
 * Follows all that a library's call puts at one end, and is wanted there. True if that certainly
 * replaces what was there before.
 */
export function followInto(
  step: Step,
  modelled: Modelled,
  end: Pick<End, "root" | "call">,
  path: Path,
  passed = 0,
): boolean {
  let isReplaced = false;
  const flows = modelled.flows.filter(({ to }) => to.root === end.root && to.call === end.call);
  const isOfItem = isIndex(path[0]) || /^[*#]/.test(path[0] ?? "");
  const [forItems, forText] = [
    flows.filter(({ how }) => how !== "text"),
    flows.filter(({ how }) => how === "text"),
  ];
  // A method that lists and strings share works on a list where an item is wanted.
  const chosen =
    forItems.length > 0 && forText.length > 0 && !isOfItem
      ? forText
      : flows.filter((flow) => forItems.length === 0 || forItems.includes(flow));
  for (const flow of chosen) {
    const keys = keysOf(step, modelled, flow.to);
    const rest = restOf(path, keys);
    if (rest) followFlow(step, modelled, flow, rest, passed);
    const isExact = keys.every(
      (key, at) => key !== ITEM && isSameKey(plainKey(path[at] ?? ""), key),
    );
    isReplaced ||= flow.how === "replaces" && isExact;
  }
  return isReplaced;
}

export function flowsOf({ names, flows }: Callee, call: CallValue): Flow[] | undefined {
  if (flows) return flows;
  const { knowledge } = programOf(call);
  const passes = names.some((name) => knowledge.passes.has(name));
  const [own] = names.flatMap((name) => knowledge.entriesOf(name)).sort((a, b) => a.rank - b.rank);
  // A function that `passes` names is no method of a list or a string that shares its name.
  return own && !(passes && own.isOfAnyOwner) ? own.flows : undefined;
}
