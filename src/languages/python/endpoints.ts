import {
  decoratorsOf,
  definitionOf,
  isDjangoView,
  type Program,
  routeOf,
} from "../../flow/index.ts";
import type { Node } from "../../syntax/node.ts";
import type { Endpoint } from "../contract/idioms.ts";

const VIEW_BASE = /(?:View|ViewSet|\bResource)\s*[,)[]/;
const SERVES_VIEWS =
  /^[ \t]*(?:from|import) (?:django|rest_framework|flask)|\bfrom [\w.]*(?:views|mixins|base) import/m;
const RUNS_FIRST = /^(?:dispatch|initial|setup|get_permissions|check_permissions)$/;

export const VIEWS_FILE = /(?:^|\/)views?(?:\.py$|\/)/;
const OTHER_BASE =
  /Form|Serializer|Filter|Model\b|Table|Exception|Error|Enum|Pagination|Schema|Dict|Tuple|Admin\b|object/;

/** In a file of views, a base of the project's own may have any name. */
function isViewClass(program: Program, node: Node | undefined): boolean {
  const bases = node?.field("superclasses")?.text ?? "";
  if (VIEWS_FILE.test(program.path) && bases && !OTHER_BASE.test(bases)) return true;
  return VIEW_BASE.test(bases) && program.mentions(SERVES_VIEWS);
}

/** What a class puts in front of each of its methods. */
function sharedBy(owner: Node): Node[] {
  const members = (owner.field("body")?.children ?? []).filter(
    (member) =>
      member.kind === "expression_statement" ||
      RUNS_FIRST.test((member.field("definition") ?? member).field("name")?.text ?? ""),
  );
  return [...(owner.field("superclasses")?.children ?? []), ...decoratorsOf(owner), ...members];
}

function functions(program: Program): Endpoint[] {
  return program.root.findAll({ kind: "function_definition" }).flatMap((fn): Endpoint[] => {
    const route = routeOf(program, fn);
    const node = fn.field("name") as Node;
    const owner = fn.closest(program.dialect.kinds.class);
    const isVerb = /^(?:get|post|put|patch|delete)$/.test(node.text) && isViewClass(program, owner);
    if (!route && !isVerb && !isDjangoView(program, fn)) return [];
    // A decorator above the route's own wraps a function that is already registered.
    const decorators = decoratorsOf(fn).filter(
      ({ start }) => start >= (route?.decorator.start ?? definitionOf(fn).start),
    );
    const name = owner ? `${owner.field("name")?.text}.${node.text}` : node.text;
    const listed = route && /methods\s*=\s*[[(]\s*["'](\w+)/.exec(route.decorator.text)?.[1];
    return [
      {
        node,
        label: route?.path || name,
        name,
        kind: route ? undefined : "view",
        verb: route && (listed ?? route.method.replace(/.*route/, "get")).toUpperCase(),
        path: route?.path,
        code: [fn, ...decorators, ...(owner ? sharedBy(owner) : [])],
        owner: route?.owner,
      },
    ];
  });
}

/** A generic view answers with methods that it inherits. A base for other views answers nothing. */
function genericViews(program: Program, found: Endpoint[]): Endpoint[] {
  const { kinds } = program.dialect;
  const taken = new Set(found.map(({ node }) => node.closest(kinds.class)));
  return program.root.findAll({ kind: "class_definition" }).flatMap((owner): Endpoint[] => {
    const node = owner.field("name") as Node;
    const isBase =
      /Base|Mixin|Abstract/.test(node.text) ||
      !/\b(?:model|queryset|get_queryset|template_name|\w+_class)\b/.test(owner.text) ||
      program.bindings
        .topLevel(node.text)
        ?.reads.some((read) => read.parent?.parent?.kind === "class_definition");
    return taken.has(owner) || !isViewClass(program, owner) || isBase
      ? []
      : [{ node, label: node.text, kind: "view", code: [definitionOf(owner)] }];
  });
}

export function endpointsOf(program: Program): Endpoint[] {
  const found = functions(program);
  return [...found, ...genericViews(program, found)];
}
