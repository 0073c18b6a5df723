import { argumentsOf, originOf } from "../../../flow/index.ts";
import type { Condition, Pick } from "../rule.ts";
import { isBuiltText } from "./values.ts";

/**
 * A timer's first argument is nearly always a function. It counts when it is plainly a string, or
 * comes from outside.
 */
export const isGivenString: Condition = ({ call }, program) => {
  const first = call?.args[0]?.value;
  if (!first) return false;
  const values = [
    program.resolve(first),
    ...program.definitions(first).flatMap(({ from }) => (from.is === "value" ? [from.node] : [])),
  ];
  const isTypedString = program
    .definitions(first)
    .some(({ type }) => /^:\s*string$/.test(type?.text ?? ""));
  if (isTypedString || values.some((value) => program.expr(value).is === "text")) return true;
  return originOf(program, first, "code")?.kind === "untrusted";
};

/** The source that Python's `eval` or `exec` runs, also when `compile` stands between. */
export const pythonCode: Pick = ({ call }, program) =>
  argumentsOf(call)
    .slice(0, 1)
    .flatMap((code) => {
      const compiling = program.call(program.resolve(code));
      return compiling && program.nameOf(compiling.callee) === "compile"
        ? argumentsOf(compiling).slice(0, 1)
        : [code];
    });

/** Where the file runs code itself, the fault is reported there. A check of syntax runs nothing. */
export const compilesForOthers: Condition = ({ node }, program) =>
  !node.text.includes("PyCF_ONLY_AST") &&
  node.parent?.kind !== "expression_statement" &&
  !program.mentions(/(?<![.\w])(?:exec|eval)\(/);

/**
 * Jinja's own classes are how programs load their template files, so there the text must be built
 * or come from outside.
 */
export const templateIsCode: Condition = ({ call, name }, program) => {
  const source = call && program.argument(call, 0, "source");
  if (!source || name.endsWith("render_template_string")) return true;
  return (
    isBuiltText(program, source) ||
    (originOf(program, source, "code")?.kind ?? "dynamic") !== "dynamic"
  );
};

/** In a `SimpleEvaluationContext`, an expression can name no class and call no constructor. */
export const evaluatesOpenly: Condition = (_, program) =>
  !program.mentions(/\bSimpleEvaluationContext\./);
