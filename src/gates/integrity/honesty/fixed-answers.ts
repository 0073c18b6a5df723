import type { Program } from "../../../flow/index.ts";
import type { Span } from "../../../model/finding.ts";
import { anyKind, contains, type Node } from "../../../syntax/node.ts";
import { constantOf } from "./constants.ts";
import type { Reading } from "./reading.ts";

/** A condition that holds for one value of a parameter, or of a part of it. */
export interface Pin {
  index: number;
  name: string | undefined;
  path: readonly string[];
  value: string;
}

/** A branch that returns a constant for constant inputs. */
export interface FixedAnswer {
  name: string;
  pins: Pin[];
  result: string;
  /** Whether the function works its result out for other inputs, unlike a table. */
  computesOthers: boolean;
  span: Span;
}

function inputAt(program: Program, node: Node): Omit<Pin, "value"> | undefined {
  const expr = program.expr(node);
  if (expr.is === "member") {
    const whole = inputAt(program, expr.object);
    return whole && { ...whole, path: [...whole.path, expr.key] };
  }
  const from = program.definitions(node)[0]?.from;
  return from?.is === "parameter"
    ? { index: from.index, name: from.name, path: from.path }
    : undefined;
}

/** Empty unless the condition is nothing but pins. */
function pinsOf(program: Program, test: Node): Pin[] {
  const expr = program.expr(test);
  if (expr.is !== "operation") return [];
  if (expr.operator === "and") {
    const sides = expr.operands.map((side) => pinsOf(program, side));
    return sides.some((pins) => pins.length === 0) ? [] : sides.flat();
  }
  if (expr.operator !== "==") return [];
  const [input] = expr.operands.flatMap((side) => inputAt(program, side) ?? []);
  // A named constant is a rule of the domain, which a test may well repeat.
  const [value] = expr.operands
    .filter((side) => !/^(?:name|member)$/.test(program.expr(side).is))
    .flatMap((side) => constantOf(program, side) ?? []);
  return input && value ? [{ ...input, value }] : [];
}

function optionsOf(program: Program, node: Node): Node[] {
  const expr = program.expr(node);
  return expr.is === "choice" ? expr.options.flatMap((one) => optionsOf(program, one)) : [node];
}

export function fixedAnswersIn({ program, spanOf }: Reading): FixedAnswer[] {
  const { dialect } = program;
  return program.root.findAll({ ...anyKind(dialect.kinds.branch), regex: "==" }).flatMap((node) => {
    const { test, whenTrue } = dialect.branch(node) ?? {};
    const fn = node.closest(dialect.kinds.function);
    const name = fn && dialect.functionName(fn)?.text;
    const pins = test ? pinsOf(program, test) : [];
    if (!fn || !name || !test || !whenTrue || pins.length === 0) return [];
    const results = program.resultsOf(fn).flatMap((result) => optionsOf(program, result));
    const [own, another] = results.filter((result) => contains(whenTrue, result));
    const result = own && !another && constantOf(program, own);
    const computesOthers = results.some((other) => constantOf(program, other) === undefined);
    return result ? [{ name, pins, result, computesOthers, span: spanOf(test) }] : [];
  });
}
