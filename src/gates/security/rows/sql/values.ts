import type { Node } from "libpg-query";
import { as, type Body, wordsOf } from "./nodes.ts";

/** Undefined stands for a value that only the running database knows. */
export type Value = string | number | boolean | Value[] | undefined;
/** Variables, columns as `name` or `record.name`, and calls as `name()`. */
export type Names = ReadonlyMap<string, Value>;

const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;
const isPlain = (value: Value): value is string | number | boolean =>
  value !== undefined && !Array.isArray(value);
const not = (value: Value): Value => (typeof value === "boolean" ? !value : undefined);

function joined(values: Value[], decisive: boolean): Value {
  if (values.includes(decisive)) return decisive;
  return values.every((value) => value === !decisive) ? !decisive : undefined;
}

function formatted([pattern, ...values]: string[]): Value {
  let next = 0;
  return pattern?.replace(/%%|%(?:(\d+)\$)?([sIL])/g, (_, position, kind) => {
    if (!kind) return "%";
    next = position ? Number(position) : next + 1;
    const value = values[next - 1] ?? "";
    if (kind === "L") return `'${value.replaceAll("'", "''")}'`;
    return kind === "I" ? quoted(value) : value;
  });
}

function called({ funcname, args = [] }: Body<"FuncCall">, names: Names): Value {
  const name = wordsOf(funcname).join(".").replace("pg_catalog.", "");
  const values = args.map((arg) => evaluate(arg, names));
  if (!values.every(isPlain)) return undefined;
  const texts = values.map(String);
  if (name === "format") return formatted(texts);
  if (name === "quote_ident") return formatted(["%I", ...texts]);
  if (name === "quote_literal") return formatted(["%L", ...texts]);
  return name === "concat" ? texts.join("") : names.get(`${name}()`);
}

function isLike(text: string, pattern: string): boolean {
  const source = pattern.replace(/\\(.)|[\s\S]/g, (sign, escaped) => {
    if (sign === "%" || sign === "_") return sign === "%" ? ".*" : ".";
    return (escaped ?? sign).replace(/[^\w]/, "[\\$&]");
  });
  return new RegExp(`^${source}$`, "s").test(text);
}

function operated(operator: string | undefined, left: Value, right: Value): Value {
  if (!isPlain(left) || !isPlain(right)) return undefined;
  if (operator === "||") return `${left}${right}`;
  if (operator === "=") return String(left) === String(right);
  if (operator === "<>") return String(left) !== String(right);
  if (operator === "~~" || operator === "!~~")
    return isLike(String(left), String(right)) === (operator === "~~");
  if (typeof left !== "number" || typeof right !== "number") return undefined;
  return { "<": left < right, ">": left > right, "<=": left <= right, ">=": left >= right }[
    operator ?? ""
  ];
}

function compared({ kind, name, lexpr, rexpr }: Body<"A_Expr">, names: Names): Value {
  const [operator] = wordsOf(name);
  const [left, right] = [evaluate(lexpr, names), evaluate(rexpr, names)];
  if (kind === "AEXPR_OP" || kind === "AEXPR_LIKE") return operated(operator, left, right);
  if (!Array.isArray(right)) return undefined;
  const each = right.map((one) => operated(operator, left, one));
  return joined(each, kind === "AEXPR_OP_ANY" || (kind === "AEXPR_IN" && operator === "="));
}

function constant({ sval, ival, boolval }: Body<"A_Const">): Value {
  // The parser's JSON leaves out a zero, a false and an empty string.
  if (sval) return sval.sval ?? "";
  if (ival) return ival.ival ?? 0;
  return boolval && !!boolval.boolval;
}

function cast({ arg, typeName }: Body<"TypeCast">, names: Names): Value {
  const value = evaluate(arg, names);
  if (typeof value === "string" && typeName?.arrayBounds) return value.match(/[^{}",\s]+/g) ?? [];
  const isTruth = wordsOf(typeName?.names).at(-1) === "bool" && isPlain(value);
  return isTruth ? /^(?:t|y|on|1)/i.test(String(value)) : value;
}

/** What an expression gives, as far as its text and these names tell. */
export function evaluate(node: Node | undefined, names: Names): Value {
  if (!node) return undefined;
  const all = (nodes: Node[] = []): Value[] => nodes.map((one) => evaluate(one, names));
  if ("A_Const" in node) return constant(node.A_Const);
  if ("TypeCast" in node) return cast(node.TypeCast, names);
  if ("FuncCall" in node) return called(node.FuncCall, names);
  if ("A_Expr" in node) return compared(node.A_Expr, names);
  if ("A_ArrayExpr" in node) return all(node.A_ArrayExpr.elements);
  if ("List" in node) return all(node.List.items);
  if ("ColumnRef" in node) {
    const words = wordsOf(node.ColumnRef.fields);
    return names.get(words.join(".")) ?? names.get(words.at(-1) ?? "");
  }
  if ("BoolExpr" in node) {
    const { boolop, args } = node.BoolExpr;
    return boolop === "NOT_EXPR" ? not(all(args)[0]) : joined(all(args), boolop === "OR_EXPR");
  }
  if ("BooleanTest" in node && node.BooleanTest.booltesttype === "IS_TRUE")
    return evaluate(node.BooleanTest.arg, names);
  if ("SubLink" in node && node.SubLink.subLinkType === "EXPR_SUBLINK")
    return selected(node.SubLink.subselect, names);
  return undefined;
}

/** The value of a `select` that reads no table. */
export function selected(node: Node | undefined, names: Names): Value {
  const select = as("SelectStmt", node);
  if (!select || select.fromClause || select.whereClause) return undefined;
  return evaluate(as("ResTarget", select.targetList?.[0])?.val, names);
}
