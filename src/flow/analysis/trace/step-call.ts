import { isModelCall } from "../../ir/model-calls.ts";
import { lastKey } from "../../ir/name-table.ts";
import { HOLE } from "../../ir/program.ts";
import { calleeAt } from "../calls/callee.ts";
import { knownText, meaningsOf, patternOf } from "../calls/constants.ts";
import { suffices } from "../checks/proofs.ts";
import { fixesOrigin, isAboutOrigin } from "../checks/url-shape.ts";
import {
  type Callee,
  needsObject,
  needsText,
  Passed,
  type Step,
  type Target,
} from "../contract.ts";
import { summaryOf } from "../summary/summary.ts";
import { bare, type CallValue, positional } from "../summary/value.ts";
import { isCleaned, isCleanerNamed } from "./cleaners.ts";
import { flowsOf, followInto } from "./flows.ts";
import { followResult, frameInto } from "./frames.ts";
import { atAnyIndex, isIndex } from "./keys.ts";
import { stepParser } from "./objects.ts";
import { followPieces } from "./pieces.ts";
import { stepValidation } from "./schemas.ts";
import { settleByName } from "./sources.ts";
import { stepInstance } from "./step-object.ts";

function followPassed(step: Step, call: CallValue, names: string[]): void {
  const { program, lens } = step;
  if (needsObject(step)) return;
  const values = call.args.map(({ value }) => value);
  const reopens = names.some((name) => program.knowledge.reopens.all(name).includes(lens.danger));
  const changes = { at: call.at, passed: reopens ? Passed.reopening : 0 };
  const isJoined =
    isAboutOrigin(lens.danger) && values.length > 1 && !meaningsOf(call).includes("resolvesUrl");
  if (call.call.form === "tag" || isJoined) followPieces(step, values, changes, true);
  else
    for (const value of reopens ? values.slice(0, 1) : values)
      step.follow(value, atAnyIndex(step.path), changes);
}

/** What goes into an unknown function is taken to come out of it. */
function followThroughUnknown(step: Step, call: CallValue, names: string[]): void {
  const { program, lens } = step;
  if (lens.seek || needsText(step) || needsObject(step)) return;
  if (names.some((name) => program.knowledge.looksUp(name))) return;
  const changes = { at: call.at, passed: Passed.unknownCall };
  const [field] = step.path;
  const inOrder = positional(call).filter((value) => bare(value).is !== "record");
  // A field of the result is made of the one value that a parser is given, or of its namesake.
  if (field !== undefined && /^\w+$/.test(field) && !isIndex(field) && inOrder.length !== 1) {
    for (const { name, value } of call.args) {
      if (name === field) step.follow(value, step.path.slice(1), changes);
      else if (name === undefined) step.follow(value, step.path, changes);
    }
    return;
  }
  if (!isAboutOrigin(lens.danger)) {
    for (const { value } of call.args) step.follow(value, [], changes);
    return;
  }
  // Options become a URL's query, and not its origin.
  followPieces(step, inOrder, changes);
}

const READS_ITS_RECEIVER = /^(?:get|read|first|last|all|list|find$)/i;

function isRegexMethod({ analysis }: Step, { method }: CallValue): boolean {
  return (
    /^(?:exec|search|match|fullmatch|find(?:all|iter))$/.test(method?.name ?? "") &&
    !!patternOf(analysis, method?.receiver)
  );
}

function stepUnknown(step: Step, call: CallValue, { names }: Callee): void {
  const { program, path } = step;
  const { method } = call;
  const whole = method ? names.filter((name) => !/^[$?].*\./.test(name)) : names;
  if (whole.some((name) => settleByName(step, `${name}()`, path))) return;
  if (step.frame?.claimsToClean) return;
  const label = method?.name ?? (call.callee.is === "named" ? call.callee.name : undefined);
  // What a known source gives is settled where its receiver is.
  const isSource = names.some((name) => program.knowledge.untrusted.has(`${name}()`));
  if (!isSource)
    step.found("dynamic", label ? `the result of \`${label}()\`` : "a function's result");
  if (method && isRegexMethod(step, call)) {
    for (const value of positional(call)) step.follow(value, [], { at: call.at });
    return;
  }
  // The rows that a connection gives owe nothing to what the connection was made from.
  const isStore =
    !isSource &&
    names.every((name) => !name.startsWith("$") && program.knowledge.looksUp(name)) &&
    !READS_ITS_RECEIVER.test(method?.name ?? "");
  if (method && !isStore)
    step.follow(method.receiver, [`${method.name}()`, ...path], {
      at: call.at,
      passed: Passed.receiver,
    });
  if (!isSource) followThroughUnknown(step, call, names);
}

function keepsSafeItems(step: Step, call: CallValue): boolean {
  const { analysis, lens, path } = step;
  const [given] = positional(call);
  if (lens.ignoresChecks || !given || !meaningsOf(call).includes("filter")) return false;
  const reference = bare(given);
  const {
    functions: [predicate, another],
    names,
  } = calleeAt(analysis, given, step.frame);
  const testsMembership = names.some((name) =>
    step.program.knowledge.tests.all(name).includes("contains"),
  );
  if (testsMembership && reference.is === "member")
    return analysis.kindOf(reference.object) === undefined;
  return (
    !!predicate && !another && suffices(analysis.proofsOfItems(predicate, path.slice(1)), step)
  );
}

/** As `["/page", query].filter(Boolean).join("?")` is, whose first item settles the origin. */
function isJoinedAfterOrigin(step: Step, call: CallValue): boolean {
  if (!isAboutOrigin(step.lens.danger) || !call.method) return false;
  const { name } = call.method;
  if (name !== "join" && step.program.knowledge.listMethods[name] !== "joins") return false;
  const [list] = [call.method.receiver, ...positional(call)].flatMap((named) => {
    const value = bare(named);
    const inner =
      value.is === "call" && value.method?.name === "filter" ? bare(value.method.receiver) : value;
    return inner.is === "list" ? [inner] : [];
  });
  const first = list?.items[0];
  const [start = ""] = first ? knownText(step.analysis, first.value, step.frame).split(HOLE) : [];
  return fixesOrigin(start);
}

/** A function that a library wraps is still what is called. */
function endAsUnknown(step: Step, call: CallValue): void {
  step.ends();
  if (step.path.length > 0 || call.method) return;
  for (const value of positional(call))
    if (bare(value).is === "function") step.follow(value, [], { at: call.at });
}

function stepLibrary(step: Step, call: CallValue, callee: Callee): void {
  const { program, lens, path } = step;
  const { names } = callee;
  const flows = flowsOf(callee, call);
  const modelled = flows && { call, flows, caller: step.frame };
  if (lens.findsShapes) {
    if (modelled && flows.some(({ to }) => to.root === "result"))
      followInto(step, modelled, { root: "result" }, path);
    else endAsUnknown(step, call);
    return;
  }
  if (names.some((name) => lens.survives?.test(name)))
    for (const { value } of call.args) step.follow(value, [], { at: call.at });
  if (
    isJoinedAfterOrigin(step, call) ||
    stepParser(step, call) ||
    stepValidation(step, call, callee) ||
    keepsSafeItems(step, call)
  )
    return;
  const isMarkupTag = call.call.form === "tag" && names.some((name) => lastKey(name) === "html");
  if (names.some((name) => isModelCall(program, call.call, name)))
    step.found("model", "model reply", "$model");
  else if (modelled && (flows.length === 0 || flows.some(({ to }) => to.root === "result")))
    followInto(step, modelled, { root: "result" }, path);
  else if (isMarkupTag || names.some((name) => program.knowledge.passes.has(name)))
    followPassed(step, call, names);
  else if (call.method && meaningsOf(call).includes("needsClosedType"))
    step.follow(call.method.receiver, [], { at: call.at, passed: Passed.vouched });
  else stepUnknown(step, call, callee);
}

function followSummary(step: Step, { program, fn, lexical }: Target, call: CallValue): void {
  const { result, end } = summaryOf(program, fn);
  step.followSummary(result, end, { id: 0, depth: 0, fn, call, caller: step.frame, lexical });
}

export function stepCall(step: Step, call: CallValue): void {
  const callee = step.analysis.calleeOf(call, step.frame);
  if (isCleaned(step, call, callee)) {
    for (const { program, fn } of callee.functions) step.analysis.visited.addCode(program, fn);
    return;
  }
  for (const target of callee.functions) {
    const claimsToClean = isCleanerNamed(step, callee.names, "") || undefined;
    const isCrowded = step.frame && call.call.form !== "new" && step.analysis.isCrowded(target.fn);
    if (isCrowded && step.lens.findsShapes) step.ends();
    else if (isCrowded) followSummary(step, target, call);
    if (isCrowded) continue;
    const frame = frameInto(step, target, call, { claimsToClean });
    followResult(step, target, frame, step.path);
    const args = frame.caller === step.frame || step.lens.findsShapes ? [] : call.args;
    // Where the frame is not this call's own, whatever goes in may come out.
    for (const { value } of needsObject(step) ? [] : args)
      step.follow(value, [], { at: call.at, passed: Passed.unknownCall });
    const { self, end } = summaryOf(target.program, target.fn);
    if (call.call.form === "new")
      step.follow(self, step.path, { at: end, frame, guard: undefined });
  }
  for (const made of needsText(step) && step.path.length === 0 ? [] : callee.classes)
    stepInstance(step, call, made);
  if (callee.isOpen) stepLibrary(step, call, callee);
}
