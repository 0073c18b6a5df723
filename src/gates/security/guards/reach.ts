import type { Program } from "../../../flow/index.ts";
import { anyKind, type Node } from "../../../syntax/node.ts";
import type { Links, Place } from "./links.ts";

const REGISTERS_ROUTES =
  /\b(?:app|\w*[rR]outer|fastify|server)\.(?:get|post|put|patch|delete)\(\s*["'`]\//;
const names = new WeakMap<Node, Node[]>();

/** The names and dotted names in some code, without the pieces of a dotted one. */
export function namesIn({ program, node }: Place): Node[] {
  const { kinds } = program.dialect;
  const found =
    names.get(node) ??
    node
      .findAll(anyKind([...kinds.name, ...kinds.member]))
      .filter((name) => name === node || !kinds.member.has(name.parent?.kind ?? ""));
  names.set(node, found);
  return found;
}

const withDecorators = (program: Program, node: Node): Place => ({
  program,
  node: node.parent?.kind === "decorated_definition" ? node.parent : node,
});

/**
 * Some code and all that it names, the nearest first. A guard sits in a handler, its wrapper or
 * their helper, so no more than `mostImports` imports are followed in a row.
 */
export function* reachedFrom(links: Links, start: Place[], mostImports: number): Generator<Place> {
  const queue = start.map((place) => ({ place, imports: 0 }));
  const seen = new Set(start.map(({ node }) => node));
  for (const { place, imports } of queue) {
    yield place;
    const { program } = place;
    for (const node of namesIn(place)) {
      if (imports >= mostImports && !program.functionAt(node) && program.resolve(node) === node)
        continue;
      const found = links.definitionOf({ program, node });
      if (!found || seen.has(found.node)) continue;
      seen.add(found.node);
      const isInside =
        found.program === program &&
        found.node.start >= place.node.start &&
        found.node.end <= place.node.end;
      // The guards in a function that makes a router are those of its own routes.
      if (isInside || REGISTERS_ROUTES.test(found.node.text)) continue;
      queue.push({
        place: withDecorators(found.program, found.node),
        imports: imports + Number(found.program !== program),
      });
    }
  }
}
