import { countUpTo } from "../model/lines.ts";
import { cached } from "../model/maps.ts";
import { contains, type Node } from "../syntax/node.ts";
import type { Binding } from "./bindings.ts";
import type { Dialect, Write } from "./dialect.ts";

interface Timeline {
  /** Writes by statements, in the order in which they take effect. */
  ordered: Write[];
  initial: Write[];
  /** The statements and blocks after which the variable has certainly been replaced. */
  replacing: Set<Node>;
  byFunction: Map<Node | undefined, Write[]>;
}

/** Which writes of a variable can still be its value at a given read. */
export class Reaching {
  private readonly dialect: Dialect;
  private readonly timelines = new Map<Binding, Timeline>();

  constructor(dialect: Dialect) {
    this.dialect = dialect;
  }

  writesAt(binding: Binding, read: Node): Write[] {
    if (binding.writes.length < 2) return binding.writes;
    const timeline = cached(this.timelines, binding, () => this.timelineOf(binding));
    const { ordered } = timeline;
    const firstLater = countUpTo(ordered, (write) => write.at.end <= read.start);

    const found = new Set<Write>();
    let barrier: Node | undefined;
    for (let at = firstLater - 1; at >= 0; at--) {
      const write = ordered[at] as Write;
      if (barrier && !contains(barrier, write.at)) break;
      found.add(write);
      // An append reads the earlier value itself, so the writes before it are reached through it.
      if (write.timing === "append")
        return this.withLater(found, timeline, read, firstLater, undefined);
      barrier ??= this.replacementBefore(timeline, write, read);
    }
    if (!barrier) for (const write of timeline.initial) found.add(write);
    return this.withLater(found, timeline, read, firstLater, barrier);
  }

  /**
   * Adds the writes that come round in a loop, and those of other functions, which may run at any
   * time.
   */
  private withLater(
    found: Set<Write>,
    timeline: Timeline,
    read: Node,
    firstLater: number,
    barrier: Node | undefined,
  ): Write[] {
    const { kinds } = this.dialect;
    const ownFunction = read.closest(kinds.function);
    const barrierFunction = barrier?.closest(kinds.function);
    let loopEnd = 0;
    for (
      let loop = read.closest(kinds.loop);
      loop && !(barrier && contains(loop, barrier));
      loop = loop.closest(kinds.loop)
    ) {
      loopEnd = loop.end;
    }
    // A function that runs again sees what its own earlier run wrote to an outer variable.
    if (
      ownFunction &&
      barrierFunction !== ownFunction &&
      !timeline.initial.some(({ at }) => contains(ownFunction, at))
    ) {
      loopEnd = Math.max(loopEnd, ownFunction.end);
    }
    for (let at = firstLater; (timeline.ordered[at]?.at.end ?? Infinity) <= loopEnd; at++)
      found.add(timeline.ordered[at] as Write);

    if (barrier && barrierFunction === ownFunction && timeline.byFunction.size === 1)
      return [...found];
    for (const [fn, writes] of timeline.byFunction) {
      if (fn === ownFunction) continue;
      const isReplaced = (write: Write): boolean =>
        barrier !== undefined && fn === barrierFunction && write.at.end <= barrier.start;
      const isOuter = !fn || contains(fn, read);
      if (barrier && barrierFunction === ownFunction && isOuter) continue;
      for (const write of writes) if (!isReplaced(write)) found.add(write);
    }
    return [...found];
  }

  /**
   * The statement round this write that runs before the read on every path, if it replaces the
   * variable on every path.
   */
  private replacementBefore({ replacing }: Timeline, write: Write, read: Node): Node | undefined {
    let statement = write.at;
    while (statement.parent && !contains(statement.parent, read)) statement = statement.parent;
    const parentKind = statement.parent?.kind ?? "";
    const runsFirst =
      this.dialect.kinds.block.has(parentKind) || this.dialect.kinds.loop.has(parentKind);
    return runsFirst && replacing.has(statement) ? statement : undefined;
  }

  private timelineOf(binding: Binding): Timeline {
    const ordered = binding.writes
      .filter((write) => write.timing !== "entry")
      .sort((a, b) => a.at.end - b.at.end);
    const replacing = new Set<Node>();
    const byFunction = new Map<Node | undefined, Write[]>();
    for (const write of ordered) {
      cached(byFunction, write.at.closest(this.dialect.kinds.function), () => []).push(write);
      if (write.timing !== "default") this.markReplacing(write.at, replacing);
    }
    return {
      ordered,
      initial: binding.writes.filter((write) => write.timing === "entry"),
      replacing,
      byFunction,
    };
  }

  private markReplacing(start: Node, replacing: Set<Node>): void {
    const { dialect } = this;
    const { kinds } = dialect;
    for (let node: Node | undefined = start; node && !replacing.has(node); node = node.parent) {
      if (node !== start) {
        const arms = dialect.arms(node);
        const isPartial =
          kinds.branch.has(node.kind) || kinds.loop.has(node.kind) || kinds.function.has(node.kind);
        if (
          arms
            ? !(arms.length > 0 && arms.every((arm) => replacing.has(arm) || dialect.leaves(arm)))
            : isPartial
        )
          return;
      }
      replacing.add(node);
    }
  }
}
