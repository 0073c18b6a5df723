import type { Node } from "../syntax/node.ts";
import { cleans, isListedSanitizer } from "./cleaners.ts";
import { type Call, ITEM, KEYS } from "./dialect.ts";
import { lastKey } from "./name-table.ts";
import { isModelCall, settleByName } from "./sources.ts";
import { Passed, type Step } from "./step.ts";
import { followEntries, stepKnownMethod } from "./step-method.ts";
import { followUses } from "./step-parameter.ts";
import { stepValidation } from "./step-schema.ts";
import { followPieces, isAboutOrigin } from "./url-shape.ts";
import { usesOfBinding } from "./uses.ts";

/** Calls whose value is what their callback returns. */
const COMPUTES =
  /^(?:(?:react|preact\/hooks|vue|solid-js|@angular\/core|React)\.)?(?:useMemo|computed|createMemo)$|^\$derived\.by$/;
/** Calls whose result holds their argument under one key. */
const HOLDER_KEY: Record<string, string> = { useState: "0", createSignal: "0", useRef: "current" };
const RESOLVES_URL = /^(?:(?:url\.)?URL|urllib\.parse\.urljoin|url\.resolve)$/;
/** What follows the first argument of these is their options. */
const TAKES_OPTIONS = /^(?:JSON|json|base64|codecs)\.|^(?:open|sorted|Buffer\.from)$/;

function stepBuiltIn(step: Step, call: Call, name: string): boolean {
  const { program, path } = step;
  const [first, second] = call.args.map((arg) => arg.value);
  const follow = (node: Node | undefined, at: readonly string[]): true => {
    const maker = program.functionAt(node);
    for (const value of maker ? program.resultsOf(maker) : node ? [node] : [])
      step.follow(value, at);
    return true;
  };
  if (Object.hasOwn(HOLDER_KEY, lastKey(name)))
    return path[0] === "1" || follow(first, path.slice(1));
  if (COMPUTES.test(name)) return follow(first, path);
  const executor = name === "Promise" ? program.functionAt(first) : undefined;
  const resolver =
    executor &&
    (executor.field("parameter") ??
      executor.field("parameters")?.findAll({ kind: "identifier" })[0]);
  const binding = resolver && program.bindingOf(resolver);
  if (resolver && binding) {
    followUses(step, usesOfBinding(program, binding), {
      index: 0,
      name: resolver.text,
      path,
      at: resolver,
    });
    return true;
  }
  if (name === "Object.keys") return follow(first, [KEYS]);
  if (name === "Object.values") return follow(first, [ITEM, ...path.slice(1)]);
  if (name === "Object.entries" && first) return followEntries(step, first);
  if (name === "zip" && /^\d+$/.test(path[1] ?? ""))
    return follow(call.args[Number(path[1])]?.value, [ITEM, ...path.slice(2)]);
  if (name === "next") return follow(first, [ITEM, ...path]) && follow(second, path);
  if (name === "filter" || name === "typing.cast") return follow(second, path);
  if (name === "enumerate") return path[1] === "0" || follow(first, [ITEM, ...path.slice(2)]);
  if (name === "getattr" && first)
    return (
      follow(first, [String(program.literal(second) ?? ITEM), ...path]) &&
      follow(call.args[2]?.value, path)
    );
  const mapper = name === "Array.from" ? second : name === "map" ? first : undefined;
  return mapper !== undefined && followMapper(step, mapper, name === "map" ? second : first);
}

/** Follows the items that a callback makes of a list's items. */
function followMapper(step: Step, mapper: Node, list: Node | undefined): true {
  const { program } = step;
  const fn = program.functionAt(mapper);
  const asCall: Call = { is: "call", callee: mapper, args: [], form: "call" };
  if (isCleaned(step, asCall)) return true;
  if (fn) for (const result of program.resultsOf(fn)) step.follow(result, step.path.slice(1));
  else {
    const passes = program.knowledge.passes.has(program.nameOf(mapper));
    if (!passes) step.found("dynamic", mapper, "a function's result");
    if (list) step.follow(list, [], passes ? 0 : Passed.unknownCall);
  }
  return true;
}

function isCleaned(step: Step, call: Call): boolean {
  const { program, lens } = step;
  if (lens.seek) return false;
  return (
    isListedSanitizer(program, call) ||
    cleans(program, call, step.passed & Passed.reopening ? "data" : lens.danger)
  );
}

function followArguments(step: Step, call: Call, name: string): void {
  const { program, lens } = step;
  const values = call.args.map((arg) => arg.value);
  const reopens = program.knowledge.reopens.all(name).includes(lens.danger) ? Passed.reopening : 0;
  if (
    call.form === "tag" ||
    (isAboutOrigin(lens.danger) && values.length > 1 && !RESOLVES_URL.test(name))
  )
    followPieces(step, values);
  else
    for (const value of reopens || TAKES_OPTIONS.test(name) ? values.slice(0, 1) : values)
      step.follow(value, step.path, reopens);
}

function stepUnknown(step: Step, node: Node, call: Call): void {
  const { program, lens, path } = step;
  const method = program.method(call);
  const label =
    method?.name ?? (program.expr(call.callee).is === "name" ? call.callee.text : undefined);
  // What a known source gives is settled where its receiver is.
  if (!program.knowledge.untrusted.has(`${program.nameOf(call.callee)}()`))
    step.found("dynamic", node, label ? `the result of \`${label}()\`` : "a function's result");
  if (method) step.follow(method.receiver, [`${method.name}()`, ...path]);
  // An unknown renderer still hands a model's words on to the page.
  if (lens.danger === "html" && !lens.seek)
    for (const { value } of call.args) step.follow(value, [], Passed.unknownCall);
}

/** An instance of one of this file's classes may hold anything that it was made from. */
function followConstruction(step: Step, { args }: Call): void {
  const [key, ...rest] = step.path;
  for (const { name, value, spread } of args) {
    if (spread) step.follow(value, step.path);
    else if (name !== undefined && name === key) step.follow(value, rest);
  }
}

export function stepCall(step: Step, node: Node, call: Call): void {
  const { program, path } = step;
  if (isCleaned(step, call)) return;
  // Like `innerHTML`, jQuery's getter gives markup that the browser has escaped.
  if (
    step.lens.danger === "html" &&
    call.args.length === 0 &&
    program.method(call)?.name === "html"
  )
    return;
  const fn = program.functionAt(call.callee);
  if (fn) {
    step.enter(fn, call, path);
    return;
  }
  const name = program.nameOf(call.callee);
  if (step.lens.survives?.test(name)) for (const { value } of call.args) step.follow(value, []);
  if (name.startsWith("#")) followConstruction(step, call);
  if (stepValidation(step, call)) return;
  if (isModelCall(program, call)) step.found("model", node, "model reply");
  else if (
    program.knowledge.passes.has(name) ||
    (call.form === "tag" && lastKey(name) === "html")
  ) {
    if (!stepBuiltIn(step, call, name)) followArguments(step, call, name);
  } else if (
    !stepBuiltIn(step, call, name) &&
    !stepKnownMethod(step, call, (mapper, list) => followMapper(step, mapper, list))
  ) {
    const isSettled = !program.method(call) && settleByName(step, node, `${name}()`, path);
    if (!isSettled) stepUnknown(step, node, call);
  }
}
