import { argumentsOf, type Call, type Program } from "../../../flow/index.ts";
import { idiomsOf } from "../../../languages/idioms.ts";
import { isSecretName } from "../../../secrets/names.ts";
import { anyKind, type Node } from "../../../syntax/node.ts";
import type { Detector, Hit } from "../rule.ts";
import { isEnvironment, variableReadBy } from "./environment.ts";
import { isPublicName } from "./public-names.ts";

const SECRET_WORD = "secret|pass|pwd|token|key|pepper|credential";

type Fallback = [variable: string | undefined, fallback: Node | undefined];

/** `const { NAME = "default" } = process.env` */
function ofPattern(program: Program, node: Node): Fallback[] {
  const source = node.parent?.parent?.field("value");
  const defaulted = node.kind === "pair_pattern" ? node.field("value") : node;
  return source && isEnvironment(program, source)
    ? [[node.children[0]?.text, defaulted?.field("right")]]
    : [];
}

/** A field of a pydantic settings class, which is read from the environment under its own name. */
function ofSettingsField(program: Program, node: Node): Fallback[] {
  const owner = node.parent?.parent?.parent;
  if (!/BaseSettings/.test(owner?.field("superclasses")?.text ?? "")) return [];
  const value = node.field("right");
  const wrapper = program.call(value);
  return [[node.field("left")?.text, wrapper ? program.argument(wrapper, 0, "default") : value]];
}

/** `NAME: z.string().default("default")` in a schema of the environment. */
function ofSchemaEntry(program: Program, node: Node): Fallback[] {
  const { key = "", value } = program.dialect.entry(node) ?? {};
  for (
    let call = program.call(value);
    call && /^[A-Z\d_]+$/.test(key);
    call = program.call(program.method(call)?.receiver)
  ) {
    const given =
      program.method(call)?.name === "default"
        ? argumentsOf(call)[0]
        : program.option(call, "default");
    if (given) return [[key, given]];
  }
  return [];
}

/** `if (name is empty) name = "default"`, after the variable was read from the environment. */
function ofLaterValue(
  program: Program,
  { target, value }: { target: Node; value: Node },
): Fallback[] {
  const first = program.bindingOf(target)?.writes[0]?.from;
  return first?.is === "value" ? [[variableReadBy(program, first.node), value]] : [];
}

/** `cmp.Or(read, "default")` and `Optional.ofNullable(read).orElse("default")`. */
function ofWrappedRead(program: Program, call: Call): Fallback[] {
  const method = program.method(call);
  const wrapped = method?.name === "orElse" ? argumentsOf(program.call(method.receiver)) : [];
  const [read, fallback] = [...wrapped, ...argumentsOf(call)];
  return read && /^(?:Or|orElse|requireNonNullElse)$/.test(method?.name ?? "")
    ? [[variableReadBy(program, read), fallback]]
    : [];
}

/** Spring's `@Value("${name:default}")`, whose text stands for the default. */
function ofPlaceholder(program: Program, call: Call): Fallback[] {
  const [text] = argumentsOf(call);
  const [, name] =
    /^\$\{([\w.-]+):(?![#$]\{|true|false|\d+\})[^}]+\}$/.exec(String(program.literal(text))) ?? [];
  return [[name?.replace(/(?<=[a-z])(?=[A-Z])|[.-]/g, "_").toUpperCase(), text]];
}

function fallbacksAt(program: Program, node: Node): Fallback[] {
  const assignment = program.dialect.typing && program.dialect.assignment(node);
  if (assignment) return ofLaterValue(program, assignment);
  if (node.kind.endsWith("_pattern")) return ofPattern(program, node);
  if (node.kind === "assignment") return ofSettingsField(program, node);
  if (node.kind === "pair") return ofSchemaEntry(program, node);
  const expr = program.expr(node);
  if (expr.is === "call" && node.kind === "annotation") return ofPlaceholder(program, expr);
  if (expr.is === "call") {
    // A project's own reader, such as `env("NAME", "default")`, is known by its name.
    const asked = /^(?:get|read|load|optional)?_?env(?:_?(?:var|str|or|ordefault|default))?$/i.test(
      expr.callee.text,
    )
      ? program.literal(argumentsOf(expr)[0])
      : undefined;
    return [
      [
        typeof asked === "string" ? asked : variableReadBy(program, node),
        program.argument(expr, 1, "default"),
      ],
      ...ofWrappedRead(program, expr),
    ];
  }
  const orSides = expr.is === "operation" && expr.operator === "or" ? expr.operands : [];
  const sides = expr.is === "choice" ? expr.options : orSides;
  const variableIn = (side: Node): string | undefined => {
    const inner = program.expr(side);
    if (inner.is === "operation" && inner.operator === "or")
      return inner.operands.map(variableIn).find(Boolean);
    return variableReadBy(program, side) ?? variableReadBy(program, program.resolve(side));
  };
  const [first, second] = sides;
  if (!first || !second) return [];
  return expr.is === "choice"
    ? [
        [variableIn(first), second],
        [variableIn(second), first],
      ]
    : [[variableIn(first), second]];
}

export const secretFallbacks: Detector = {
  rule: "secret-fallback",
  find: (program) =>
    program.root
      .findAll({
        ...anyKind(idiomsOf(program).security.fallbackKinds),
        // A variable that is given its default later may have any name.
        regex: program.dialect.typing ? '"' : `(?i)${SECRET_WORD}`,
      })
      .flatMap((node) => fallbacksAt(program, node))
      .flatMap(([variable, fallback]): Hit[] => {
        const value =
          variable && isSecretName(variable) && !isPublicName(variable)
            ? program.literal(fallback)
            : undefined;
        if (!fallback || typeof value !== "string" || /^\s*$|^(?:true|false|0|1)$/i.test(value))
          return [];
        return [
          {
            node: program.resolve(fallback),
            message: `\`${variable}\` falls back to a value that stands in the code`,
            code: variable,
          },
        ];
      }),
};
