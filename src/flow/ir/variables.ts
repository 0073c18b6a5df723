import { cached } from "../../model/maps.ts";
import type { Node } from "../../syntax/node.ts";
import type { Dialect, Occurrence, Write } from "./dialect.ts";

/** A variable, or a field of a class. */
export interface Binding {
  name: string;
  scope: Node;
  writes: Write[];
  readonly reads: Node[];
  /** Code in other files can reach it. */
  exported: boolean;
}

export const isRead = ({ isReadToo, scope, writes, notLocalIn }: Occurrence): boolean =>
  !!isReadToo || !(scope || writes || notLocalIn);

class Variable implements Binding {
  readonly name: string;
  readonly scope: Node;
  readonly writes: Write[] = [];
  exported = false;
  private found: Node[] | undefined;
  private readonly find: ((binding: Binding) => Node[]) | undefined;

  constructor(name: string, scope: Node, find: Variable["find"]) {
    this.name = name;
    this.scope = scope;
    this.find = find;
  }

  get reads(): Node[] {
    this.found ??= this.find?.(this) ?? [];
    return this.found;
  }
}

/** The variables of one name in some code, and the occurrences that mean each. */
export class Variables {
  private readonly dialect: Dialect;
  private readonly byScope = new Map<Node, Binding>();
  private readonly byNode = new Map<Node, Binding | undefined>();
  /** The offset from which a scope's declaration holds. */
  private readonly starts = new Map<Node | undefined, number>();

  /**
   * `nodes` are in the order of the text, and `isWithin` tells the scopes that count. With
   * `readsOf`, the nodes need not hold the reads.
   */
  constructor(
    name: string,
    nodes: Node[],
    dialect: Dialect,
    isWithin: (scope: Node) => boolean,
    readsOf?: (binding: Binding) => Node[],
  ) {
    this.dialect = dialect;
    const occurrences = nodes.map((node) => dialect.occurrence(node));
    const notLocal = new Set(occurrences.map((one) => one?.notLocalIn));
    for (const { scope, since = 0 } of occurrences.filter((one) => one !== undefined)) {
      if (!scope || this.starts.has(scope)) continue;
      this.starts.set(scope, since);
      if (notLocal.has(scope) || !isWithin(scope)) continue;
      this.byScope.set(scope, new Variable(name, scope, readsOf));
    }
    for (const [at, node] of nodes.entries()) {
      const occurrence = occurrences[at];
      // A function's own name stands inside it, and is declared outside.
      const isOuter = occurrence?.scope && !isWithin(occurrence.scope);
      const binding = occurrence && !isOuter ? this.meantBy(node, occurrence) : undefined;
      this.byNode.set(node, binding);
      if (!occurrence || !binding) continue;
      binding.exported ||= occurrence.exported ?? false;
      binding.writes.push(...(occurrence.writes ?? []));
      if (!readsOf && isRead(occurrence)) binding.reads.push(node);
    }
  }

  private meantBy(node: Node, { scope }: Occurrence): Binding | undefined {
    const own = scope && this.byScope.get(scope);
    if (own || this.byScope.size === 0) return own;
    for (let around: Node | undefined = node; around; around = around.parent) {
      const binding = this.byScope.get(around);
      if (binding && (this.starts.get(around) as number) <= node.start) return binding;
    }
    return undefined;
  }

  at(node: Node): Binding | undefined {
    return cached(this.byNode, node, () => {
      const occurrence = this.byScope.size > 0 && this.dialect.occurrence(node);
      return occurrence ? this.meantBy(node, occurrence) : undefined;
    });
  }

  declaredIn(scope: Node): Binding | undefined {
    return this.byScope.get(scope);
  }
}
