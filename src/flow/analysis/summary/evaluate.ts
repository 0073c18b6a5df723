import type { Span } from "../../../model/finding.ts";
import { cached } from "../../../model/maps.ts";
import { anyKind, type Node } from "../../../syntax/node.ts";
import { type Argument, type Expr, ITEM, type Path, resultAt } from "../../ir/dialect.ts";
import { evaluateCall } from "./evaluate-call.ts";
import { constantOf, foldOperation, foldText, truthOf } from "./fold.ts";
import { Heap } from "./heap.ts";
import type { Timeline } from "./timeline.ts";
import { bare, type Field, type Given, type Option, type Point, type Value } from "./value.ts";
import { Variables } from "./variables.ts";

type ExprOf<K extends Expr["is"]> = Extract<Expr, { is: K }>;

/** A table of constants that is longer than this is not read item by item. */
const LONGEST_TABLE = 4000;

/** Turns one function's expressions into values, in the order in which they run. */
export class Evaluator {
  readonly timeline: Timeline;
  readonly variables: Variables;
  readonly heap: Heap;
  readonly seen = new Map<Node, { value: Value; at: Point }[]>();
  /** Code that a constant condition keeps from running. */
  readonly dead: Span[] = [];
  readonly yielded: Given[] = [];

  constructor(timeline: Timeline) {
    this.timeline = timeline;
    this.variables = new Variables(timeline);
    this.heap = new Heap(timeline);
  }

  evaluate(wrapped: Node): Value {
    const { dialect } = this.timeline.program;
    const node = dialect.unwrap(wrapped);
    if (node !== wrapped)
      for (const other of dialect.passedOver?.(wrapped) ?? []) this.evaluate(other);
    const value = this.ofAssignment(node) ?? this.ofExpression(node);
    cached(this.seen, node, () => []).push({ value, at: this.timeline.now });
    return value;
  }

  lastValueOf(node: Node): Value {
    const seen = this.seen.get(this.timeline.program.dialect.unwrap(node));
    return seen?.at(-1)?.value ?? this.evaluate(node);
  }

  self(node: Node, owner: Node | undefined, isSuper?: boolean): Value {
    return this.timeline.make(node, { is: "self", owner, isSuper }, `${this.timeline.id}self`);
  }

  private ofAssignment(node: Node): Value | undefined {
    const assignment = this.timeline.program.dialect.assignment(node);
    if (!assignment) return undefined;
    const { target, value: source, isCompound } = assignment;
    const value = isCompound ? this.ofExpression(node) : this.evaluate(source);
    const before = isCompound ? this.lastValueOf(target) : undefined;
    // In some languages this extends a list in place, and so for all its names.
    if (before && bare(this.lastValueOf(source)).is === "list")
      this.heap.store(node, before, {
        value: this.heap.load(node, this.lastValueOf(source), ITEM),
      });
    this.assign(target, value);
    return value;
  }

  partOf(node: Node, value: Value, path: Path): Value {
    return path.reduce((whole, key) => this.partAt(node, whole, key), value);
  }

  private partAt(node: Node, whole: Value, key: string): Value {
    const position = resultAt(key);
    const own = position !== undefined && whole.is === "results" && whole.values[position];
    return own || (position === 0 ? whole : this.heap.load(node, whole, key));
  }

  assign(wrapped: Node, value: Value): void {
    const { program } = this.timeline;
    const target = program.dialect.unwrap(wrapped);
    const parts = program.dialect.parts(target);
    for (const { node, key, fallback } of parts ?? []) {
      const part =
        key === undefined ? this.either(node, [value], true) : this.partOf(node, value, [key]);
      this.assign(node, fallback ? this.either(node, [part, this.evaluate(fallback)]) : part);
    }
    const expr = parts ? undefined : program.expr(target);
    if (expr?.is === "name") {
      const own = bare(value);
      if (own.is === "member")
        this.heap.notePart(own.object, own.key, this.timeline.named(target, own.key, own));
      this.variables.write(target, value);
    } else if (expr?.is === "member") {
      const object = this.evaluate(expr.object);
      const named = this.timeline.named(target, expr.key, value);
      this.heap.store(target, object, { ...this.keyOf(expr), value: named });
    }
  }

  private keyOf({
    key,
    index,
  }: {
    key?: string | undefined;
    index?: Node | undefined;
  }): Omit<Field, "value"> {
    if (!index) return { key };
    const keyValue = this.evaluate(index);
    const constant = constantOf(keyValue);
    return constant === undefined || constant === null ? { keyValue } : { key: String(constant) };
  }

  private either(node: Node, values: Value[], isCopy?: boolean): Value {
    const options = values.map((value) => ({ value, via: this.timeline.now.region }));
    return this.timeline.make(node, { is: "join", options, isCopy });
  }

  /** Runs each side where the test allows it, and goes on where they meet. */
  private fork(test: Value, sides: [holds: boolean, run: () => Value][]): Option<Value>[] {
    const { timeline } = this;
    const { region } = timeline.now;
    const options = sides.map(([holds, run]) => {
      timeline.enter(timeline.region([region], { is: "test", value: test, holds }));
      return { value: run(), via: timeline.now.region };
    });
    timeline.enter(timeline.region(options.map(({ via }) => via)));
    return options;
  }

  private ofExpression(node: Node): Value {
    const { timeline } = this;
    const { program } = timeline;
    const expr = program.expr(node);
    switch (expr.is) {
      case "literal":
      case "regex":
        return timeline.make(node, { ...expr });
      case "name":
        return this.variables.read(node, expr.name);
      case "import":
        return timeline.make(node, { ...expr, name: expr.path.at(-1) ?? node.text });
      case "results":
        return timeline.make(node, {
          is: "results",
          values: expr.values.map((one) => this.evaluate(one)),
        });
      case "self":
        return this.self(node, program.dialect.ownerOfSelf(node), expr.isSuper);
      case "member":
        return this.ofMember(node, expr);
      case "call":
        return evaluateCall(this, node, expr);
      case "text":
        return this.ofText(node, expr);
      case "choice":
        return this.ofChoice(node, expr);
      case "list":
      case "record":
        return this.ofCollection(node, expr);
      case "operation":
        return this.ofOperation(node, expr);
      case "unknown":
        return this.ofUnknown(node);
      default: {
        const value = timeline.make(node, { is: expr.is });
        this.variables.capture(value);
        return value;
      }
    }
  }

  private ofUnknown(node: Node): Value {
    const values = node.children.map((child) => this.evaluate(child));
    const yields = this.timeline.program.dialect.yields(node);
    const [value] = values;
    if (yields && value) this.yielded.push({ value, spread: yields === "each" });
    return this.timeline.make(node, { is: "unknown" });
  }

  private ofMember(node: Node, expr: ExprOf<"member">): Value {
    const object = this.evaluate(expr.object);
    const { key = ITEM, keyValue } = this.keyOf(expr);
    const text = constantOf(object);
    const piece =
      typeof text === "string" && /^(?:\d+|length)$/.test(key)
        ? Reflect.get(Object(text), key)
        : undefined;
    if (piece !== undefined) return this.timeline.make(node, { is: "literal", value: piece });
    return this.heap.load(node, object, key, keyValue);
  }

  private ofText(node: Node, expr: ExprOf<"text">): Value {
    const { operator } = expr;
    const parts = expr.parts.map((part) => (typeof part === "string" ? part : this.evaluate(part)));
    const numbers = expr.numbers?.map((part) => this.evaluate(part)) ?? [];
    const constants = parts.map((part) => (typeof part === "string" ? part : constantOf(part)));
    const value = numbers.length > 0 ? undefined : foldText(constants, operator);
    return this.timeline.make(
      node,
      value === undefined ? { is: "text", parts, numbers, operator } : { is: "literal", value },
    );
  }

  private ofChoice(node: Node, { options, test, isCopy }: ExprOf<"choice">): Value {
    const [yes, no] = options;
    if (!test || !yes || !no)
      return this.either(
        node,
        options.map((one) => this.evaluate(one)),
        isCopy,
      );
    const condition = this.evaluate(test);
    const truth = truthOf(condition);
    if (truth !== undefined) {
      this.dead.push(truth ? no : yes);
      return this.evaluate(truth ? yes : no);
    }
    const sides = this.fork(condition, [
      [true, () => this.evaluate(yes)],
      [false, () => this.evaluate(no)],
    ]);
    return this.timeline.make(node, { is: "join", options: sides });
  }

  private ofShortCircuit(node: Node, operator: string, left: Node, right: Node): Value {
    const first = this.evaluate(left);
    const goesOn = operator === "and";
    const constant = constantOf(first);
    // `??` lowers to `or`, and differs from it for an empty value that is not null.
    if (constant !== undefined && (goesOn || constant || constant === null)) {
      if (Boolean(constant) === goesOn) return this.evaluate(right);
      this.dead.push(right);
      return first;
    }
    const sides = this.fork(first, [
      [!goesOn, () => first],
      [goesOn, () => this.evaluate(right)],
    ]);
    const operands = sides.map(({ value }) => value);
    return this.timeline.make(node, { is: "operation", operator, operands });
  }

  private ofOperation(node: Node, { operator, operands: nodes }: ExprOf<"operation">): Value {
    const { timeline } = this;
    const [left, right] = nodes;
    if (left && right && (operator === "and" || operator === "or"))
      return this.ofShortCircuit(node, operator, left, right);
    const operands = nodes.map((operand) => this.evaluate(operand));
    const constants = operands.map((operand) => constantOf(operand));
    const counts = left && (operator === "++" || operator === "--");
    const folded = counts
      ? foldOperation(operator.slice(1), [...constants, 1])
      : foldOperation(operator, constants);
    const unfolded = timeline.make(node, { is: "operation", operator, operands });
    const value =
      folded === undefined ? unfolded : timeline.make(node, { is: "literal", value: folded });
    if (counts) this.assign(left, value);
    if (operator === "delete") for (const target of nodes) this.remove(target);
    // Whether a count gives the old number or the new one depends on where its sign stands.
    return counts ? unfolded : value;
  }

  private remove(target: Node): void {
    const expr = this.timeline.program.expr(target);
    const owner = expr.is === "choice" ? expr.options[0] : undefined;
    if (owner) this.heap.shuffle(this.lastValueOf(owner));
    if (expr.is !== "member") return;
    const object = this.lastValueOf(expr.object);
    const value = this.timeline.make(target, { is: "literal", value: null });
    if (/^(?:\d+|\*)$/.test(expr.key)) this.heap.shuffle(object);
    else this.heap.store(target, object, { key: expr.key, value });
  }

  /** The items of a spread stand for themselves where each of them is known. */
  given(args: Argument[]): Given[] {
    return args.flatMap((arg) => {
      const value = this.evaluate(arg.value);
      return (arg.spread === true && this.heap.exactItems(value)) || [{ ...arg, value }];
    });
  }

  /** Evaluates a comprehension's item inside its loops and conditions. */
  private under([clause, ...rest]: Node[], item: () => Value): Value {
    const statement = clause && this.timeline.program.dialect.statement(clause);
    if (!statement) return item();
    const inner = (): Value => this.under(rest, item);
    if (statement.is === "loop" && statement.each) {
      const { target, source, path } = statement.each;
      this.assign(target, this.partOf(target, this.evaluate(source), path));
    }
    const test =
      statement.is === "if" && statement.arms[0] && this.evaluate(statement.arms[0].test);
    if (!test) return inner();
    return (
      this.fork(test, [
        [true, inner],
        [false, () => test],
      ])[0] as Option<Value>
    ).value;
  }

  private isLargeTable(node: Node): boolean {
    const { name } = this.timeline.program.dialect.kinds;
    return node.end - node.start > LONGEST_TABLE && node.findAll(anyKind(name)).length === 0;
  }

  private ofCollection(node: Node, expr: ExprOf<"list" | "record">): Value {
    const { timeline, heap } = this;
    if (node.children.length > 20 && this.isLargeTable(node))
      return timeline.make(node, { is: "fixed" });
    const { clauses = [] } = expr;
    const collection = this.under(clauses, () => {
      if (expr.is === "list") {
        const items = this.given(expr.items);
        const isExact = clauses.length === 0 && !items.some(({ spread }) => spread);
        return timeline.make(node, { is: "list", items, isExact });
      }
      const fields = expr.entries.map(({ key, keyNode, value, spread }) => ({
        ...this.keyOf({ key, index: key === undefined ? keyNode : undefined }),
        value: this.evaluate(value),
        spread,
      }));
      return timeline.make(node, { is: "record", fields });
    });
    for (const { key, value } of collection.is === "record" ? collection.fields : [])
      if (key) heap.notePart(collection, key, value);
    return heap.fresh(collection);
  }
}
