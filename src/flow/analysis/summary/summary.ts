import { cached } from "../../../model/maps.ts";
import { contains, type Node } from "../../../syntax/node.ts";
import type { Action, Block, Test } from "../../ir/cfg.ts";
import type { Program } from "../../ir/program.ts";
import { Evaluator } from "./evaluate.ts";
import { constantOf, foldOperation, truthOf } from "./fold.ts";
import type { Heap } from "./heap.ts";
import { Timeline } from "./timeline.ts";
import { bare, type Condition, type Option, type Point, type Region, type Value } from "./value.ts";
import type { Variables } from "./variables.ts";

/**
 * What one function does, whoever calls it: the value of each expression, its result and its
 * changes to objects, in terms of its parameters. It depends on its own file's text alone.
 */
export class Summary {
  readonly program: Program;
  readonly fn: Node;
  readonly variables: Variables;
  readonly heap: Heap;
  /** The regions that begin with a condition. */
  readonly conditional: Region[];
  readonly self: Value;
  readonly result: Value;
  /** What it throws and may catch itself. */
  readonly thrown: Value[] = [];
  /** Where it returns. Unset for a function that never does. */
  readonly exit: Point | undefined;
  /** The exit, or failing that the last point that runs. */
  readonly end: Point;
  private readonly timeline: Timeline;
  private readonly evaluator: Evaluator;
  private readonly incoming = new Map<Block, Region[]>();
  private readonly loops = new Map<Block, Region>();
  private readonly items = new Map<Action, Value>();
  private readonly returned: Option<Value>[] = [];

  constructor(program: Program, fn: Node) {
    this.program = program;
    this.fn = fn;
    this.timeline = new Timeline(program, fn);
    this.evaluator = new Evaluator(this.timeline);
    this.variables = this.evaluator.variables;
    this.heap = this.evaluator.heap;
    this.conditional = this.timeline.conditional;
    this.self = this.evaluator.self(fn, fn);
    const { blocks, exit } = program.flowOf(fn);
    for (const block of blocks) this.run(block, block === blocks[0]);
    this.end = this.timeline.now;
    this.exit = this.incoming.has(exit) ? this.end : undefined;
    const { yielded } = this.evaluator;
    this.result = this.timeline.make(
      fn,
      yielded.length > 0
        ? { is: "list", items: yielded, isExact: false }
        : { is: "join", options: this.returned },
    );
  }

  /**
   * What an expression gives each time that it runs. One that stands outside the function's flow,
   * such as a parameter's default, is evaluated at its end.
   */
  valuesOf(wrapped: Node): { value: Value; at: Point }[] {
    const { seen, dead } = this.evaluator;
    const node = this.program.dialect.unwrap(wrapped);
    if (!seen.has(node) && !dead.some((span) => contains(span, node))) {
      this.timeline.goOn();
      this.evaluator.evaluate(node);
    }
    return seen.get(node) ?? [];
  }

  private lead(target: Block, region: Region): void {
    const loop = this.loops.get(target);
    if (loop) this.timeline.closeLoop(loop, [region]);
    else cached(this.incoming, target, () => []).push(region);
  }

  private skip({ actions, test, next }: Block): void {
    const nodes = [...actions.map(({ source }) => source), test?.is === "holds" && test.node];
    for (const node of nodes) if (node) this.evaluator.dead.push(node);
    for (const loop of next.flatMap((block) => this.loops.get(block) ?? []))
      this.timeline.closeLoop(loop, []);
  }

  private run(block: Block, isFirst: boolean): void {
    const { timeline } = this;
    const before = isFirst ? [timeline.now.region] : this.incoming.get(block);
    if (!before) {
      this.skip(block);
      return;
    }
    if (block.loop) this.loops.set(block, timeline.openLoop(before, block.loop));
    else timeline.enter(timeline.region(before));
    const mayThrow = (): void => {
      if (!block.catcher) return;
      this.lead(block.catcher, timeline.now.region);
      timeline.goOn();
    };
    mayThrow();
    for (const action of block.actions) {
      const value = this.perform(action);
      if (value && action.is === "throw" && block.catcher) this.thrown.push(value);
      mayThrow();
      if (value && bare(value).is === "call")
        timeline.goOn({ is: "completed", value: bare(value) });
      if (value && action.is === "return") this.returned.push({ value, via: timeline.now.region });
    }
    const conditions = block.test ? this.conditionsOf(block.test, block) : [];
    if (block.test) mayThrow();
    for (const [side, next] of block.next.entries()) {
      const condition = conditions[side];
      const { region } = timeline.now;
      if (condition !== "never")
        this.lead(next, condition ? timeline.region([region], condition) : region);
    }
  }

  private perform(action: Action): Value | undefined {
    const { evaluator } = this;
    if (action.is !== "bind")
      return action.source
        ? evaluator.evaluate(action.source)
        : this.timeline.make(this.fn, { is: "literal", value: null });
    const { target, source, path } = action;
    const item =
      this.items.get(action) ?? evaluator.partOf(target, evaluator.lastValueOf(source), path);
    evaluator.assign(target, item);
    return undefined;
  }

  private conditionsOf(test: Test, block: Block): (Condition | "never" | undefined)[] {
    const { evaluator } = this;
    if (test.is === "has-more") {
      const { target, source, path } = test.each;
      const value = evaluator.lastValueOf(source);
      const item = evaluator.partOf(target, value, path);
      this.items.set(test.each, item);
      return [undefined, { is: "exhausted", value, item, start: this.loops.get(block) as Region }];
    }
    const value = test.is === "holds" ? evaluator.evaluate(test.node) : this.equalsOneOf(test);
    const truth = truthOf(value);
    return [true, false].map((holds) =>
      truth === !holds ? "never" : { is: "test", value, holds },
    );
  }

  private equalsOneOf({ subject, values }: Extract<Test, { is: "equals" }>): Value {
    const { evaluator, timeline } = this;
    const tests = values.map((node): Value => {
      const operands = [evaluator.lastValueOf(subject), evaluator.evaluate(node)];
      // `switch (true)` chooses by each case's own test.
      if (constantOf(operands[0] as Value) === true) return operands[1] as Value;
      const value = foldOperation(
        "==",
        operands.map((operand) => constantOf(operand)),
      );
      return timeline.make(
        node,
        value === undefined
          ? { is: "operation", operator: "==", operands }
          : { is: "literal", value },
      );
    });
    const [first, ...others] = tests.filter((test) => truthOf(test) !== false);
    return others.reduce<Value>(
      (all, test) =>
        timeline.make(subject, { is: "operation", operator: "or", operands: [all, test] }),
      first ?? (tests[0] as Value),
    );
  }
}

const knownSummaries = (): Map<Node, Summary> => new Map();

export function summaryOf(program: Program, fn: Node): Summary {
  return cached(program.shared(knownSummaries), fn, () => new Summary(program, fn));
}

export const summaryAt = ({ region }: Point): Summary => summaryOf(region.program, region.fn);

export const valuesOf = (program: Program, node: Node): { value: Value; at: Point }[] =>
  summaryOf(program, program.ownerOf(node)).valuesOf(node);
