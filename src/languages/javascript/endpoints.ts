import {
  argumentsOf,
  HTTP_METHOD,
  isServerAction,
  type Program,
  registersHandler,
} from "../../flow/index.ts";
import { anyKind, type Node } from "../../syntax/node.ts";
import type { Endpoint } from "../contract/idioms.ts";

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
        verb: method.name.toUpperCase(),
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
        kind: "action",
        code: [fn],
      };
    });
}

/** As `export const drop = withAuth(async () => {})`, where the function itself is not exported. */
function wrappedActions(program: Program): Endpoint[] {
  if (!/^["']use server["']/.test(program.root.children[0]?.text ?? "")) return [];
  return program.exports().flatMap((one): Endpoint[] =>
    "node" in one && program.call(one.node.parent?.field("value"))
      ? [
          {
            node: one.node,
            label: `the server action ${one.name}`,
            kind: "action",
            code: [one.node.parent as Node],
          },
        ]
      : [],
  );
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
          name: `${owner?.field("name")?.text}.${members[end]?.field("name")?.text}`,
          label: members[end]?.field("name")?.text ?? decorator.text,
          code: [...members.slice(start, end + 1), ...onClass],
        },
      ];
    });
}

export function endpointsOf(program: Program): Endpoint[] {
  return [
    ...registered(program),
    ...exported(program),
    ...serverActions(program),
    ...wrappedActions(program),
    ...controllerMethods(program),
  ];
}
