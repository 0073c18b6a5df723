import { globMatcher } from "../../../config/globs.ts";
import { argumentsOf, lastKey, type Program } from "../../../flow/index.ts";
import type { Endpoint } from "../../../languages/contract/idioms.ts";
import { idiomsOf } from "../../../languages/idioms.ts";
import { anyKind, type Node } from "../../../syntax/node.ts";
import type { Detector, Hit } from "../rule.ts";

const ADDS_MIDDLEWARE =
  /^(?:use|all|addHook|register|before_request|add_middleware|middleware|include_router|route)$/;

/**
 * Whether code names a guard, itself or through the functions and variables of this file that it
 * names.
 */
export function reachesGuard(program: Program, code: Node[], guards: string[]): boolean {
  const { kinds } = program.dialect;
  const reached = new Set(code);
  for (const node of reached) {
    for (const name of node.findAll(anyKind([...kinds.name, ...kinds.member]))) {
      const spellings = [name.text, program.nameOf(name).replace("#", "")];
      if (
        guards.some((guard) =>
          spellings.some((spelling) => spelling === guard || spelling.endsWith(`.${guard}`)),
        )
      )
        return true;
      for (const { from } of program.bindingOf(name)?.writes ?? [])
        if (from.is === "value") reached.add(from.node);
    }
  }
  return false;
}

/**
 * The middleware that this file puts in front of an endpoint: on its router, or where that router
 * is mounted.
 */
function middlewareOf(program: Program, { owner, node, path = "" }: Endpoint): Node[] {
  const reads =
    (owner && program.bindingOf(owner)?.reads) ??
    (owner ? program.bindings.occurrencesOf(owner.text) : []);
  return reads.flatMap((read): Node[] => {
    const site = read.parent?.parent;
    const decorated = [site, site?.parent].find((one) => one?.kind === "decorator")?.parent;
    if (decorated)
      return /^(?:before_request|middleware)$/.test(lastKey(read.parent?.text ?? ""))
        ? [decorated]
        : [];
    const call = program.call(site);
    const method = call && program.method(call);
    if (!site || !call || !method || !ADDS_MIDDLEWARE.test(method.name)) return [];
    const given = call.args.map(({ value }) => value);
    if (method.receiver !== read)
      return [
        ...given.filter((value) => value !== read),
        ...middlewareOf(program, {
          node: site,
          owner: method.receiver,
          label: "",
          code: [],
          path: program.knownText(given[0] as Node),
        }),
      ];
    const prefix = program.literal(argumentsOf(call)[0]);
    const covers =
      typeof prefix !== "string" ||
      !prefix.startsWith("/") ||
      path.startsWith(prefix.replace(/\/?\*.*$/, ""));
    const runsFirst =
      site.end <= node.start ||
      method.name === "addHook" ||
      idiomsOf(program).security.middlewareCoversEarlierRoutes;
    return covers && runsFirst && method.name !== "route" && method.name !== "include_router"
      ? given
      : [];
  });
}

export function codeBefore(program: Program, endpoint: Endpoint): Node[] {
  return [
    ...endpoint.code,
    ...(endpoint.owner ? [endpoint.owner] : []),
    ...middlewareOf(program, endpoint),
  ];
}

export const unguardedEndpoints: Detector = {
  rule: "missing-auth-guard",
  find(program, { auth }) {
    if (globMatcher(auth.public)(program.path)) return [];
    const isPublic = globMatcher(auth.public.filter((glob) => glob !== "/"));
    return idiomsOf(program)
      .security.endpointsOf(program)
      .filter(
        ({ path }) =>
          !path || !(path === "/" ? auth.public.includes(path) : isPublic(path.slice(1))),
      )
      .filter((endpoint) => !reachesGuard(program, codeBefore(program, endpoint), auth.guards))
      .map(
        ({ node, label }): Hit => ({
          node,
          message:
            `${label.replaceAll("\0", "…")} is covered by none of the guards ` +
            `${auth.guards.join(", ")}`,
          code: label,
        }),
      );
  },
};
