import type { Node } from "../syntax/node.ts";
import { type Call, ITEM, type Parameter, type Path } from "./dialect.ts";
import { isModelCall } from "./sources.ts";
import type { Frame, Step } from "./step.ts";
import { isClosedByHost } from "./step-schema.ts";
import { hostsOf, type Use, usesOfFunction } from "./uses.ts";

/** The argument that a trace wants of a function's callers. */
interface Wanted {
  index: number;
  name: string;
  path: Path;
  at: Node;
  keyword?: string | undefined;
  rest?: boolean | undefined;
  /** A state setter also takes a function that makes the value. */
  setter?: boolean;
}

function followArgument(step: Step, frame: Frame | undefined, call: Call, wanted: Wanted): void {
  const { program } = step;
  const { index, path } = wanted;
  const follow = (node: Node, at: Path): void => {
    const maker = wanted.setter ? program.functionAt(node) : undefined;
    for (const value of maker ? program.resultsOf(maker) : [node])
      step.followIn(frame, { node: value }, at);
  };
  if (call.form === "tag") {
    // A tag's first parameter holds the template's own text.
    if (index > 0 || wanted.rest) follow(call.args[0]?.value as Node, []);
    return;
  }
  const positional = call.args.filter((arg) => arg.name === undefined);
  for (const arg of call.args) {
    const position = positional.indexOf(arg);
    if (call.form === "element") {
      if (index === 0 && arg.spread) follow(arg.value, path);
      else if (index === 0 && (path.length === 0 || arg.name === path[0]))
        follow(arg.value, path.slice(1));
    } else if (arg.spread) {
      if (position <= index || wanted.rest)
        follow(arg.value, [ITEM, ...(wanted.rest ? path.slice(1) : path)]);
    } else if (wanted.rest) {
      if (position < 0 || position >= index) follow(arg.value, path.slice(1));
    } else if (arg.name === undefined ? position === index : arg.name === wanted.keyword)
      follow(arg.value, path);
  }
  if (call.form === "element" && path[0] === "children")
    step.found("dynamic", call.callee, "`children`");
}

const EACH_ITEM =
  /^(?:map|flatMap|forEach|filter|find|findLast|findIndex|some|every|sort|toSorted)$/;
/** These call a function later, with the arguments that follow it. */
const SCHEDULES =
  /(?:^|\.)(?:add_task|submit|to_thread|run_in_executor|run_in_threadpool|nextTick|setImmediate)$/;
const LISTENS = /^(?:on|once|addEventListener|addListener|subscribe|pipe|done)$/;

/** Follows what the function that receives a callback will pass to it. */
function followHost(step: Step, use: Extract<Use, { as: "argument" }>, wanted: Wanted): void {
  const { program } = step;
  const { index, path } = wanted;
  const follow = (node: Node, at: Path): void => step.followIn(step.frame, { node }, at);
  const { name = "", receiver } = program.method(use.call) ?? {};
  const host = program.nameOf(use.call.callee);
  const first = use.call.args[0]?.value;

  if (SCHEDULES.test(name || host))
    followArgument(
      step,
      step.frame,
      { ...use.call, args: use.call.args.slice(use.index + 1) },
      wanted,
    );
  else if (receiver && name === "then" && use.index === 0) follow(receiver, path);
  else if (receiver && EACH_ITEM.test(name)) {
    if (index === 0 || name.endsWith("ort") || name === "toSorted")
      follow(receiver, [ITEM, ...path]);
    else if (
      name === "forEach" &&
      /^(?:Map|URLSearchParams|FormData)\(\)$/.test(program.nameOf(receiver))
    )
      follow(receiver, []);
  } else if (receiver && name === "reduce") {
    if (index < 2) follow(index === 0 ? use.site : receiver, index === 0 ? path : [ITEM, ...path]);
  } else if (receiver && /^replace(?:All)?$/.test(name)) follow(receiver, []);
  else if (host === "Array.from" && first) {
    if (index === 0) follow(first, [ITEM, ...path]);
  } else if (/^(?:map|filter)$/.test(host) && use.call.args[1])
    follow(use.call.args[1].value, [ITEM, ...path]);
  else if (/^set[A-Z]/.test(use.call.callee.text) && program.bindingOf(use.call.callee)) {
    // The previous state, whose own sources are followed already.
  } else {
    if (receiver && LISTENS.test(name)) follow(receiver, [`${name}()`]);
    if (isModelCall(program, use.call)) step.found("model", use.site, "model reply");
    step.found("dynamic", wanted.at, `\`${wanted.name}\``);
  }
}

export function followUses(step: Step, uses: Use[], wanted: Wanted): void {
  for (const use of uses) {
    if (use.as === "callee") followArgument(step, undefined, use.call, wanted);
    else if (use.as === "argument") followHost(step, use, wanted);
    else {
      const target = use.as === "handler" ? step.program.expr(use.target) : undefined;
      if (target?.is === "member" && target.key.startsWith("on"))
        step.follow(target.object, ["on()"]);
      step.found("dynamic", wanted.at, `\`${wanted.name}\``);
    }
  }
}

export function followParameter(step: Step, parameter: Parameter, name: string): void {
  const { fn, index, rest, node: at } = parameter;
  const wanted: Wanted = {
    index,
    name,
    at,
    rest,
    keyword: parameter.name,
    path: [...parameter.path, ...step.path],
  };
  let frame = step.frame;
  while (frame && frame.fn !== fn) frame = frame.caller;
  if (frame) {
    followArgument(step, frame.caller, frame.call, wanted);
    return;
  }
  const tool = hostsOf(step.program, fn).find((host) => isModelCall(step.program, host));
  if (tool && index === 0 && !step.lens.seek && isClosedByHost(step.program, fn, wanted.path[0]))
    return;
  if (tool) step.found("model", at, "model output");
  followUses(step, usesOfFunction(step.program, fn), wanted);
}
