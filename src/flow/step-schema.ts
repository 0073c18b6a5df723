import type { Node } from "../syntax/node.ts";
import type { Call, Path } from "./dialect.ts";
import type { Program } from "./program.ts";
import type { Step } from "./step.ts";
import { hostsOf } from "./uses.ts";

const SCHEMA_LIBRARY = /^(?:zod|valibot|yup|joi)\b/;
const PARSES =
  /^(?:(?:safeP|p)arse(?:Async)?|validate(?:Sync|Async)?|model_validate(?:_json)?|parse_obj|parse_raw)$/;
const ADMITS_NO_FREE_TEXT =
  /\b(?:number|int|boolean|bigint|date|enum|nativeEnum|literal|picklist|uuid|cuid2?|ulid|oneOf|valid|alphanum|regex|matches|pattern|refine)\(/;

/** The part of a schema that describes one part of the value. */
function schemaAt(program: Program, schema: Node, [key, ...rest]: Path): Node {
  const whole = program.resolve(schema);
  for (let call = program.call(whole); call && key !== undefined; ) {
    const field = call.args[0] && program.partOf(call.args[0].value, [key]);
    if (field) return schemaAt(program, field, rest);
    const receiver = program.method(call)?.receiver;
    const next = receiver && program.call(program.resolve(receiver));
    call = next === call ? undefined : next;
  }
  return whole;
}

/**
 * Follows input through a schema of this file, unless the schema leaves no room for an attack.
 * False for any other call.
 */
export function stepValidation(step: Step, call: Call): boolean {
  const { program } = step;
  const method = program.method(call);
  if (!method || !PARSES.test(method.name)) return false;
  const takesSchema = program.nameOf(method.receiver) === "valibot";
  const [schema, input] = takesSchema
    ? call.args.map((arg) => arg.value)
    : [method.receiver, call.args[0]?.value];
  if (!schema || !input) return false;
  const name = program.nameOf(schema);
  const isModel =
    program.dialect.family === "py" && program.expr(program.resolve(schema)).is === "class";
  if (!isModel && !SCHEMA_LIBRARY.test(name)) return false;

  const isWrapped =
    method.name.startsWith("safe") || (name.startsWith("joi") && method.name === "validate");
  if (isWrapped && !/^(?:data|output|value)$/.test(step.path[0] ?? "data")) return false;
  const path = isWrapped ? step.path.slice(1) : step.path;
  const field = isModel ? "" : schemaAt(program, schema, path).text;
  const isClosed = isModel
    ? program.dialect.isClosedType(program, schema, path)
    : ADMITS_NO_FREE_TEXT.test(field) && !/\bobject\(/.test(field);
  if (!isClosed || step.lens.seek) step.follow(input, path);
  return true;
}

const CLOSED_JSON_SCHEMA =
  /\benum\s*:|\btype\s*:\s*["'](?:integer|number|boolean)["']|\bformat\s*:\s*["']uuid|\bType\.(?:Integer|Number|Boolean|Literal|Enum)\(/;
const MOST_SCHEMA_PARTS = 60;

/**
 * Whether a route or a tool is registered with a schema in which this field admits no free text.
 */
export function isClosedByHost(program: Program, fn: Node, field: string | undefined): boolean {
  if (!field || program.dialect.family !== "js") return false;
  const parts = new Set(
    hostsOf(program, fn).flatMap(({ args }) => args.map(({ value }) => program.resolve(value))),
  );
  for (const part of parts) {
    const expr = program.expr(part);
    const entries =
      expr.is === "record"
        ? expr.entries.filter(({ key }) => !/^(?:response|output)/.test(key ?? ""))
        : [];
    const own = entries.find(({ key }) => key === field);
    const text = own && program.resolve(own.value).text;
    if (text) return ADMITS_NO_FREE_TEXT.test(text) || CLOSED_JSON_SCHEMA.test(text);
    const inner =
      expr.is === "call"
        ? [...expr.args.map(({ value }) => value), ...[program.method(expr)?.receiver ?? []].flat()]
        : entries.map(({ value }) => value);
    if (parts.size < MOST_SCHEMA_PARTS) for (const node of inner) parts.add(program.resolve(node));
  }
  return false;
}
