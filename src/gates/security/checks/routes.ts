import { HTTP_METHOD, isServerAction, registersHandler } from "../../../flow/js/handlers.ts";
import type { Program } from "../../../flow/program.ts";
import { isDjangoView, routeOf } from "../../../flow/py/handlers.ts";
import { decoratorsOf, definitionOf } from "../../../flow/py/occurrences.ts";
import { anyKind, type Node } from "../../../syntax/node.ts";
import { argumentsOf } from "./values.ts";

/** Code that a request can reach. */
export interface Endpoint {
  /** Where a finding points. */
  node: Node;
  label: string;
  /** The URL's path, where the code gives it. */
  path?: string;
  /** The code that runs for this endpoint alone. */
  code: Node[];
  /** The app or router on which it is registered. */
  owner?: Node;
}

const VERB = /^(?:get|post|put|patch|delete|del|all|route)$/;

function registered(program: Program): Endpoint[] {
  const calls = program.root.findAll({
    kind: "call_expression",
    has: { field: "function", regex: "\\.(get|post|put|patch|delete|del|all|route)$" },
  });
  return calls.flatMap((site): Endpoint[] => {
    const call = program.call(site);
    const method = call && program.method(call);
    if (!call || !method) return [];
    // In `router.route("/path").all(guard).get(handler)`, the path and the guard are further up the
    // chain.
    const chain = [call];
    for (
      let up = program.call(method.receiver);
      up && program.method(up);
      up = program.call(program.method(up)?.receiver)
    )
      chain.push(up);
    const named = chain.find((link) =>
      link === call
        ? argumentsOf(link).length > 1 && program.literal(argumentsOf(link)[0])
        : program.method(link)?.name === "route",
    );
    const config = method.name === "route" ? program.option(call, "url") : undefined;
    const given = config ?? (method.name === "route" ? undefined : argumentsOf(named)[0]);
    const top = chain.at(-1) ?? call;
    if (
      !given ||
      !VERB.test(method.name) ||
      !(config || registersHandler(program, { as: "argument", site, call: top, index: 1 }))
    )
      return [];
    if (method.name === "all" && named !== call) return [];
    const shared = chain.filter(
      (link) => link === call || /^(?:all|use)$/.test(program.method(link)?.name ?? ""),
    );
    const path = program.knownText(given);
    return [
      {
        node: call.callee.field("property") ?? site,
        label: `${method.name.toUpperCase()} ${path}`,
        path,
        code: shared.flatMap(argumentsOf),
        owner: program.method(top)?.receiver,
      },
    ];
  });
}

const ROUTE_FILE = /(?:^|\/)(?:route|\+server)\.\w+$|(?:^|\/)(?:pages|routes|api)\//;
const DEFAULT_HANDLER_FILE = /(?:^|\/)(?:pages\/api|server\/(?:api|routes))\//;

function exported(program: Program): Endpoint[] {
  return program.root.children
    .filter(({ kind }) => kind === "export_statement")
    .flatMap((statement): Endpoint[] => {
      if (/^export default\b/.test(statement.text)) {
        return DEFAULT_HANDLER_FILE.test(program.path)
          ? [{ node: statement.tokens[0] as Node, label: "the default handler", code: [statement] }]
          : [];
      }
      const declaration = statement.field("declaration");
      const items = declaration?.field("name")
        ? [declaration]
        : ((declaration ?? statement.child("export_clause"))?.children ?? []);
      return items.flatMap((item): Endpoint[] => {
        const node = item.field("alias") ?? item.field("name");
        const name = node?.text ?? "";
        const isHandler =
          (HTTP_METHOD.test(name) && name !== "OPTIONS") ||
          (/^(?:actions?|loader)$/.test(name) && /(?:^|\/)routes\//.test(program.path));
        return node && isHandler && ROUTE_FILE.test(program.path) && !statement.field("source")
          ? [{ node, label: name, code: [item] }]
          : [];
      });
    });
}

function serverActions(program: Program): Endpoint[] {
  if (!program.mentions(/use server/)) return [];
  return program.root
    .findAll(anyKind(program.dialect.kinds.function))
    .filter((fn) => isServerAction(program, fn))
    .map((fn) => {
      const name = program.dialect.functionName(fn);
      return {
        node: name ?? fn,
        label: `the server action ${name?.text ?? ""}`.trim(),
        code: [fn],
      };
    });
}

/** NestJS: a method's decorators stand before it in the class's body. */
function controllerMethods(program: Program): Endpoint[] {
  return program.root
    .findAll({ kind: "decorator", regex: "^@(Get|Post|Put|Patch|Delete|All)\\(" })
    .flatMap((decorator): Endpoint[] => {
      const members = decorator.parent?.children ?? [];
      const at = members.indexOf(decorator);
      const start =
        members.findLastIndex(({ kind }, index) => index < at && kind !== "decorator") + 1;
      const end = members.findIndex(({ kind }, index) => index > at && kind !== "decorator");
      const owner = decorator.closest(program.dialect.kinds.class);
      const onClass = [owner, owner?.parent].flatMap(
        (holder) => holder?.children.filter(({ kind }) => kind === "decorator") ?? [],
      );
      return [
        {
          node: decorator,
          label: members[end]?.field("name")?.text ?? decorator.text,
          code: [...members.slice(start, end + 1), ...onClass],
        },
      ];
    });
}

function pythonEndpoints(program: Program): Endpoint[] {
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

export function endpointsOf(program: Program): Endpoint[] {
  if (program.dialect.family === "py") return pythonEndpoints(program);
  return [
    ...registered(program),
    ...exported(program),
    ...serverActions(program),
    ...controllerMethods(program),
  ];
}
