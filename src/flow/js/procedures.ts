import { regex } from "../../model/regex.ts";
import type { Node } from "../../syntax/node.ts";
import type { Call, Parameter } from "../ir/dialect.ts";
import type { Program } from "../ir/program.ts";
import { usesOfFunction } from "../ir/uses.ts";

const LONGEST_CHAIN = 8;
const RUNS_PROCEDURE = /^(?:query|mutation|subscription|handler|action)$/;
const TAKES_SCHEMA = /^(?:input|inputSchema|schema)$/;
const TEXT_SCHEMA = /\b(?:string|url|any|unknown)\(/;
const NARROWS_TEXT = regex`
  \b(?:uuid|cuid2?|ulid|nanoid|regex|refine|superRefine|transform|pipe|datetime|date|ip|enum)\(
`;

function schemaBefore(program: Program, last: Call): Node | undefined {
  let call: Call | undefined = last;
  for (let links = 0; call && links < LONGEST_CHAIN; links++) {
    const method = program.method(call);
    if (!method) return undefined;
    if (TAKES_SCHEMA.test(method.name)) return call.args[0]?.value;
    call = program.call(program.resolve(method.receiver));
  }
  return undefined;
}

/** The schema of a tRPC or oRPC procedure's input, or of a next-safe-action's. */
function inputSchemaOf(program: Program, fn: Node): Node | undefined {
  const schemas = usesOfFunction(program, fn).map((use) =>
    use.as === "argument" && RUNS_PROCEDURE.test(program.method(use.call)?.name ?? "")
      ? schemaBefore(program, use.call)
      : undefined,
  );
  return schemas.find(Boolean);
}

function admitsFreeText(program: Program, schema: Node): boolean {
  const { text } = program.resolve(schema);
  return TEXT_SCHEMA.test(text) && !NARROWS_TEXT.test(text);
}

/**
 * A role holds for the whole parameter, so it is given only when each field that the procedure
 * names admits free text.
 */
function takesFreeText(program: Program, schema: Node, { fn, path }: Parameter): boolean {
  const shape = program.call(program.resolve(schema))?.args[0]?.value;
  const fields = shape && program.expr(program.resolve(shape));
  if (fields?.is !== "record") return admitsFreeText(program, schema);
  const named = new Set(path[1] ? [path[1]] : program.codeOf(fn).match(/[\w$]+/g));
  return fields.entries.every(
    ({ key, value }) => key !== undefined && (!named.has(key) || admitsFreeText(program, value)),
  );
}

/** The arguments of a GraphQL resolver count where this file's schema declares them as text. */
function resolvesText(program: Program, { fn, path }: Parameter): boolean {
  const member = fn.kind === "method_definition" ? fn : fn.parent;
  const type = member?.parent?.parent && program.dialect.entry(member.parent.parent)?.key;
  const name = program.dialect.functionName(fn)?.text ?? "";
  if (!/^(?:Query|Mutation)$/.test(type ?? "") || !/^\w+$/.test(name)) return false;
  const declared = new RegExp(`\\b${name}\\s*\\(([^()]*)\\)\\s*:`).exec(program.text)?.[1] ?? "";
  const wanted = [...declared.matchAll(/(\w+)\s*:\s*\[?(\w+)/g)].filter(
    ([, argument]) => path.length === 0 || argument === path[0],
  );
  return wanted.length > 0 && wanted.every(([, , scalar]) => /^(?:String|ID)$/.test(scalar ?? ""));
}

/** The role of a parameter that a typed API fills, after it has checked it against a schema. */
export function roleInProcedure(program: Program, parameter: Parameter): string | undefined {
  if (parameter.index === 1) return resolvesText(program, parameter) ? "$input" : undefined;
  if (parameter.index > 0 || !program.mentions(/\.(?:input|inputSchema|schema)\(/))
    return undefined;
  const schema = inputSchemaOf(program, parameter.fn);
  return schema && takesFreeText(program, schema, parameter) ? "$procedure" : undefined;
}
