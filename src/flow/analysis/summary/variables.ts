import { cached } from "../../../model/maps.ts";
import { contains, type Node } from "../../../syntax/node.ts";
import type { Binding } from "../../ir/bindings.ts";
import type { Write } from "../../ir/dialect.ts";
import type { Program } from "../../ir/program.ts";
import { Slots, type Timeline } from "./timeline.ts";
import { bare, canHoldParts, type Point, type Value, type ValueOf } from "./value.ts";

/** A variable, or the name of a global. */
type Variable = Binding | string;

/** The function whose variable it is, or the file's root. */
export function ownerOfVariable(program: Program, { scope }: Binding): Node {
  return program.dialect.kinds.function.has(scope.kind) ? scope : program.ownerOf(scope);
}

/** An import, a function or a class, which is the same wherever it is read. */
export const isDeclared = ({ timing, from }: Write, program: Program): boolean =>
  timing === "entry" &&
  (from.is === "import" || (from.is === "value" && program.expr(from.node).is === "function"));

export const isSetElsewhere = ({ from, timing }: Write): boolean =>
  from.is === "unknown" && timing === "default";

/** The values of the variables that one function reads and writes. */
export class Variables {
  /** The points at which each inner function or class is made or named, and so may start to run. */
  readonly captures = new Map<Node, Point[]>();
  private readonly timeline: Timeline;
  private readonly entry: Point;
  private readonly slots: Slots<Variable, Value>;
  private readonly initials = new Map<Variable, Value>();
  private readonly firstNodes = new Map<Variable, Node>();
  private readonly firstValues = new Map<Binding, Value>();
  private readonly lastValues = new Map<Binding, Value>();
  private readonly sharing = new Map<Binding, boolean>();

  constructor(timeline: Timeline) {
    this.timeline = timeline;
    this.entry = timeline.now;
    this.slots = new Slots<Variable, Value>(timeline, {
      holdsVersions: false,
      initial: (variable) => this.initialOf(variable),
      join: (variable, options, region) => ({
        ...timeline.make(this.nodeOf(variable), { is: "join", options }),
        at: { region, time: 0 },
      }),
      isUntouched: (variable, loop) =>
        typeof variable !== "string" && !variable.writes.some(({ at }) => contains(loop, at)),
    });
  }

  private nodeOf(variable: Variable): Node {
    const own = typeof variable === "string" ? undefined : variable.writes[0]?.at;
    return this.firstNodes.get(variable) ?? own ?? this.timeline.fn;
  }

  initialOf(variable: Variable): Value {
    return cached(this.initials, variable, () => ({ ...this.onEntry(variable), at: this.entry }));
  }

  private onEntry(variable: Variable): Value {
    const { timeline } = this;
    const { program } = timeline;
    const node = this.nodeOf(variable);
    if (typeof variable === "string") return timeline.make(node, { is: "global", name: variable });
    const { writes } = variable;
    const isOwn = ownerOfVariable(program, variable) === timeline.fn;
    if (!isOwn && !(writes.length > 0 && writes.every((write) => isDeclared(write, program)))) {
      const [only, another] = writes;
      const given = only?.from.is === "value" && only.from.path.length === 0 && only.from.node;
      const { takesAddress } = program.dialect;
      const isFixed = !another && !(takesAddress && variable.reads.some(takesAddress));
      const expr = given && isFixed && only.timing === "statement" && program.expr(given);
      return timeline.make(
        node,
        expr && expr.is === "literal" ? { ...expr } : { is: "outer", binding: variable },
      );
    }
    const values = writes.flatMap((write) => this.declaredBy(variable, write) ?? []);
    const options = values.map((value) => ({ value, via: this.entry.region }));
    if (options.length > 1) return timeline.make(node, { is: "join", options });
    return values[0] ?? timeline.make(node, { is: "literal", value: null });
  }

  private declaredBy(binding: Binding, { from, at, timing }: Write): Value | undefined {
    const { timeline } = this;
    const { name } = binding;
    if (timing !== "entry") return undefined;
    if (from.is === "import") return timeline.make(this.nodeOf(binding), { ...from, name });
    if (from.is === "unknown") return timeline.make(at, { is: "unknown", label: `\`${name}\`` });
    if (from.is === "parameter") {
      const id = [this.idOfParameter(from.index), ...from.path].join(".");
      return timeline.make(at, { is: "parameter", parameter: from, binding }, id);
    }
    if (from.node !== at) return undefined;
    const { is } = timeline.program.expr(at);
    return timeline.make(at, { is: is === "function" || is === "class" ? is : "fixed" });
  }

  idOfParameter(index: number): string {
    return `${this.timeline.id}p${index}`;
  }

  private isShared(binding: Binding): boolean {
    const { program, fn } = this.timeline;
    return cached(this.sharing, binding, () => {
      const { writes, reads } = binding;
      if (writes.length > 0 && writes.every((write) => isDeclared(write, program))) return false;
      if (ownerOfVariable(program, binding) !== fn || writes.some(isSetElsewhere)) return true;
      const isInner = (node: Node): boolean => program.ownerOf(node) !== fn;
      return reads.some(isInner) || writes.some(({ at }) => isInner(at));
    });
  }

  capture(value: Value): void {
    const { is, node } = bare(value);
    if (is === "function" || is === "class")
      cached(this.captures, node, () => []).push(this.timeline.now);
  }

  valueAt(binding: Binding, at: Point): Value {
    return this.slots.read(binding, at);
  }

  /** A variable as code that runs later finds it. */
  sharedAtEnd(binding: Binding, end: Point): Value {
    return cached(this.lastValues, binding, () =>
      this.asShared(binding, this.valueAt(binding, end)),
    );
  }

  /** A parameter, with what inner functions do to it. */
  sharedInitial(binding: Binding): Value {
    return cached(this.firstValues, binding, () => this.asShared(binding, this.initialOf(binding)));
  }

  private asShared(binding: Binding, of: Value): Value {
    return this.timeline.make(of.node, { is: "shared", binding, of }, of.id, of.place);
  }

  outerValues(): ValueOf<"outer">[] {
    return [...this.initials.values()].filter((value) => value.is === "outer");
  }

  writesTo(binding: Binding): { time: number; value: Value }[] {
    return this.slots.history(binding);
  }

  read(node: Node, name: string): Value {
    const { timeline } = this;
    const binding = timeline.program.bindings.of(node);
    cached(this.firstNodes, binding ?? name, () => node);
    const own = this.slots.read(binding ?? name, timeline.now);
    this.capture(own);
    const value =
      binding && this.isShared(binding)
        ? timeline.make(node, { is: "shared", binding, of: own }, own.id, own.place)
        : own;
    return timeline.named(node, name, value);
  }

  write(node: Node, value: Value): void {
    const { timeline } = this;
    const binding = timeline.program.bindings.of(node);
    const first = binding?.writes[0];
    const type = first?.from.is === "parameter" ? undefined : first?.type;
    const { takesAddress } = timeline.program.dialect;
    // Only an object has versions, so a plain value that a pointer leads to is put into one.
    const isBoxed = takesAddress && !canHoldParts(value) && binding?.reads.some(takesAddress);
    const own = isBoxed
      ? timeline.make(node, { is: "list", items: [{ value }], isExact: false })
      : value;
    this.slots.write(binding ?? node.text, timeline.named(node, node.text, own, type));
  }
}
