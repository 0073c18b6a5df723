import type { Program } from "../../flow/index.ts";
import type { Node } from "../../syntax/node.ts";
import type { Endpoint } from "../contract/idioms.ts";

const MAPPING = "^@((Get|Post|Put|Patch|Delete|Request)Mapping|GET|POST|PUT|PATCH|DELETE)\\b";

const annotationsOf = (node: Node | undefined): Node[] => node?.child("modifiers")?.children ?? [];

/** The methods that Spring MVC or JAX-RS serves. */
export function routesOf(program: Program): Endpoint[] {
  return program.root
    .findAll({ kind: "method_declaration", has: { kind: "modifiers", has: { regex: MAPPING } } })
    .map((method) => {
      const owner = method.closest(program.dialect.kinds.class);
      const node = method.field("name") as Node;
      const label = `${owner?.field("name")?.text}.${node.text}`;
      return { node, label, code: [...annotationsOf(owner), ...annotationsOf(method), method] };
    });
}
