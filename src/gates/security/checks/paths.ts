import { argumentsOf, HOLE, type Program } from "../../../flow/index.ts";
import { regex } from "../../../model/regex.ts";
import type { Node } from "../../../syntax/node.ts";
import type { Condition, Pick } from "../rule.ts";
import { isBrowserCode, isBuiltText, surroundingCode } from "./values.ts";

export const firstTwo: Pick = ({ call }) => argumentsOf(call).slice(0, 2);

export const hasNoRoot: Condition = ({ call }, program) =>
  // Fastify's plugin always serves from its own root.
  !!call && !program.option(call, "root") && !program.mentions(/fastify/);

/** `send_file` also takes content that is already in memory, or a file that is already open. */
export const givenPath: Condition = ({ call }, program) => {
  const [first] = argumentsOf(call);
  return !first || !/^(?:io\.\w+IO|open|tempfile\.\w+)\(\)/.test(program.nameOf(first));
};

/** Readers of images, tables and archives also take an upload itself, or its bytes. */
export const namedFile: Pick = ({ call }, program) => {
  const first = call && program.argument(call, 0, "file", "name", "path");
  return first && isBuiltPath(program, first) ? [first] : [];
};

/** A single-page app's server tests for a file, and then sends it by a call that confines it. */
export const guardsNoSafeSend: Condition = ({ node }, program) =>
  !/\bsend_from_directory\b|\bsendFile\s*\([^;]*\broot\b/.test(surroundingCode(program, node));

/** Hapi keeps a file inside `confine`, which is the working folder unless it is set. */
export const isUnconfined: Condition = ({ call }, program) => {
  const confine = call && program.option(call, "confine");
  return confine ? program.literal(confine) === false : !program.mentions(/\brelativeTo\b/);
};

const RUNS_ON_NODE = regex`
  ["'](?:node:)?(?:express|fastify|koa|@hapi\/hapi|restify|https?)["']
  |\breq\.(?:query|params|body)\b
`;

/** A bundler turns a module's path with a fixed start into a choice among the files that it saw. */
export const loadsAtRunTime: Condition = ({ call }, program) => {
  const [first] = argumentsOf(call);
  if (!first || isBrowserCode(program)) return false;
  return program.knownText(first).startsWith(HOLE) || program.mentions(RUNS_ON_NODE);
};

/** Django and Starlette take the request before the template's name. */
export const templateName: Pick = ({ call }, program) => {
  const takesRequest = /\breq(?:uest)?$/.test(argumentsOf(call)[0]?.text ?? "");
  const keywords = ["template_name", "template_name_or_list", "template"];
  const name = call && program.argument(call, Number(takesRequest), ...keywords);
  return name ? [name] : [];
};

/** The tar archive whose members are written wherever their names say. */
export const unfilteredArchive: Pick = ({ call }, program) => {
  if (!call || program.option(call, "members")) return [];
  const filter = program.option(call, "filter");
  if (filter && program.literal(filter) !== "fully_trusted") return [];
  const receiver = program.method(call)?.receiver;
  const opened = receiver && program.call(program.resolve(receiver));
  const archive = opened && program.argument(opened, "fileobj", 0, "name");
  return archive ? [archive] : [];
};

function isBuiltPath(program: Program, value: Node): boolean {
  const call = program.call(program.resolve(value));
  const method = call && program.method(call);
  if (method && /^(?:resolve|absolute|expanduser|with_suffix)$/.test(method.name))
    return isBuiltPath(program, method.receiver);
  return (
    isBuiltText(program, value) ||
    /^(?:pathlib|os\.path)\.|\.joinpath\(\)$/.test(program.nameOf(value))
  );
}

/**
 * The receiver of a pathlib method. Uploads and sockets have an `open` too, so there it must be
 * plainly a path.
 */
export const pathObject: Pick = ({ call }, program) => {
  const method = call && program.method(call);
  return method && (method.name !== "open" || isBuiltPath(program, method.receiver))
    ? [method.receiver]
    : [];
};

/** The receiver of a method that query sets and other objects have too, such as `exists`. */
export const plainPathObject: Pick = ({ call }, program) => {
  const receiver = call && program.method(call)?.receiver;
  if (!receiver || !isBuiltPath(program, receiver)) return [];
  const takesPath = /\.(?:r?glob|rename|(?:sym|hard)link_to)$/.test(call.callee.text);
  return [receiver, ...(takesPath ? argumentsOf(call).slice(0, 1) : [])];
};

/** Forms and models have a `save` too, and Django's storages clean the name themselves. */
export const savesToPath: Condition = ({ call, name }, program) => {
  const [first, content] = argumentsOf(call);
  if (!first || /storage/i.test(name) || (content && program.literal(content) === undefined))
    return false;
  return isBuiltPath(program, first) || program.nameOf(first).endsWith(".filename");
};

/** `http.ServeFile` itself refuses a request whose path has `..` in it. */
export const servesOtherPath: Condition = ({ call }, program) => {
  const path = argumentsOf(call)[2];
  return !!path && !/\.URL\.Path\b/.test(program.resolve(path).text);
};

/** `Files.copy` also takes a stream on either side. */
export const copiedPaths: Pick = (site, program) =>
  firstTwo(site, program).filter((value) => !/Stream\(\)$|^\$/.test(program.nameOf(value)));
