import type { Node } from "../syntax/node.ts";
import { type Call, ITEM, KEYS } from "./dialect.ts";
import type { Program } from "./program.ts";
import { Passed, type Step } from "./step.ts";
import { followPieces } from "./url-shape.ts";

const methods = (names: string): ReadonlySet<string> => new Set(names.split(" "));

/** The result holds the receiver's own items. */
const KEEPS_ITEMS = methods(
  "filter sort toSorted reverse toReversed flat copy clone values finally pipeThrough valueOf dict model_dump",
);
/** The result is one of the receiver's items. */
const TAKES_ITEM = methods("find findLast at pop shift");
/** The result is made of the receiver's text alone. */
const KEEPS_TEXT = methods(
  "toString trim trimStart trimEnd toLowerCase toUpperCase toLocaleLowerCase toLocaleUpperCase normalize slice substring substr " +
    "split rsplit splitlines partition rpartition charAt repeat match strip lstrip rstrip lower upper title capitalize casefold " +
    "removeprefix removesuffix encode decode zfill resolve absolute expanduser as_posix geturl",
);
/** The result is made of the receiver's text and the arguments'. */
const BLENDS = methods(
  "concat join format format_map substitute safe_substitute padStart padEnd ljust rjust center joinpath with_name with_suffix",
);

/**
 * The key that stands for `.get("name")` in a path. It keeps the name, so that a check of one entry
 * vouches for no other.
 */
export function getterKey(program: Program, call: Call): string {
  return `get(${String(program.literal(call.args[0]?.value) ?? "").replace(/[.()]/g, "")})`;
}

/** For `Object.entries(x)` and `x.items()`: each item is a key and a value. */
export function followEntries(step: Step, collection: Node): true {
  const [, side, ...rest] = step.path;
  if (side !== "1") step.follow(collection, [KEYS]);
  if (side !== "0") step.follow(collection, [ITEM, ...rest]);
  return true;
}

/** Follows a method of strings, lists, maps or promises. False for any other call. */
export function stepKnownMethod(
  step: Step,
  call: Call,
  followMapper: (mapper: Node, list: Node) => void,
): boolean {
  const { program, path } = step;
  const method = program.method(call);
  if (!method) return false;
  const { name, receiver } = method;
  const args = call.args.map((arg) => arg.value);
  const [first, second] = args;
  const valuesOf = (node: Node | undefined): Node[] => {
    const fn = program.functionAt(node);
    return fn ? program.resultsOf(fn) : node ? [node] : [];
  };
  const followAll = (nodes: Node[], at: readonly string[], passed?: number): void => {
    for (const node of nodes) step.follow(node, at, passed);
  };

  const predicate = name === "filter" ? program.functionAt(first) : undefined;
  if (predicate && step.keepsSafeItems(predicate)) return true;
  if (KEEPS_ITEMS.has(name) || (name === "slice" && path[0] === ITEM)) step.follow(receiver, path);
  else if (TAKES_ITEM.has(name)) step.follow(receiver, [ITEM, ...path]);
  else if (name === "get") {
    step.follow(receiver, [getterKey(program, call), ...path]);
    if (program.dialect.family !== "js") followAll(args.slice(1, 2), path);
  } else if (name === "keys") step.follow(receiver, [KEYS]);
  else if (name === "items" || name === "entries") followEntries(step, receiver);
  else if (KEEPS_TEXT.has(name)) {
    step.follow(receiver, [name === "split" && path[0] === "0" ? "start()" : `${name}()`]);
    // With an object on the left, as in `decoder.decode(bytes)`, the text is the argument.
    if (/^(?:de|en)code$/.test(name) && program.dialect.family === "js")
      followAll(args.slice(0, 1), []);
  } else if (name === "toLocaleString") step.follow(receiver, [], Passed.closedType);
  else if (BLENDS.has(name)) followPieces(step, [receiver, ...(args.length > 0 ? args : [","])]);
  else if (name === "replace" || name === "replaceAll") {
    step.follow(receiver, ["replace()"]);
    followPieces(step, [program.knownText(receiver), ...valuesOf(second)]);
  } else if ((name === "map" || name === "flatMap") && first) followMapper(first, receiver);
  else if (name === "then" && first) {
    if (program.functionAt(first)) followAll(valuesOf(first), path);
    else followMapper(first, receiver);
  } else if (name === "catch")
    followAll([receiver, ...(program.functionAt(first) ? valuesOf(first) : [])], path);
  else if (name === "reduce" || name === "fill")
    followAll(
      [...valuesOf(first), ...(name === "reduce" ? [second ?? receiver] : [])],
      name === "fill" ? [] : path,
    );
  else return false;
  return true;
}
