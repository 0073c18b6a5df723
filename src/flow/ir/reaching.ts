import { countUpTo } from "../../model/lines.ts";
import { cached, groupBy } from "../../model/maps.ts";
import type { Node } from "../../syntax/node.ts";
import type { Binding } from "./bindings.ts";
import type { Block, ControlFlow } from "./cfg.ts";
import type { Dialect, Write } from "./dialect.ts";

interface Layout {
  /** The code of every action and test, in the order of the text. */
  pieces: { node: Node; block: Block }[];
  before: Map<Block, Block[]>;
}

function layoutOf({ blocks }: ControlFlow): Layout {
  const pieces: Layout["pieces"] = [];
  const before = new Map<Block, Block[]>();
  for (const block of blocks) {
    const nodes = block.actions.map((one) => (one.is === "bind" ? one.target : one.source));
    if (block.test?.is === "holds") nodes.push(block.test.node);
    for (const node of nodes) if (node) pieces.push({ node, block });
    for (const next of block.next) cached(before, next, () => []).push(block);
    if (block.catcher) cached(before, block.catcher, () => []).push(block);
  }
  return { pieces: pieces.sort((a, b) => a.node.start - b.node.start), before };
}

/** Which writes of a variable can still be its value at a given read. */
export class Reaching {
  private readonly dialect: Dialect;
  private readonly flowOf: (owner: Node) => ControlFlow;
  private readonly ownerOf: (node: Node) => Node;
  private readonly layouts = new Map<Node, Layout>();
  private readonly placed = new Map<Binding, Map<Block | undefined, Write[]>>();

  constructor(dialect: Dialect, flowOf: Reaching["flowOf"], ownerOf: Reaching["ownerOf"]) {
    this.dialect = dialect;
    this.flowOf = flowOf;
    this.ownerOf = ownerOf;
  }

  writesAt(binding: Binding, read: Node): Write[] {
    const { writes } = binding;
    if (writes.length < 2) return writes;
    const owner = this.ownerOf(read);
    const byBlock = cached(this.placed, binding, () =>
      groupBy(writes, ({ at, timing }) => (timing === "entry" ? undefined : this.blockAt(at))),
    );
    const found = new Set<Write>();
    const { before } = this.layoutFor(owner);
    const start = this.blockAt(read);
    const seen = new Set<Block>();
    let reachesEntry = !start;
    const look = (block: Block, end: number): void => {
      const earlier = (byBlock.get(block) ?? []).filter(({ at }) => at.end <= end);
      for (const write of earlier.toReversed()) {
        found.add(write);
        if (this.replaces(write)) return;
      }
      reachesEntry ||= block === this.flowOf(owner).blocks[0];
      for (const other of before.get(block) ?? []) seen.add(other);
    };
    if (start) look(start, read.start);
    for (const block of seen) look(block, Infinity);
    // Another function may have run at any time, and this one may have run before.
    const isOutside = ({ at, timing }: Write): boolean =>
      timing === "entry" || timing === "default" || this.ownerOf(at) !== owner;
    return [...new Set([...found, ...(reachesEntry ? writes.filter(isOutside) : [])])];
  }

  private replaces({ at, timing }: Write): boolean {
    const { branch, block } = this.dialect.kinds;
    for (let node = at.parent; node && !block.has(node.kind); node = node.parent)
      if (branch.has(node.kind)) return false;
    return timing !== "default";
  }

  private layoutFor(owner: Node): Layout {
    return cached(this.layouts, owner, () => layoutOf(this.flowOf(owner)));
  }

  private blockAt(node: Node): Block | undefined {
    const { pieces } = this.layoutFor(this.ownerOf(node));
    const piece = pieces[countUpTo(pieces, (one) => one.node.start < node.end) - 1];
    return piece && piece.node.end > node.start ? piece.block : undefined;
  }
}
