import { regex } from "../../../model/regex.ts";
import type { Node } from "../../../syntax/node.ts";
import type { Path } from "../../ir/dialect.ts";
import type { Program } from "../../ir/program.ts";
import { hostsOf } from "../../ir/uses.ts";
import type { Analysis, Callee, Step } from "../contract.ts";
import { needsObject } from "../contract.ts";
import { valuesOf } from "../summary/summary.ts";
import { type CallValue, positional, programOf, type Value } from "../summary/value.ts";
import { plainKey } from "./keys.ts";

const SCHEMA_LIBRARY = /^(?:zod|valibot|yup|joi)\b/;
const PARSES = regex`
  ^(?:(?:safeP|p)arse(?:Async)?|validate(?:Sync|Async)?|model_validate(?:_json)?|parse_obj
  |parse_raw)$
`;
const ADMITS_NO_FREE_TEXT = regex`
  \b(?:number|int|boolean|bigint|date|enum|nativeEnum|literal|picklist|uuid|cuid2?|ulid|oneOf|valid
  |alphanum|regex|matches|pattern|refine)\(
`;
const CLOSED_JSON_SCHEMA = regex`
  \benum\s*:|\btype\s*:\s*["'](?:integer|number|boolean)["']|\bformat\s*:\s*["']uuid
  |\bType\.(?:Integer|Number|Boolean|Literal|Enum)\(
`;
const MOST_SCHEMA_PARTS = 60;

interface Code {
  program: Program;
  node: Node;
}

/** The expression that a node stands for, in whichever file it is written. */
function definitionOf(analysis: Analysis, { program, node: written }: Code): Code {
  const node = program.resolve(written);
  const isImported = program.definitions(node)[0]?.from.is === "import";
  const [seen] = isImported ? valuesOf(program, node) : [];
  const shape = seen && analysis.shapesOf(seen.value, undefined)[0];
  analysis.visited.addCode(program, node);
  return shape?.path.length === 0
    ? { program: programOf(shape.value), node: shape.value.node }
    : { program, node };
}

/** The part of a schema that describes one part of the value. */
function schemaAt(analysis: Analysis, schema: Code, [key, ...rest]: Path): Node {
  const { program, node } = definitionOf(analysis, schema);
  for (let call = program.call(node); call && key !== undefined; ) {
    const field = call.args[0] && program.partOf(call.args[0].value, [plainKey(key)]);
    if (field) return schemaAt(analysis, { program, node: field }, rest);
    const receiver = program.method(call)?.receiver;
    const next = receiver && program.call(program.resolve(receiver));
    call = next === call ? undefined : next;
  }
  return node;
}

/** Whether a type admits no free text at a path, also where another file declares it. */
export function isClosedType(
  analysis: Analysis,
  program: Program,
  type: Node,
  path: Path,
): boolean {
  if (!program.dialect.isClosedType) return false;
  if (/\b[A-Z]/.test(type.text)) analysis.visited.addTypesIn(program, type);
  const keys = path.map((key) => (key === "#each" ? "*" : key));
  return program.dialect.isClosedType(program, type, keys, (owner, name) => {
    const from = owner.bindings.topLevel(name)?.writes[0]?.from;
    const other = from?.is === "import" && analysis.project.imported(owner, from.module);
    if (other) analysis.visited.addDeclaration(other, from.path[0] ?? name);
    return other ? { program: other, name: from.path[0] ?? name } : undefined;
  });
}

/** The schema and the input of a call that validates one against the other. */
export function validationBy(
  call: CallValue,
  { names }: Pick<Callee, "names">,
): { schema: Value; input: Value; isLibrary: boolean } | undefined {
  if (!call.method || !PARSES.test(call.method.name)) return undefined;
  const takesSchema = names.some((name) => /^valibot\.\w+$/.test(name));
  const [schema, input] = takesSchema
    ? positional(call)
    : [call.method.receiver, ...positional(call)];
  return (
    schema && input && { schema, input, isLibrary: names.some((name) => SCHEMA_LIBRARY.test(name)) }
  );
}

export function isClosedSchema(analysis: Analysis, schema: Value, path: Path): boolean {
  const { text } = schemaAt(analysis, { program: programOf(schema), node: schema.node }, path);
  return ADMITS_NO_FREE_TEXT.test(text) && !/\bobject\(/.test(text);
}

/**
 * Follows input through a schema, unless that leaves no room for an attack. False for any other
 * call.
 */
export function stepValidation(step: Step, call: CallValue, callee: Callee): boolean {
  const { analysis, program } = step;
  const validation = validationBy(call, callee);
  if (!validation) return false;
  const { schema, input, isLibrary } = validation;
  const isClass = !isLibrary && analysis.shapesOf(schema, step.frame)[0]?.value.is === "class";
  if (!isLibrary && !isClass) return false;
  // A schema settles the keys and the types of what it lets through.
  if (needsObject(step)) return true;
  const method = call.method?.name ?? "";
  const isWrapped =
    method.startsWith("safe") ||
    (method === "validate" && callee.names.some((name) => name.startsWith("joi")));
  if (isWrapped && !/^(?:data|output|value)$/.test(step.path[0] ?? "data")) return false;
  const path = isWrapped ? step.path.slice(1) : step.path;
  const isClosed = isClass
    ? isClosedType(analysis, program, schema.node, path)
    : isClosedSchema(analysis, schema, path);
  if (!isClosed || step.lens.seek) step.follow(input, path, { at: call.at });
  return true;
}

/**
 * Whether a route or a tool is registered with a schema in which this field admits no free text.
 */
export function isClosedByHost(
  analysis: Analysis,
  home: Program,
  fn: Node,
  field: string | undefined,
): boolean {
  const parts = new Map<Node, Program>();
  const add = (program: Program, written: Node): void => {
    const { node, program: owner } = definitionOf(analysis, { program, node: written });
    if (parts.size < MOST_SCHEMA_PARTS) parts.set(node, owner);
  };
  for (const { args } of field ? hostsOf(home, fn) : [])
    for (const { value } of args) add(home, value);
  for (const [part, program] of parts) {
    const expr = program.expr(part);
    const all = expr.is === "record" ? expr.entries : [];
    const entries = all.filter(({ key }) => !/^(?:response|output)/.test(key ?? ""));
    const own = entries.find(({ key }) => key === field);
    const text = own && definitionOf(analysis, { program, node: own.value }).node.text;
    if (text) return ADMITS_NO_FREE_TEXT.test(text) || CLOSED_JSON_SCHEMA.test(text);
    const receiver = expr.is === "call" ? program.method(expr)?.receiver : undefined;
    for (const { value } of expr.is === "call" ? expr.args : entries) add(program, value);
    if (receiver) add(program, receiver);
  }
  return false;
}
