import {
  decoratorsOf,
  definitionOf,
  isDjangoView,
  type Program,
  routeOf,
} from "../../flow/index.ts";
import type { Node } from "../../syntax/node.ts";
import type { Endpoint } from "../contract/idioms.ts";

export function endpointsOf(program: Program): Endpoint[] {
  return program.root.findAll({ kind: "function_definition" }).flatMap((fn): Endpoint[] => {
    const route = routeOf(program, fn);
    if (!route && !isDjangoView(program, fn)) return [];
    const node = fn.field("name") as Node;
    const owner = fn.closest(program.dialect.kinds.class);
    const settings =
      owner?.field("body")?.children.filter(({ kind }) => kind === "expression_statement") ?? [];
    const inherited = owner
      ? [...(owner.field("superclasses")?.children ?? []), ...decoratorsOf(owner), ...settings]
      : [];
    // A decorator above the route's own wraps a function that is already registered.
    const decorators = decoratorsOf(fn).filter(
      ({ start }) => start >= (route?.decorator.start ?? definitionOf(fn).start),
    );
    return [
      {
        node,
        label: route?.path || node.text,
        path: route?.path,
        code: [fn, ...decorators, ...inherited],
        owner: route?.owner,
      },
    ];
  });
}
