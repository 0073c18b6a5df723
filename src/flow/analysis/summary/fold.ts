import type { Literal } from "../../ir/dialect.ts";
import type { Value } from "./value.ts";

/** Undefined stands for a value that is not constant. */
export type Constant = Literal | undefined;
type Ordered = string | number;

const LONGEST_TEXT = 2000;

/** Only what every language computes alike: no division with a rest, no sign in a remainder. */
const ARITHMETIC: Record<string, (a: number, b: number) => number | undefined> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => (a % b === 0 ? a / b : undefined),
  "//": (a, b) => (b > 0 ? Math.floor(a / b) : undefined),
  "%": (a, b) => (a >= 0 && b > 0 ? a % b : undefined),
};

const COMPARISONS: Record<string, (a: Ordered, b: Ordered) => boolean> = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

function foldPair(operator: string, a: Literal, b: Literal): Constant {
  const isComparable = typeof a === typeof b || a === null || b === null;
  if (operator === "==" || operator === "!=")
    return isComparable && !(a === null && b === null)
      ? (a === b) === (operator === "==")
      : undefined;
  if (typeof a === "string" && typeof b === "string" && operator.endsWith("in"))
    return b.includes(a) === (operator === "in");
  if (typeof a !== "number" || typeof b !== "number") return undefined;
  return COMPARISONS[operator]?.(a, b) ?? ARITHMETIC[operator]?.(a, b);
}

export function foldOperation(operator: string, operands: Constant[]): Constant {
  const [a, b] = operands;
  if (a === undefined || operands.length > 2) return undefined;
  if (operands.length === 2) return b === undefined ? undefined : foldPair(operator, a, b);
  if (operator === "not") return !a;
  return operator === "-" && typeof a === "number" ? -a : undefined;
}

export function foldText(parts: Constant[], operator: string | undefined): Constant {
  if (parts.every((part) => typeof part === "string") && (operator ?? "+") === "+") {
    const text = parts.join("");
    return text.length > LONGEST_TEXT ? undefined : text;
  }
  // The slash of a path stands among its parts.
  const numbers = operator === "/" ? [parts[0], parts[2]] : parts;
  if (!operator || numbers.some((part) => typeof part !== "number")) return undefined;
  return numbers.reduce((sum, part) => foldOperation(operator, [sum, part]));
}

/** The constant that a value is. `leaf` may know one that the value's own function does not. */
export function constantOf(named: Value, leaf?: (value: Value) => Constant): Constant {
  let value = named;
  while (value.is === "named" || (value.is === "shared" && value.binding.writes.length === 1))
    value = value.of;
  if (value.is === "literal") return value.value;
  if (!leaf || value.is !== "operation") return leaf?.(value);
  const operands = value.operands.map((operand) => constantOf(operand, leaf));
  return foldOperation(value.operator, operands);
}

export function truthOf(value: Value, leaf?: (value: Value) => Constant): boolean | undefined {
  const constant = constantOf(value, leaf);
  if (constant !== undefined) return Boolean(constant);
  if (value.is !== "operation" || !/^(?:and|or)$/.test(value.operator)) return undefined;
  const decisive = value.operator === "or";
  return value.operands.some((one) => truthOf(one, leaf) === decisive) ? decisive : undefined;
}
