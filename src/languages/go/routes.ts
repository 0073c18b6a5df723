import { argumentsOf, callTaking, type Program } from "../../flow/index.ts";
import type { Node } from "../../syntax/node.ts";
import type { Endpoint } from "../contract/idioms.ts";

const REGISTERS = "\\.(?i:get|post|put|patch|delete|any|all|handle|handlefunc)$";
const DEEPEST_GROUP = 6;

/** The middleware that a router was given before a place, with that of the routers above it. */
function middlewareOf(program: Program, router: Node, before: Node, depth = 0): Node[] {
  if (depth > DEEPEST_GROUP) return [];
  const binding = program.bindingOf(router);
  const added = (binding?.reads ?? []).flatMap((read) => {
    const call = program.call(read.parent?.parent);
    return call && read.start < before.start && program.method(call)?.name === "Use"
      ? argumentsOf(call)
      : [];
  });
  // Chi hands a group's router to a function.
  const from = binding?.writes[0]?.from;
  const host = from?.is === "parameter" ? callTaking(program, from.fn)?.call : undefined;
  const maker = host ?? program.call(program.resolve(router));
  const outer = maker && program.method(maker)?.receiver;
  const given = host ? [] : argumentsOf(maker);
  return [
    ...added,
    ...(outer ? [...given, ...middlewareOf(program, outer, before, depth + 1)] : []),
  ];
}

export function routesOf(program: Program): Endpoint[] {
  return program.root
    .findAll({ kind: "call_expression", has: { field: "function", regex: REGISTERS } })
    .flatMap((node): Endpoint[] => {
      const call = program.call(node);
      const method = call && program.method(call);
      const [address, ...handlers] = argumentsOf(call);
      const path = program.literal(address);
      if (
        !method ||
        typeof path !== "string" ||
        !/^(?:[A-Z]+ )?\//.test(path) ||
        handlers.length === 0
      )
        return [];
      const label = method.name.startsWith("Handle")
        ? path
        : `${method.name.toUpperCase()} ${path}`;
      const name = `${label} ${handlers.at(-1)?.text.match(/\w+(?=[\s)]*$)/)?.[0]}`;
      return [
        { node, label, name, code: [...middlewareOf(program, method.receiver, node), ...handlers] },
      ];
    });
}
