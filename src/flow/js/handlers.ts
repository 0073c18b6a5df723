import type { Node } from "../../syntax/node.ts";
import type { Parameter } from "../ir/dialect.ts";
import { isModelCall } from "../ir/model-calls.ts";
import type { Program } from "../ir/program.ts";
import { holderOf, type Use, usesOfFunction } from "../ir/uses.ts";
import { roleInListener } from "./listeners.ts";
import { roleInProcedure } from "./procedures.ts";

const SERVER_IMPORT =
  /["'](?:node:)?(?:express|fastify|hono|koa|@koa\/router|koa-router|@hapi\/hapi|restify|polka|h3|elysia|https?|http2|next(?:\/server)?|@nestjs\/common|@vercel\/node|firebase-functions)(?:\/[\w/-]+)?["']/;
const ROUTES = /^(?:get|post|put|patch|delete|del|all|options|head|use|route)$/;
const SERVES =
  /(?:^|\.)(?:createServer|createSecureServer|serve|onRequest|addHook|defineEventHandler|eventHandler|createMiddleware)$/;
export const HTTP_METHOD = /^(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|ALL)$/;
const REQUEST_TYPE =
  /^:\s*(?:\w+\.)?(?:Next(?:Api)?|Fastify|Express|Vercel|Auth\w*)?Request\b|IncomingMessage/;
const ROUTE_FILE =
  /(?:^|\/)(?:app\/(?:.*\/)?(?:page|layout|route)\.\w+|\+(?:page|layout|server)[\w.]*|pages\/.*|routes\/.*)$/;
const USE_SERVER = /^\s*(?:\/\/[^\n]*\n\s*|\/\*(?:[^*]|\*(?!\/))*\*\/\s*)*["']use server["']/;

export function importsServer(program: Program): boolean {
  return program.mentions(SERVER_IMPORT);
}

/**
 * Whether a call registers a route or starts a server: `app.get("/path", handler)`,
 * `createServer(handler)`.
 */
export function registersHandler(program: Program, use: Use): boolean {
  if (use.as !== "argument") return false;
  const method = program.method(use.call);
  if (SERVES.test(method?.name ?? use.call.callee.text)) return true;
  if (!method || !ROUTES.test(method.name)) return false;
  const name = program.nameOf(use.call.callee);
  if (/^(?:express|hono|fastify|koa|@koa|elysia|polka|restify)\b/.test(name)) return true;
  const isRouter = /(?:app|router|routes?|server|api|fastify)$/i.test(method.receiver.text);
  return (
    isRouter &&
    !/^(?:axios|ky|got)\b/.test(name) &&
    /^[/*]/.test(program.knownText(use.call.args[0]?.value ?? use.site))
  );
}

export function isServerAction(program: Program, fn: Node): boolean {
  const exported =
    [fn.parent, fn.parent?.parent?.parent].some((node) => node?.kind === "export_statement") ||
    !!holderOf(program, fn)?.reads.some(({ parent }) => parent?.kind === "export_specifier");
  return (
    (exported && program.mentions(USE_SERVER)) ||
    /^\{\s*["']use server["']/.test(fn.field("body")?.text.slice(0, 80) ?? "")
  );
}

function listensForMessages(program: Program, use: Use): boolean {
  const listener =
    use.as === "handler"
      ? program.expr(use.target)
      : use.as === "argument"
        ? program.expr(use.call.callee)
        : undefined;
  const channel =
    listener?.is === "member" ? program.call(program.resolve(listener.object)) : undefined;
  // What a chat route streams is a model's output, which the trace finds at the channel itself.
  if (channel && isModelCall(program, channel)) return false;
  if (use.as === "handler") return /\bonmessage$/.test(use.target.text);
  return (
    use.as === "argument" &&
    /addEventListener$/.test(use.call.callee.text) &&
    program.literal(use.call.args[0]?.value) === "message"
  );
}

/** NestJS's decorators; the first that matches decides. */
const DECORATED: [RegExp, string][] = [
  [/Parse(?:Int|Float|Bool|UUID|Enum|Date)Pipe|@Args\(.*=>\s*(?!String\b|ID\b)\w/s, "$number"],
  [/@(?:Query|Body|RawBody|Param|HostParam|Headers|Cookies|MessageBody)\(/, "$input"],
  [/@UploadedFile\(/, "$request.file"],
  [/@UploadedFiles\(/, "$request.files"],
  [/@ConnectedSocket\(/, "$peer"],
  [/@Req(?:uest)?\(/, "$request"],
  [/@Res(?:ponse)?\(/, "$response"],
];

function roleByDecorator(parameter: Node): string | undefined {
  const decorators = parameter.children
    .filter((child) => child.kind === "decorator")
    .map((child) => child.text)
    .join(" ");
  const role = DECORATED.find(([pattern]) => pattern.test(decorators))?.[1];
  // GraphQL enforces an argument's type, and one that is not plainly text may be an enum.
  const isText = /^:\s*string\b/.test(parameter.field("type")?.text ?? "");
  return role ?? (isText && decorators.includes("@Args(") ? "$input" : undefined);
}

const TYPED: [RegExp, string][] = [
  [/^:\s*ActivatedRoute(?:Snapshot)?\b/, "$route"],
  [/^:\s*(?:\w+\.)?(?:APIGatewayProxyEvent|APIGatewayEvent|LambdaFunctionURLEvent)/, "$context"],
  [/^:\s*(?:\w+\.)?ResponseToolkit\b/, "$response"],
];

/** The response of a client has none of these methods, or none that takes an argument. */
const answersThrough = (fn: Node, name: string): boolean =>
  new RegExp(`\\b${name}\\s*\\.(?:send|status|writeHead|setHeader|redirect)\\((?!\\))`).test(
    fn.text,
  );

export function findRole(program: Program, parameter: Parameter): string | undefined {
  const { fn, node, index, name = "", path } = parameter;
  const decorated = roleByDecorator(node);
  if (decorated) return decorated;
  const names = (fn.field("parameters")?.children ?? [node]).map(
    (other) => (other.field("pattern") ?? other).text,
  );
  const type = node.field("type")?.text ?? "";
  const fnName = program.dialect.functionName(fn)?.text ?? "";
  const isRequest = (text: string | undefined): boolean => /^_?(?:req|request)$/.test(text ?? "");
  const isResponse = (text: string | undefined): boolean =>
    /^_?(?:res|resp|response|reply)$/.test(text ?? "");

  const typed = TYPED.find(([pattern]) => pattern.test(type))?.[1];
  if (typed) return typed;
  const isHapi = isRequest(names[0]) && names[1] === "h";
  if (isHapi && index < 2) return index === 0 ? "$hapi" : "$response";
  if (isResponse(name) && index > 0 && (isRequest(names[index - 1]) || names[index - 1] === "_"))
    return "$response";
  if (isResponse(name) && index === 0 && names.length > 1 && answersThrough(fn, name))
    return "$response";
  if (/^:\s*(?:\w+\.)?(?:NextApiResponse|FastifyReply|ServerResponse|VercelResponse)\b/.test(type))
    return "$response";
  if (/^:\s*(?:\w+\.)?Response\b/.test(type) && program.mentions(/["']express["']/))
    return "$response";
  if (isRequest(name) && (name === "req" || isResponse(names[index + 1]) || importsServer(program)))
    return "$request";
  if (
    REQUEST_TYPE.test(type) &&
    (importsServer(program) || /^(?:handle\w*|fetch|middleware)$/.test(fnName))
  )
    return "$request";
  if (
    /^:\s*(?:Context|H3Event|RequestEvent|APIContext)\b/.test(type) &&
    program.mentions(/["'](?:hono|koa|h3|astro|@sveltejs\/kit)["']/)
  )
    return "$context";
  if (/^:\s*MessageEvent\b/.test(type)) return "$message";
  if (program.mentions(/use server/) && isServerAction(program, fn))
    return /^_?prev/.test(name) ? undefined : "$input";

  const given = roleInListener(program, parameter) ?? roleInProcedure(program, parameter);
  if (given) return given;
  const uses = usesOfFunction(program, fn);
  if (index === 0 && uses.some((use) => listensForMessages(program, use))) return "$message";
  const isRouted = uses.some((use) => registersHandler(program, use));
  const isEntry =
    HTTP_METHOD.test(fnName) ||
    /^(?:middleware|proxy|handler|fetch|loader|action|load|getServerSideProps|onRequest\w*)$/.test(
      fnName,
    );
  const isPage =
    ROUTE_FILE.test(program.path) && /^(?:params|searchParams|request|url)$/.test(path[0] ?? "");
  if (name === "" || /^(?:c|ctx|context|event|props)$/.test(name)) {
    const isPageProps = name === "props" && /(?:^|\/)app\/(?:.*\/)?page\.\w+$/.test(program.path);
    const isKoa = name === "ctx" && index === 0 && (names[1] === "next" || importsServer(program));
    return isRouted || isEntry || isPage || isPageProps || isKoa ? "$context" : undefined;
  }
  if (index === 0 && (isRouted || HTTP_METHOD.test(fnName) || (isEntry && isRequest(name))))
    return "$request";
  return index === 1 && isRouted && !/^(?:next|done|info)$/.test(name) ? "$response" : undefined;
}
