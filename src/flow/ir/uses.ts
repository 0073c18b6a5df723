import { cached } from "../../model/maps.ts";
import type { Node } from "../../syntax/node.ts";
import type { Binding } from "./bindings.ts";
import { type Call, ITEM, type Path, type Write } from "./dialect.ts";
import type { Program } from "./program.ts";

/** One thing that is done with a function. */
export type Use =
  | { as: "callee"; site: Node; call: Call }
  | { as: "argument"; site: Node; call: Call; index: number }
  /** Assigned to a property, as in `socket.onmessage = handler`. */
  | { as: "handler"; target: Node }
  /** Reachable by code that this file does not show. */
  | { as: "escaped" };

/** The call that takes this expression as an argument, directly or as a keyword's value. */
export function callTaking(
  program: Program,
  node: Node,
): { site: Node; call: Call; index: number } | undefined {
  const { user, used } = program.userOf(node);
  for (const site of [user, user?.parent, user?.parent?.parent]) {
    const call = site && program.dialect.unwrap(site) === site ? program.call(site) : undefined;
    const index = call?.args.findIndex((arg) => arg.value === used) ?? -1;
    if (site && call && index >= 0) return { site, call, index };
  }
  return undefined;
}

function useOfReference(program: Program, reference: Node): Use[] {
  const { user, used } = program.userOf(reference);
  const call = program.call(user);
  if (user && call?.callee === used) return [{ as: "callee", site: user, call }];
  const host = callTaking(program, reference);
  if (host) return [{ as: "argument", ...host }];
  // A hook's list of dependencies names a function without calling it.
  const listHost = user && program.expr(user).is === "list" ? callTaking(program, user) : undefined;
  if (listHost && /\buse[A-Z]\w*$/.test(listHost.call.callee.text)) return [];
  const assignment = user && program.dialect.assignment(user);
  return assignment?.value === used
    ? [{ as: "handler", target: assignment.target }]
    : [{ as: "escaped" }];
}

export function usesOfBinding(program: Program, binding: Binding): Use[] {
  const uses = binding.reads.flatMap((read) => useOfReference(program, read));
  return binding.exported || uses.length === 0 ? [...uses, { as: "escaped" }] : uses;
}

/** The variable or field that holds a function, if one does. */
export function holderOf(program: Program, fn: Node): Binding | undefined {
  const { dialect } = program;
  const name = dialect.functionName(fn);
  const declared =
    name && dialect.kinds.name.has(name.kind) ? program.bindings.of(name) : undefined;
  const owner = fn.closest(dialect.kinds.class);
  const field = name && owner ? program.bindings.field(owner, name.text) : undefined;
  return [declared, field].find((binding) =>
    binding?.writes.some(({ from }) => from.is === "value" && program.functionAt(from.node) === fn),
  );
}

const membersNamed = ({ bindings, dialect }: Program, name: string): Node[] =>
  bindings.words
    .nodesOf(name)
    .flatMap(({ parent, end }) =>
      parent?.end === end && dialect.kinds.member.has(parent.kind) ? [parent] : [],
    );

/** Uses of a method as `service.read(…)`, where this file shows what `service` is. */
function usesThroughOwner(program: Program, fn: Node, holder: Binding | undefined): Use[] {
  const isMethod = holder
    ? program.dialect.kinds.class.has(holder.scope.kind)
    : fn.kind === "method_definition" || fn.parent?.kind === "pair";
  const name = isMethod ? program.dialect.functionName(fn)?.text : undefined;
  if (!name || !program.root.text.includes(`.${name}`)) return [];
  const references = membersNamed(program, name);
  if (references.length > MOST_NAMESAKES) return [];
  return references
    .filter((reference) => !program.bindingOf(reference) && program.functionAt(reference) === fn)
    .flatMap((reference) => useOfReference(program, reference));
}

const MOST_NAMESAKES = 200;
const knownUses = (): Map<Node, Use[]> => new Map();

export function usesOfFunction(program: Program, fn: Node): Use[] {
  return cached(program.shared(knownUses), fn, () => {
    const holder = holderOf(program, fn);
    const isNamedCallback = holder?.scope === fn;
    const own =
      holder && !isNamedCallback ? usesOfBinding(program, holder) : useOfReference(program, fn);
    return [...own, ...usesThroughOwner(program, fn, holder)];
  });
}

/**
 * The calls that are handed a function, as an argument or among their options, as in `tool({
 * execute })`.
 */
export function hostsOf(program: Program, fn: Node): Call[] {
  return [fn, ...(holderOf(program, fn)?.reads ?? [])].flatMap((reference) => {
    const options = [reference.parent, reference.parent?.parent].find(
      (node) => node && program.expr(node).is === "record",
    );
    return callTaking(program, options ?? reference)?.call ?? [];
  });
}

const ADDS_ITEMS =
  /^(?:push|unshift|add|append|appendleft|insert|splice|fill|setdefault|set|write)$/;
const MERGES = /^(?:extend|update)$/;

function mutationsAt(program: Program, read: Node): Write[] {
  const path: string[] = [];
  let { user, used } = program.userOf(read);
  for (
    let expr = user && program.expr(user);
    user && expr?.is === "member" && expr.object === used;
    expr = user && program.expr(user)
  ) {
    path.push(expr.key);
    ({ user, used } = program.userOf(user));
  }
  if (!user) return [];
  const at = user;
  const write = (node: Node, into: Path): Write => ({
    at,
    from: { is: "value", node, path: [] },
    into,
    timing: "default",
  });

  const assignment = program.dialect.assignment(user);
  if (assignment?.target === used) return path.length > 0 ? [write(assignment.value, path)] : [];
  const call = program.call(user);
  const method = path.at(-1) ?? "";
  if (call?.callee === used && (ADDS_ITEMS.test(method) || MERGES.test(method))) {
    const values = /^(?:set|insert|setdefault)$/.test(method) ? call.args.slice(-1) : call.args;
    const keyOf = (name: string | undefined, spread: unknown): Path =>
      name ? [name] : spread || MERGES.test(method) ? [] : [ITEM];
    return values.map(({ value, name, spread }) =>
      write(value, [...path.slice(0, -1), ...keyOf(name, spread)]),
    );
  }
  const host = callTaking(program, used);
  const isMergedInto = host?.index === 0 && host.call.callee.text === "Object.assign";
  return isMergedInto ? host.call.args.slice(1).map(({ value }) => write(value, path)) : [];
}

const knownMutations = (): Map<Binding, Write[]> => new Map();

/** The writes to a variable's parts: assignments to its properties, and calls that add to it. */
export function mutationsOf(program: Program, binding: Binding): Write[] {
  return cached(program.shared(knownMutations), binding, () =>
    binding.reads.flatMap((read) => mutationsAt(program, read)),
  );
}
