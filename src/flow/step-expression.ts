import { cached } from "../model/maps.ts";
import { anyKind, type Node } from "../syntax/node.ts";
import { isAlphabet } from "./alphabet.ts";
import { type Argument, type Entry, type Expr, ITEM, KEYS, type Path } from "./dialect.ts";
import { lastKey } from "./name-table.ts";
import type { Program } from "./program.ts";
import { modelNameFlag } from "./sources.ts";
import { Passed, type Step } from "./step.ts";
import { stepCall } from "./step-call.ts";
import { followBinding, stepGlobal } from "./step-variable.ts";
import { followPieces } from "./url-shape.ts";

const NUMERIC_PROPERTY =
  /^(?:length|size|byteLength|(?:offset|client|scroll|inner|natural)(?:Width|Height|Top|Left)|status_code|statusCode)$/;
/** Here `size` is whatever the sender wrote. */
const HOLDS_FIELDS = /\.(?:query|params|args|form|GET|POST)$/;
/** The browser escapes text when it turns a node into markup. */
const SERIALISED = /^(?:inner|outer)HTML$/;

/** Where middleware leaves values for the handlers after it. */
const STASH = /^(?:res\.locals|ctx\.state|req|request\.state|g)$/;

function stashedValues(program: Program): Map<string, Node[]> {
  const values = new Map<string, Node[]>();
  for (const node of program.root.findAll({
    ...anyKind(program.dialect.kinds.assignment),
    regex: "^(res\\.locals|ctx\\.state|req|request\\.state|g)\\.\\w+\\s*=",
  })) {
    const given = program.dialect.assignment(node);
    if (given)
      cached(values, given.target.text.split(".").slice(-2).join("."), () => []).push(given.value);
  }
  return values;
}

const isWildcard = (key: string): boolean => key === ITEM || key.endsWith(")");

/**
 * What is left of a path once one element of a container is taken. A method such as `toString()`
 * takes all of it.
 */
const within = ([key, ...rest]: Path): Path =>
  key === undefined || /^(?!get\().*\)$/.test(key) ? [] : rest;

function stepMember(step: Step, node: Node, member: Extract<Expr, { is: "member" }>): void {
  const { program, lens, path } = step;
  const index = member.index && program.literal(member.index);
  const key = typeof index === "string" || typeof index === "number" ? String(index) : member.key;
  if (member.index && lens.survives && isAlphabet(program, member.object))
    step.follow(member.index, []);
  if (
    NUMERIC_PROPERTY.test(key) &&
    !member.index &&
    !HOLDS_FIELDS.test(member.object.text.slice(-12))
  )
    return;
  if (
    !lens.seek &&
    program.knowledge.cleanParts.mayHave(key) &&
    program.knowledge.cleanParts.all(program.nameOf(node)).includes(lens.danger)
  )
    return;
  if (SERIALISED.test(key) && lens.danger === "html" && !lens.seek) return;
  const passed = modelNameFlag(key, path);
  const stashed = STASH.test(member.object.text)
    ? program.shared(stashedValues).get(`${lastKey(member.object.text)}.${key}`)
    : undefined;
  for (const value of stashed ?? []) step.followIn(undefined, { node: value }, path);
  const field = program.bindingOf(node);
  if (!field) step.follow(member.object, [key, ...path], passed);
  else if (!step.isChecked(node)) followBinding(step, field, node, passed);
}

function stepList(step: Step, items: Argument[]): void {
  const [key] = step.path;
  if (key === KEYS) return;
  const exact =
    /^\d+$/.test(key ?? "") && !items.some((item) => item.spread) ? items[Number(key)] : undefined;
  for (const { value, spread } of exact ? [exact] : items) {
    step.follow(value, spread ? [ITEM, ...within(step.path)] : within(step.path));
  }
}

function stepRecord(step: Step, entries: Entry[]): void {
  const [key] = step.path;
  for (const entry of entries.toReversed()) {
    if (entry.spread) step.follow(entry.value, step.path);
    else if (key === KEYS) {
      if (entry.key === undefined && entry.keyNode) step.follow(entry.keyNode, []);
    } else if (
      key === undefined ||
      isWildcard(key) ||
      entry.key === undefined ||
      entry.key === key
    ) {
      step.follow(entry.value, within(step.path));
      if (key !== undefined && entry.key === key) return;
    }
  }
}

function stepOperation(step: Step, operator: string, operands: Node[]): void {
  // The left side of `and` is the result only when it is empty, zero or false.
  const results = operator === "or" ? operands : operator === "and" ? operands.slice(1) : [];
  for (const result of results) step.follow(result, step.path);
  const isArithmetic = !/^(?:and|or|not|in|not in|[=!]=|[<>]=?)$/.test(operator);
  if (isArithmetic && step.lens.survives) for (const operand of operands) step.follow(operand, []);
  // `x + 1` is taken for a sum, but input is text, to which it only appends.
  else if (operator === "+")
    for (const operand of operands) step.follow(operand, [], Passed.closedType);
}

function stepClass(step: Step, node: Node): void {
  const [key = "", ...rest] = step.path;
  const field = step.program.bindings.field(node, key);
  for (const write of field?.writes ?? []) step.followIn(step.frame, { write, name: key }, rest);
  if (!field?.writes.length) step.found("dynamic", node, "a value of unknown origin");
}

export function stepExpression(step: Step, wrapped: Node): void {
  const { program, path } = step;
  const node = program.dialect.unwrap(wrapped);
  const expr = program.expr(node);
  if (expr.is === "name") {
    const binding = program.bindingOf(node);
    if (step.isChecked(node)) return;
    if (binding) followBinding(step, binding, node, modelNameFlag(expr.name, path));
    else stepGlobal(step, node, expr.name);
  } else if (expr.is === "member") stepMember(step, node, expr);
  else if (expr.is === "call") stepCall(step, node, expr);
  else if (expr.is === "text")
    followPieces(step, step.lens.survives ? [...expr.parts, ...(expr.numbers ?? [])] : expr.parts);
  else if (expr.is === "choice") for (const option of expr.options) step.follow(option, path);
  else if (expr.is === "list") stepList(step, expr.items);
  else if (expr.is === "record") stepRecord(step, expr.entries);
  else if (expr.is === "operation") stepOperation(step, expr.operator, expr.operands);
  else if (expr.is === "class") stepClass(step, node);
  else if (expr.is === "self" || expr.is === "unknown")
    step.found("dynamic", node, "a value of unknown origin");
}
