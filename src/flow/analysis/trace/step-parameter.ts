import {
  EACH,
  ITEM,
  KEYS,
  type Parameter,
  type Path,
  RECEIVER,
  resultKey,
} from "../../ir/dialect.ts";
import { isModelCall } from "../../ir/model-calls.ts";
import { hostsOf } from "../../ir/uses.ts";
import { calleeAt } from "../calls/callee.ts";
import { isConstructor } from "../calls/classes.ts";
import { meaningsOf } from "../calls/constants.ts";
import { roleByRoutes } from "../calls/routes.ts";
import {
  type Context,
  type Frame,
  needsObject,
  Passed,
  type Reach,
  type Step,
  type Use,
} from "../contract.ts";
import { summaryOf, valuesOf } from "../summary/summary.ts";
import { bare, type CallValue, type Given, programOf, type ValueOf } from "../summary/value.ts";
import { flowsOf, followInto } from "./flows.ts";
import { atCall, ELSEWHERE, followNode, isRuledOut } from "./frames.ts";
import { isIndex, restOf, takesAll } from "./keys.ts";
import { settleObject } from "./objects.ts";
import { isClosedByHost, isClosedType } from "./schemas.ts";
import { modelNameFlag, settleByName } from "./sources.ts";
import { stepTyped } from "./step-object.ts";

/** The part of an argument that a trace wants of a function's callers. */
interface Wanted {
  parameter: Parameter;
  label: string;
  path: Path;
  passed: number;
  /** Follows the parameter's default, where a call leaves the argument out. */
  orDefault(): void;
}

/** The arguments that fill parameters, without a receiver that is passed as the first. */
function argumentsOf({ args, method }: CallValue): Given[] {
  const first = args[0] && bare(args[0].value);
  const isReceiver =
    first?.is === "self" &&
    first.node.text !== "this" &&
    /(?:^|\.)[A-Z]\w*$/.test(method?.receiver.node.text ?? "");
  return isReceiver ? args.slice(1) : args;
}

function followProps(
  step: Step,
  call: CallValue,
  { parameter, path }: Wanted,
  changes: Partial<Context>,
): boolean {
  if (parameter.index > 0) return false;
  for (const { name, value } of call.args) {
    const rest = restOf(path, name ? [name] : []);
    if (rest) step.follow(value, rest, changes);
  }
  if (path[0] === "children") step.found("dynamic", "`children`");
  return call.args.some(({ name }) => name === path[0]);
}

function followRest(
  step: Step,
  args: Given[],
  { parameter, path }: Wanted,
  changes: Partial<Context>,
): void {
  const { index, rest, fn } = parameter;
  const taken = step.program.parametersOf(fn).map((other) => other.parameter.name);
  let isExact = true;
  for (const [position, { name, value, spread }] of args.entries()) {
    const isKeyword = name !== undefined || spread === "keys";
    isExact &&= !spread;
    if (isKeyword !== (rest === "keys") || taken.includes(name ?? "")) continue;
    if (!isKeyword && !spread && position < index) continue;
    const key = name ?? (isExact ? String(position - index) : ITEM);
    const inner = spread ? path : restOf(path, [key]);
    if (inner)
      step.follow(
        value,
        spread === true && isIndex(inner[0]) ? [ITEM, ...inner.slice(1)] : inner,
        changes,
      );
  }
}

/** False where the call may leave the parameter empty. */
function followArgument(
  step: Step,
  call: CallValue,
  wanted: Wanted,
  changes: Partial<Context>,
): boolean {
  const { parameter, path } = wanted;
  const { index, name = "" } = parameter;
  const args = argumentsOf(call);
  if (index === RECEIVER && call.method) step.follow(call.method.receiver, path, changes);
  if (index === RECEIVER) return true;
  if (call.call.form === "element") return followProps(step, call, wanted, changes);
  // A tag's first parameter holds the template's own text.
  if (call.call.form === "tag" && args[0] && (index > 0 || parameter.rest))
    step.follow(args[0].value, [], changes);
  else if (parameter.rest) followRest(step, args, wanted, changes);
  if (call.call.form === "tag" || parameter.rest) return true;
  const inOrder = args.filter((arg) => arg.name === undefined && arg.spread !== "keys");
  const firstSpread = inOrder.findIndex(({ spread }) => spread);
  const isExact = firstSpread < 0 || index < firstSpread;
  const given = args.find((arg) => arg.name === name) ?? (isExact ? inOrder[index] : undefined);
  // A lone call among the arguments gives one of its results to each parameter.
  if (!given && args[0] && !args[0].spread && step.program.dialect.typing)
    step.follow(args[0].value, [resultKey(index), ...path], changes);
  if (given) {
    step.follow(given.value, path, changes);
    return parameter.path.length === 0;
  }
  for (const [position, { value, spread }] of (isExact
    ? []
    : inOrder.slice(firstSpread)
  ).entries()) {
    const key = position === 0 ? String(index - firstSpread) : ITEM;
    step.follow(value, spread ? [key, ...path] : path, changes);
  }
  for (const { value, spread } of args)
    if (spread === "keys") step.follow(value, [name, ...path], changes);
  return false;
}

function followFrame(step: Step, frame: Frame, wanted: Wanted, passed = 0): void {
  const { call, caller, callback } = frame;
  const { parameter, path } = wanted;
  const all = wanted.passed | passed;
  if (callback)
    followInto(
      step,
      { call, caller, flows: callback.flows },
      { root: callback.position, call: parameter.index },
      path,
      all,
    );
  else if (!followArgument(step, call, wanted, { ...atCall(frame), passed: all }))
    wanted.orDefault();
}

/** Follows what the function that is given a callback will pass to it. */
function followHost(
  step: Step,
  { call, position }: Extract<Use, { as: "argument" }>,
  wanted: Wanted,
  depth: number,
): void {
  const { analysis } = step;
  const program = programOf(call);
  const callee = analysis.calleeOf(call, undefined);
  const role = callee.names
    .map((host) => program.dialect.roleGivenBy?.(host, wanted.parameter))
    .find(Boolean);
  if (role && settleByName(step, role, wanted.path)) return;
  const { name } = call.args[position] ?? {};
  for (const { program: own, fn, lexical } of depth < 3 ? callee.functions : []) {
    const frame = analysis.frameFor({ fn, call, caller: undefined, lexical });
    const takers = own
      .parametersOf(fn)
      .filter(({ parameter }) =>
        name === undefined
          ? parameter.index === position
          : (parameter.name ?? parameter.path[0]) === name,
      );
    if (takers.length === 0) step.found("dynamic", wanted.label);
    for (const { binding } of takers)
      followUses(step, analysis.usesOfVariable(own, binding), wanted, frame, depth + 1);
  }
  const flows = callee.isOpen ? flowsOf(callee, call) : undefined;
  if (flows?.some(({ to }) => to.root === position && to.call !== undefined))
    followInto(
      step,
      { call, flows, caller: undefined },
      { root: position, call: wanted.parameter.index },
      wanted.path,
      wanted.passed | Passed.otherRun,
    );
  else if (callee.isOpen && call.callee.is === "named" && /^set[A-Z]/.test(call.callee.name))
    return;
  else if (callee.isOpen || callee.classes.length > 0) {
    if (call.method && !step.lens.findsShapes && meaningsOf(call).includes("listens"))
      step.follow(
        call.method.receiver,
        [`${call.method.name}()`],
        atCall({ call, caller: undefined }),
      );
    if (isModelCall(program, call.call)) step.found("model", "model reply", "$model");
    step.found("dynamic", wanted.label);
  }
}

/** `host` is the frame of the function that was handed this one, and makes these uses of it. */
function followUses(step: Step, uses: Use[], wanted: Wanted, host?: Frame, depth = 0): void {
  const { analysis, guard } = step;
  const { fn } = wanted.parameter;
  for (const use of uses) {
    if (use.as === "argument") followHost(step, use, wanted, depth);
    else if (use.as === "callee") {
      const { call } = use;
      const owner = call.at.region.fn;
      const inner =
        host && owner !== host.fn
          ? analysis.frameFor({ fn: owner, call, caller: undefined, lexical: host, isLoose: true })
          : host;
      const frame = analysis.frameFor({ fn, call, caller: inner, lexical: undefined });
      if (!guard || !isRuledOut(guard, frame)) followFrame(step, frame, wanted, Passed.otherRun);
    } else {
      if (use.as === "handler" && !step.lens.findsShapes)
        step.follow(use.owner, ["on()"], { at: use.owner.at, frame: undefined, guard: undefined });
      step.found("dynamic", wanted.label);
      wanted.orDefault();
    }
  }
}

function followSupplier(step: Step, parameter: Parameter): boolean {
  const { analysis, program, path } = step;
  const node = program.dialect.supplierOf?.(program, parameter);
  const values = node ? valuesOf(program, node) : [];
  const suppliers = values.flatMap(({ value }) => calleeAt(analysis, value, undefined).functions);
  for (const { program: own, fn } of suppliers) {
    const { result, end } = summaryOf(own, fn);
    step.follow(result, result.is === "list" ? [EACH, ...path] : path, { ...ELSEWHERE, at: end });
  }
  return suppliers.length > 0;
}

/** Settles a parameter that a framework fills. */
function settleRole(
  step: Step,
  { parameter, binding }: ValueOf<"parameter">,
  role: string,
): boolean {
  const { analysis, program, path, lens } = step;
  const { type } = binding.writes[0] ?? {};
  const whole = [...parameter.path, ...path];
  const isChecked = role === "$parsed" || role === "$model";
  if (isChecked && type && isClosedType(analysis, program, type, path)) return true;
  const part = whole.findIndex((key) => /^(?:query|body|params|input|valid\(\))$/.test(key));
  if (part >= 0 && !lens.seek && isClosedByHost(analysis, program, parameter.fn, whole[part + 1]))
    return true;
  return settleByName(step, role, whole);
}

/** The client that a service is made with is a library's object, whoever makes the service. */
function reachAt(
  { lens, passed, program }: Step,
  { parameter: { fn, index }, binding }: ValueOf<"parameter">,
): Reach | undefined {
  const isOfField = passed & Passed.field || index === RECEIVER;
  if (passed & (Passed.receiver | Passed.unknownCall) && isOfField) return "own-file";
  if (lens.callers !== "few")
    return lens.callers ?? (passed & Passed.change ? undefined : "toward-change");
  const isKept =
    isConstructor(program, fn) || binding.reads.some((read) => program.ownerOf(read) !== fn);
  return isKept ? "few" : "own-file";
}

export function stepParameter(step: Step, value: ValueOf<"parameter">): void {
  const { analysis, program, lens, frame } = step;
  const { parameter, binding } = value;
  const { fn } = parameter;
  const { type } = binding.writes[0] ?? {};
  const path = [...parameter.path, ...step.path];
  const isKnown = frame?.fn === fn && !frame.isLoose;
  const routed =
    isKnown || lens.findsShapes ? undefined : roleByRoutes(analysis, program, parameter);
  const role = routed ?? program.roleOf(parameter);
  if (role && needsObject(step)) {
    settleObject(step, value, role);
    return;
  }
  if (role && !lens.findsShapes && settleRole(step, value, role)) return;
  const isClosed =
    type && !lens.seek && !lens.findsShapes && isClosedType(analysis, program, type, path);
  if (isClosed) return;
  if (!isKnown && type && parameter.path.length === 0 && stepTyped(step, program, type, path))
    return;
  if (parameter.rest === "keys" && (path[0] === EACH || path[0] === KEYS) && takesAll(path[1]))
    path[0] = KEYS;
  const orDefault = (): void => {
    for (const { from, timing } of binding.writes)
      if (timing === "default" && from.is === "value")
        followNode(step, program, from.node, [...from.path, ...step.path], {});
  };
  const wanted = {
    parameter,
    path,
    label: `\`${binding.name}\``,
    passed: modelNameFlag(parameter.path.at(-1) ?? "", step.path),
    orDefault,
  };
  if (isKnown && frame.isSummary)
    step.leaves((inCaller, own) => followFrame(inCaller, own, { ...wanted, orDefault: () => {} }));
  else if (isKnown) followFrame(step, frame, wanted);
  else if (role || program.isMinified()) step.found("dynamic", wanted.label);
  else if (followSupplier(step, parameter)) return;
  else {
    const tool = hostsOf(program, fn).find((host) => isModelCall(program, host));
    if (
      tool &&
      parameter.index === 0 &&
      !lens.seek &&
      isClosedByHost(analysis, program, fn, path[0])
    )
      return;
    if (tool) step.found("model", "model output", "$model");
    followUses(step, analysis.usesOfFunction(program, fn, reachAt(step, value)), wanted);
  }
}
