import { posix } from "node:path";
import { type Call, type Term, wordOf } from "../../../languages/contract/outline.ts";
import { regex } from "../../../model/regex.ts";
import { joined, UNKNOWN, withColons } from "./address.ts";
import type { Code } from "./code/code.ts";
import { Mounts } from "./mounts.ts";
import type { Project, Route } from "./route.ts";

const PACKAGES = ["express", "fastify", "hono"];
const SIGN = regex`
  ["'](?:express|fastify|hono)["']|\.(?:get|all|route|use)\(\s*["'\`]\/
  |(?:app|[rR]outer|server|fastify)\.(?:get|route|use|register)\(
`;
const CHAINS = regex`
  ^(?:get|post|put|patch|delete|all|on|use|route|basePath|register|withTypeProvider|onError
  |notFound)$
`;
const MAKES_APP = /^(?:express|fastify|\w*Hono)$/i;
const NAMES_APP = /^(?:app|server|fastify|instance)$/;

/** The router behind an expression, with the path that `route()` and `basePath()` gave it. */
interface Receiver {
  router: Term;
  base: string;
  isOneRoute?: boolean;
}

function receiverOf(code: Code, term: Term, seen: Term[] = []): Receiver {
  const value = code.valueOf(term);
  const callee = value.is === "call" && !seen.includes(value) ? value.callee : undefined;
  if (value.is !== "call" || callee?.is !== "member" || !CHAINS.test(callee.name))
    return { router: value, base: "" };
  const inner = receiverOf(code, callee.of, [...seen, value]);
  const isOneRoute =
    callee.name === "route" && value.args.length === 1 && value.args[0]?.is !== "object";
  if (!isOneRoute && callee.name !== "basePath") return inner;
  return {
    router: inner.router,
    base: joined(inner.base, code.textOf(value.args[0]) ?? UNKNOWN),
    isOneRoute,
  };
}

function isRouter(code: Code, term: Term): boolean {
  if (term.is !== "call") return false;
  const name = term.callee.is === "module" ? term.callee.specifier : code.calleeOf(term);
  return name === "Router" || MAKES_APP.test(name);
}

/** The parameter through which a Fastify plugin gets its server. */
function serverOfPlugin(code: Code, plugin: Term | undefined): Term | undefined {
  const found = plugin && code.resolve(plugin);
  const fn = found?.is === "call" && found.args[0] ? code.resolve(found.args[0]) : found;
  return fn?.is === "function" ? fn.parameters[0] : undefined;
}

/** `setUp(app)` hands a router to a function, which may add routes to it. */
function noteHandOver(code: Code, call: Call, mounts: Mounts): void {
  for (const [at, arg] of call.args.entries()) {
    const { router, base } = /app|router|server|fastify|api/i.test(wordOf(arg))
      ? receiverOf(code, arg)
      : {};
    if (!router || !(isRouter(code, router) || router.is === "parameter")) continue;
    const fn = code.resolve(call.callee);
    const parameter = fn.is === "function" ? fn.parameters[at] : undefined;
    if (parameter)
      mounts.add(parameter, {
        parent: router,
        prefix: base ?? "",
        middleware: [],
        file: call.file,
      });
  }
}

/**
 * `use(one.path, one.router)` in a loop stands for each object of the file with those two fields.
 */
function unrolled(code: Code, call: Call): Call[] {
  const keys = call.args.map(wordOf);
  if (code.calleeOf(call) !== "use" || keys.length !== 2 || keys.includes("")) return [call];
  const rows = code.sourceOf(call.file).outline.terms.flatMap((row) => {
    const args = keys.flatMap((key) => (row.is === "object" && row.fields.get(key)) || []);
    return args.length === 2 && code.textOf(args[0]) !== undefined ? [{ ...call, args }] : [];
  });
  return rows.length > 0 ? rows : [call];
}

function noteMount(code: Code, call: Call, mounts: Mounts): void {
  const { callee, args, file } = call;
  if (callee.is !== "member" || !/^(?:use|route|register|param|addHook)$/.test(callee.name)) return;
  const { router: parent, base } = receiverOf(code, callee.of);
  if (callee.name === "register") {
    const server = serverOfPlugin(code, args[0]);
    const written = code.fieldOf(args[1], "prefix");
    const prefix = written ? (code.textOf(written) ?? UNKNOWN) : "";
    if (server) mounts.add(server, { parent, prefix, middleware: [], file });
    return;
  }
  const [first] = args;
  const [path] = args.length > 1 ? code.textsOf(first?.is === "sum" ? undefined : first) : [];
  const fallback = args.length > 1 && first?.is === "sum" ? UNKNOWN : "";
  const prefix = joined(base, code.textOf(first) ?? path ?? fallback);
  const middleware = args.filter((arg) => !isRouter(code, receiverOf(code, arg).router));
  const routers = args.filter((arg) => !middleware.includes(arg));
  for (const arg of routers)
    mounts.add(receiverOf(code, arg).router, { parent, prefix, middleware, file });
  if (routers.length === 0 && callee.name !== "route") mounts.addMiddleware(parent, middleware);
}

/** The paths and handlers that a call gives for GET. */
function declaredBy(
  code: Code,
  { callee, args }: Call,
  isOneRoute = false,
): { paths: string[]; uses: Term[] } {
  const [first, ...rest] = args;
  const pathsOf = (term: Term | undefined): string[] =>
    [code.textOf(term) ?? code.textsOf(term?.is === "sum" ? undefined : term)].flat();
  const hasGet = (methods: Term | undefined): boolean =>
    code.textsOf(methods).some((one) => /^get$/i.test(one));
  const method = wordOf(callee);
  if (method === "get" && isOneRoute) return { paths: [""], uses: args };
  if (method === "get" && rest.length > 0) return { paths: pathsOf(first), uses: rest };
  if (method === "on" && hasGet(first)) return { paths: pathsOf(rest[0]), uses: rest.slice(1) };
  if (method === "route" && first && hasGet(code.fieldOf(first, "method")))
    return {
      paths: pathsOf(code.fieldOf(first, "url") ?? code.fieldOf(first, "path")),
      uses: [first],
    };
  return { paths: [], uses: [] };
}

function prefixOfRoot({ code, dependsOn, inApp }: Project, root: Term): string | undefined {
  if (root.is === "call" && isRouter(code, root))
    return code.calleeOf(root) === "Router" ? UNKNOWN : "";
  if (root.is !== "parameter") return undefined;
  const folder = /(?:^|\/)routes(\/.*)?$/.exec(posix.dirname(inApp(root.file)));
  if (folder && dependsOn("@fastify/autoload")) return (folder[1] ?? "").replaceAll("/_", "/:");
  if (NAMES_APP.test(root.name)) return "";
  return root.name === "router" ? UNKNOWN : undefined;
}

/** The GET routes of Express, Fastify and Hono. */
export function nodeServerRoutes(project: Project): Route[] {
  const { code, dependsOn, holding } = project;
  if (!PACKAGES.some(dependsOn)) return [];
  const calls = code.callsIn(holding("js", SIGN));
  const mounts = new Mounts();
  for (const call of calls) {
    noteHandOver(code, call, mounts);
    for (const one of unrolled(code, call)) noteMount(code, one, mounts);
  }
  return calls.flatMap((call) => {
    const { callee, file } = call;
    if (callee.is !== "member" || !/^(?:get|on|route)$/.test(callee.name)) return [];
    const { router, base, isOneRoute } = receiverOf(code, callee.of);
    const { paths, uses } = declaredBy(code, call, isOneRoute);
    // In a chain, the call's own text holds all the routes before it.
    const declaration = callee.of.is === "call" ? call.args[0] : call;
    const places = mounts.placesOf(router, (root) => prefixOfRoot(project, root));
    return places.flatMap(({ prefixes, middleware, files }) =>
      paths
        .filter((path) => /^(?:$|[/*:])/.test(path))
        .map((path) => ({
          ...withColons(joined(...prefixes, base, path)),
          file,
          declaration,
          uses,
          wrappers: middleware,
          setUpBy: [file, ...files],
          isHandler: true,
        })),
    );
  });
}
