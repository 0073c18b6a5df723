import type { Node } from "../../syntax/node.ts";
import type { Parameter } from "../ir/dialect.ts";
import type { Program } from "../ir/program.ts";
import { usesOfFunction } from "../ir/uses.ts";
import { decoratorsOf } from "./occurrences.ts";
import { ANCHORED_PATTERN, typeName } from "./types.ts";

const SERVER_IMPORT =
  /^[ \t]*(?:from|import) (?:django|rest_framework|fastapi|starlette|aiohttp|sanic|litestar|ninja|falcon|werkzeug|pyramid)\b|\brequest\.(?:GET|POST|COOKIES|FILES|META)\b/m;
const ROUTE_METHOD = /^(?:route|api_route|get|post|put|patch|delete|head|options|websocket)$/;
const TOOL = /(?:^|\.)(?:tool|tool_plain|function_tool|beta_tool)(?:\(|$)/;
const VIEWS_FILE = /(?:^|\/)views?(?:\.py$|\/)/;
/** A dependency declares its inputs as a route does. */
const READS_REQUEST = /[=,]\s*(?:Query|Header|Cookie|Form|Body)\(/;
/** What FastAPI fills from the application, not from the request. */
const INJECTED =
  /\b(?:Depends|Security)\(|:\s*\w*(?:Dep|Dependency|Session|CurrentUser|Service|Client|Settings|Connection|D[bB]|BackgroundTasks)\b/;
/**
 * URL parts that Django's converters usually restrict, and arguments that urls.py usually fixes.
 */
const NOT_FREE_TEXT =
  /(?:^|_)(?:pk|id|uuid|slug|year|month|day|page|url|to|root|class|format)$|template|^(?:kw)?args$/;

export interface Route {
  decorator: Node;
  method: string;
  /** The app, router or blueprint. */
  owner: Node;
  path: string;
}

export function routeOf(program: Program, fn: Node): Route | undefined {
  for (const decorator of decoratorsOf(fn)) {
    const call = program.call(decorator);
    const method = call && program.method(call);
    if (!call || !method || !ROUTE_METHOD.test(method.name)) continue;
    const given = program.argument(call, 0, "path", "rule");
    const path = given ? program.knownText(given) : "";
    if (/^(?:$|[/\0])/.test(path) && !/mock/.test(program.nameOf(method.receiver)))
      return { decorator, method: method.name, owner: method.receiver, path };
  }
  return undefined;
}

export const HANDLER_METHOD = /^(?:get|post|put|patch|delete)$/;

export const takesRequest = (fn: Node): boolean =>
  /^\(\s*(?:self\s*,\s*)?request\b/.test(fn.field("parameters")?.text ?? "");

export function isDjangoView(program: Program, fn: Node): boolean {
  const name = fn.field("name")?.text ?? "_";
  if (!takesRequest(fn) || !program.mentions(SERVER_IMPORT)) return false;
  if (fn.field("parameters")?.children[0]?.text === "self")
    return /^(?:get|post|put|patch|delete|list|create|retrieve|update|destroy)$/.test(name);
  const isDeclared =
    VIEWS_FILE.test(program.path) ||
    decoratorsOf(fn).some(({ text }) => /^(?:api_view|require_|csrf_exempt)/.test(text));
  return (
    isDeclared &&
    !name.startsWith("_") &&
    !usesOfFunction(program, fn).some((use) => use.as === "callee")
  );
}

function roleInRoute(
  program: Program,
  { path }: Route,
  { node, name = "" }: Parameter,
): string | undefined {
  const converter = new RegExp(`<(?:(\\w+)[^:>]*:)?${name}>`).exec(path);
  if (converter) return /^(?:int|float|uuid|any)$/.test(converter[1] ?? "") ? "$number" : "$input";
  if (program.mentions(/^[ \t]*(?:from|import) (?:flask|quart|bottle)\b/m)) return undefined;
  const type = node.field("type");
  const alias = type && program.resolve(type);
  if (INJECTED.test(node.text) || (alias?.kind === "subscript" && INJECTED.test(alias.text)))
    return undefined;
  return ANCHORED_PATTERN.test(node.text) ? "$number" : "$parsed";
}

const HANDLER_CLASS = /\b(?:MethodView|Resource|RequestHandler)\b/;
const HANDLER_IMPORT = /^[ \t]*(?:from|import) (?:flask|quart|tornado)/m;
const SOCKET_CLASS = /\bWebSocket(?:Handler|Endpoint)\b|WebsocketConsumer\b/;
const SOCKET_EVENT = /^(?:socketio|sio)\.(?:on\(|event\b)/;

/** A parameter that a class-based view takes from the URL, or a socket's handler from its peer. */
function roleInMethod(program: Program, { fn, name = "" }: Parameter): string | undefined {
  if (/^(?:self|cls|sid|environ|websocket)$/.test(name)) return undefined;
  if (decoratorsOf(fn).some(({ text }) => SOCKET_EVENT.test(text))) return "$packet";
  const bases = fn.closest(program.dialect.kinds.class)?.field("superclasses")?.text ?? "";
  const method = fn.field("name")?.text ?? "";
  if (SOCKET_CLASS.test(bases) && /^(?:on_message|on_receive|receive|receive_json)$/.test(method))
    return "$packet";
  if (method === "form_valid" && name === "form") return "$form";
  const isHandler =
    HANDLER_CLASS.test(bases) && HANDLER_METHOD.test(method) && program.mentions(HANDLER_IMPORT);
  const isConverted = (): boolean =>
    ["int", "float", "uuid"].some((converter) => program.text.includes(`<${converter}:${name}>`));
  return isHandler && !NOT_FREE_TEXT.test(name) && !isConverted() ? "$parsed" : undefined;
}

export function findRole(program: Program, parameter: Parameter): string | undefined {
  const { fn, node, name = "" } = parameter;
  const annotation = node.field("type");
  const type = (annotation && typeName(annotation)?.text.replace(/.*\./, "")) ?? "";
  const route = routeOf(program, fn);
  const isServed =
    route !== undefined || program.mentions(SERVER_IMPORT) || VIEWS_FILE.test(program.path);
  if (
    isServed &&
    (/^(?:Http)?Request$|^WebSocket$/.test(type) || (/^req(?:uest)?$/.test(name) && !type))
  )
    return "$request";
  if (route) return type === "Response" ? "$response" : roleInRoute(program, route, parameter);
  if (READS_REQUEST.test(node.text) && program.mentions(/^from fastapi\b/m))
    return ANCHORED_PATTERN.test(node.text) ? "$number" : "$parsed";
  if (decoratorsOf(fn).some(({ text }) => TOOL.test(text)))
    return /^(?:ctx|context)$/.test(name) ? undefined : "$model";
  if (name === "event" && /handler$/.test(fn.field("name")?.text ?? "")) return "$lambda";
  return !NOT_FREE_TEXT.test(name) && !node.field("value") && isDjangoView(program, fn)
    ? "$parsed"
    : roleInMethod(program, parameter);
}

/** A blueprint's prefix may have variable parts too, which the function is then given. */
export function hasFixedPath(program: Program, fn: Node): boolean {
  const route = fn.kind === "function_definition" ? routeOf(program, fn) : undefined;
  return !!route && fn.field("parameters")?.children.length === 0;
}

export function supplierOf(program: Program, { node }: Parameter): Node | undefined {
  const type = node.field("type");
  const places = [node, ...(type ? [program.resolve(type)] : [])].filter(({ text }) =>
    text.includes("Depends("),
  );
  const [call] = places.flatMap((place) =>
    place.findAll({ kind: "call", regex: "^(fastapi\\.)?Depends\\(" }),
  );
  return program.call(call)?.args[0]?.value;
}

const PLAIN_TEXT = /^(?:(?:Optional|list)\[str\]|str(?:\s*\|\s*None)?)$/;

/** FastAPI fills a dependency's text parameters from the query or the path, as it does a route's. */
export function roleGivenBy(host: string, { node }: Parameter): string | undefined {
  const isText = PLAIN_TEXT.test(node.field("type")?.text ?? "");
  const isFilled = isText && !INJECTED.test(node.text) && !ANCHORED_PATTERN.test(node.text);
  return isFilled && /^fastapi\.(?:Depends|Security)$/.test(host) ? "$parsed" : undefined;
}
