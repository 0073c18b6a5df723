import type { Node } from "../../../syntax/node.ts";
import type { Argument, Call } from "../../ir/dialect.ts";
import { constantOf } from "./fold.ts";
import { type Heap, idOfPart } from "./heap.ts";
import { newId, type Timeline } from "./timeline.ts";
import { bare, type CallValue, type Given, type Method, positional, type Value } from "./value.ts";

interface Evaluating {
  timeline: Timeline;
  heap: Heap;
  evaluate(node: Node): Value;
  lastValueOf(node: Node): Value;
  given(args: Argument[]): Given[];
}

const joined = (timeline: Timeline, node: Node, items: Given[]): Value =>
  timeline.make(node, { is: "text", parts: items.map(({ value }) => value), numbers: [] });

/** Runs a method on a list whose items are all known. Undefined where that cannot be done. */
function onExactList(
  { timeline, heap }: Evaluating,
  call: CallValue,
  method: Method,
): Value | undefined {
  const { node, args } = call;
  const effect = timeline.program.knowledge.listMethods[method.name];
  const items = effect && heap.exactItems(method.receiver);
  if (!items || args.some(({ spread, name }) => spread || name)) return undefined;
  if (effect === "joins") return args.length === 0 ? joined(timeline, node, items) : undefined;
  // With two arguments, the first may be a place in the list.
  if (effect === "appends" && args.length > 1 && timeline.program.dialect.typing) return undefined;
  const fallback = effect === "takesLast" ? -1 : 0;
  const index = args[0] ? constantOf(args[0].value) : fallback;
  const become = (changed: Given[], result?: Value): Value => {
    heap.setItems(method.receiver, node, changed);
    return result ?? timeline.make(node, { is: "fixed" });
  };
  if (effect === "appends") return become([...items, ...args]);
  if (effect === "appendsAndGivesItself")
    return become([...items, ...args.slice(0, 1)], method.receiver);
  if (effect === "prepends") return become([...args, ...items]);
  if (effect === "empties") return become([]);
  if (typeof index !== "number") return undefined;
  if (effect === "inserts") return become(items.toSpliced(index, 0, ...args.slice(1)));
  return become(items.toSpliced(index, 1), items.at(index)?.value);
}

function folded({ timeline, heap }: Evaluating, call: CallValue): Value | undefined {
  const { knowledge } = timeline.program;
  const { node, method } = call;
  const callee = bare(call.callee);
  const [first] = positional(call);
  const text = first && constantOf(first);
  const name =
    callee.is === "global" || callee.is === "import"
      ? timeline.program.nameOf(call.call.callee)
      : "";
  if (typeof text === "string" && knowledge.imports.has(name))
    return timeline.make(node, { is: "import", module: text, path: [], name: "" });
  const sized = typeof text === "string" ? text : first && heap.exactItems(first);
  if (sized !== undefined && knowledge.tests.all(name).includes("length"))
    return timeline.make(node, { is: "literal", value: sized.length });
  const whole = method && constantOf(method.receiver);
  const picksCharacter =
    typeof whole === "string" &&
    typeof text === "number" &&
    knowledge.tests.all(`?.${method?.name}`).includes("character");
  if (picksCharacter) return timeline.make(node, { is: "literal", value: whole.charAt(text) });
  if (typeof whole !== "string" || typeof text !== "string") return undefined;
  const isContains = knowledge.tests.all(`?.${method?.name}`).includes("contains");
  return isContains
    ? timeline.make(node, { is: "literal", value: whole.includes(text) })
    : undefined;
}

/** Two reads of one entry, as in `query.get("name")`, give the same value. */
function idOfEntry(heap: Heap, method: Method | undefined, args: Given[]): string | undefined {
  if (method?.name !== "get") return undefined;
  const [key, ...others] = args.map(({ value }) => constantOf(value));
  const { id, place } = method.receiver;
  return key === undefined || others.includes(undefined)
    ? undefined
    : idOfPart(id, heap.versionAt(place), String(key));
}

/** Notes the objects that a call may change. What the language itself provides mostly does not. */
function handOver({ timeline, heap }: Evaluating, call: CallValue): void {
  const { knowledge } = timeline.program;
  const { method, args } = call;
  const owner = bare(method?.receiver ?? call.callee);
  const isBuiltIn = owner.is === "global";
  const name =
    owner.is === "global" ? timeline.program.nameOf(call.call.callee) : `?.${method?.name}`;
  const flows = knowledge.flowsOf(name);
  const changes = (given: number | "this"): boolean =>
    flows ? flows.some(({ to }) => to.root === given && to.call === undefined) : !isBuiltIn;
  if (owner.is === "self" && !method) heap.handTo(call, "this", owner);
  if (method && knowledge.reorders.has(name)) heap.shuffle(method.receiver);
  if (method && owner.is !== "import" && changes("this"))
    heap.handTo(call, "this", method.receiver);
  for (const [at, { value, spread }] of args.entries())
    if (!spread && call.call.form !== "element" && changes(at)) heap.handTo(call, at, value);
}

/** For a function that was made of another and its first arguments: these. */
function boundBy(maker: Value): Pick<CallValue, "callee" | "args"> | undefined {
  if (maker.is !== "call") return undefined;
  const { program } = maker.at.region;
  const name = maker.method?.name === "bind" ? "?.bind" : program.nameOf(maker.call.callee);
  const meanings = program.knowledge.tests.all(name);
  const [first, ...args] = maker.args;
  if (meanings.includes("binds") && maker.method) return { callee: maker.method.receiver, args };
  return first && meanings.includes("bindsFirst") ? { callee: first.value, args } : undefined;
}

export function evaluateCall(evaluating: Evaluating, node: Node, call: Call): Value {
  const { timeline } = evaluating;
  const callee = evaluating.evaluate(call.callee);
  const written = timeline.program.method(call);
  const method = written && {
    name: callee.is === "member" ? callee.key : written.name,
    receiver: evaluating.lastValueOf(written.receiver),
  };
  const args = evaluating.given(call.args);
  const bound = boundBy(bare(callee));
  if (bound) return made(evaluating, node, { call, ...bound, args: [...bound.args, ...args] });
  return made(evaluating, node, { call, callee, args, method });
}

function made(
  evaluating: Evaluating,
  node: Node,
  parts: Pick<CallValue, "call" | "callee" | "args" | "method">,
): Value {
  const { timeline, heap } = evaluating;
  const { method, args } = parts;
  const place = String(newId());
  const id = idOfEntry(heap, method, args) ?? place;
  const value = timeline.make(node, { is: "call", ...parts }, id, place);
  const known = folded(evaluating, value) ?? (method && onExactList(evaluating, value, method));
  if (known) return known;
  handOver(evaluating, value);
  return heap.fresh(value);
}
