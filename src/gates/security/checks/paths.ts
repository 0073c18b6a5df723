import { argumentsOf, type Program } from "../../../flow/index.ts";
import type { Node } from "../../../syntax/node.ts";
import type { Condition, Pick } from "../rule.ts";
import { isBuiltText } from "./values.ts";

export const firstTwo: Pick = ({ call }) => argumentsOf(call).slice(0, 2);

export const hasNoRoot: Condition = ({ call }, program) =>
  // Fastify's plugin always serves from its own root.
  !!call && !program.option(call, "root") && !program.mentions(/fastify/);

/** `send_file` also takes content that is already in memory, or a file that is already open. */
export const givenPath: Condition = ({ call }, program) => {
  const [first] = argumentsOf(call);
  return !first || !/^(?:io\.\w+IO|open|tempfile\.\w+)\(\)/.test(program.nameOf(first));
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

/** Forms and models have a `save` too, and Django's storages clean the name themselves. */
export const savesToPath: Condition = ({ call, name }, program) => {
  const [first, content] = argumentsOf(call);
  if (!first || /storage/i.test(name) || (content && program.literal(content) === undefined))
    return false;
  return isBuiltPath(program, first) || program.nameOf(first).endsWith(".filename");
};
