import type { Program } from "../../../flow/index.ts";
import { anyKind, contains, type Node } from "../../../syntax/node.ts";
import type { Links, Place } from "./links.ts";
import { GUARD_LIKE } from "./words.ts";

const REGISTERS_ROUTES =
  /\b(?:app|\w*[rR]outer|fastify|server)\.(?:get|post|put|patch|delete)\(\s*["'`]\//;
const MAY_ASK_WHO = /user|request|context|viewer|member|access|admin|token|handler/i;
const names = new WeakMap<Node, Node[]>();

/** The names and dotted names in some code, without the pieces of a dotted one. */
export function namesIn({ program, node }: Place): Node[] {
  const { kinds } = program.dialect;
  const isPiece = ({ parent }: Node): boolean =>
    !!parent && kinds.member.has(parent.kind) && !parent.kind.startsWith("subscript");
  const found =
    names.get(node) ??
    node
      .findAll(anyKind([...kinds.name, ...kinds.member]))
      .filter((name) => name === node || !isPiece(name));
  names.set(node, found);
  return found;
}

/** Whether a name stands among a function's statements, and not where the function is wired up. */
export function isInBody({ program, node }: Place, name: Node): boolean {
  const fn = name.closest(program.dialect.kinds.function);
  const body = fn && contains(node, fn) ? fn.field("body") : undefined;
  return !!body && contains(body, name);
}

const DECLARERS = new Set(["type", "keyword_argument", "call"]);

/** Whether a class is named as the shape of a parameter or an answer, and so runs for no request. */
function namesData(name: Node): boolean {
  const declarer = name.closest(DECLARERS);
  return declarer?.kind === "type" || /^response_model\b/.test(declarer?.text ?? "");
}

const withDecorators = (program: Program, node: Node): Place => ({
  program,
  node: node.parent?.kind === "decorated_definition" ? node.parent : node,
});

/**
 * Some code and what it names, the nearest first. A guard sits in a handler, its wrapper or their
 * helper, so calls are followed through `mostImports` imports, and wiring through twice as many.
 * Unless `isThorough`, a call leads to another file only if its name gives a reason.
 */
export function* reachedFrom(
  links: Links,
  start: Place[],
  mostImports: number,
  isThorough: boolean,
): Generator<Place> {
  const queue = start.map((place) => ({ place, imports: 0 }));
  const seen = new Set(start.map(({ node }) => node));
  yield* start;
  for (const { place, imports } of queue) {
    const { program } = place;
    for (const node of namesIn(place)) {
      const inBody = isInBody(place, node);
      const isCalled = program.call(node.parent)?.callee === node;
      const isPassed = /^(?:arguments|argument_list|jsx_\w+)$/.test(node.parent?.kind ?? "");
      if (inBody && !isCalled && !isPassed) continue;
      const isPromising = GUARD_LIKE.test(node.text) || MAY_ASK_WHO.test(node.text);
      const isWorthReading = isThorough
        ? imports < 1 || isPromising
        : GUARD_LIKE.test(node.text) || (isCalled && isPromising && /^\w+$/.test(node.text));
      const mayLeave = imports < mostImports && (!inBody || isWorthReading);
      if (!mayLeave && program.resolve(node) === node) continue;
      const found = links.definitionOf({ program, node });
      if (!found || seen.has(found.node)) continue;
      // A handler that names a model runs few of its methods.
      if (inBody && !program.dialect.kinds.function.has(found.node.kind) && !isPromising) continue;
      if (program.dialect.kinds.class.has(found.node.kind) && (inBody || namesData(node))) continue;
      seen.add(found.node);
      const isInside = found.program === program && contains(place.node, found.node);
      // The guards in a function that makes a router are those of its own routes.
      if (isInside || REGISTERS_ROUTES.test(found.node.text)) continue;
      const next = withDecorators(found.program, found.node);
      const cost = inBody ? 1 : 0.5;
      queue.push({ place: next, imports: imports + (found.program === program ? 0 : cost) });
      yield next;
    }
  }
}
