import { TooComplex } from "../model/failure.ts";
import type { Span } from "../model/finding.ts";
import { withCheapPatterns } from "./cheap-patterns.ts";
import { commentKindsOf, type Grammar, type Matcher, type RawNode } from "./scanner.ts";

/** Each node that is looked at costs about 2 kB. */
const MOST_NODES = 200_000;
const NODES_BETWEEN_CLOCKS = 64;

/** What all nodes of one tree share. */
interface Tree {
  source: string;
  known: Map<number, Node>;
  deadline: number;
  commentKinds: string[];
}

/**
 * A syntax node that asks the scanner for each fact once and only on demand: walking a whole tree
 * through the scanner costs three times its parse. There is one object for each node, so nodes
 * compare with `===` and serve as map keys.
 */
export class Node implements Span {
  private readonly raw: RawNode;
  private readonly tree: Tree;
  private knownKind: string | undefined;
  private knownText: string | undefined;
  private knownSpan: Span | undefined;
  private knownParent: Node | null | undefined;
  private knownChildren: Node[] | undefined;
  private knownFields: Map<string, Node | null> | undefined;

  private constructor(raw: RawNode, tree: Tree) {
    this.raw = raw;
    this.tree = tree;
  }

  static rootOf(raw: RawNode, grammar: Grammar, source: string): Node {
    const commentKinds = commentKindsOf(grammar);
    const root = new Node(raw, { source, known: new Map(), deadline: Infinity, commentKinds });
    root.tree.known.set(raw.id(), root);
    return root;
  }

  /** From now on, asking for nodes of this tree fails once the time is up. */
  allow(ms: number): void {
    this.tree.deadline = Date.now() + ms;
  }

  private wrap(raw: RawNode): Node {
    const { known, deadline } = this.tree;
    const id = raw.id();
    const seen = known.get(id);
    if (seen) return seen;
    const isLate = known.size % NODES_BETWEEN_CLOCKS === 0 && Date.now() > deadline;
    if (isLate || known.size > MOST_NODES) throw new TooComplex();
    const node = new Node(raw, this.tree);
    known.set(id, node);
    return node;
  }

  private adopt(raw: RawNode): Node {
    const child = this.wrap(raw);
    child.knownParent = this;
    return child;
  }

  get kind(): string {
    this.knownKind ??= this.raw.kind();
    return this.knownKind;
  }

  get text(): string {
    this.knownText ??= this.tree.source.slice(this.start, this.end);
    return this.knownText;
  }

  get span(): Span {
    if (!this.knownSpan) {
      const { start, end } = this.raw.range();
      this.knownSpan = { start: start.index, end: end.index };
    }
    return this.knownSpan;
  }

  get start(): number {
    return this.span.start;
  }

  get end(): number {
    return this.span.end;
  }

  get parent(): Node | undefined {
    if (this.knownParent === undefined) {
      const raw = this.raw.parent();
      this.knownParent = raw ? this.wrap(raw) : null;
    }
    return this.knownParent ?? undefined;
  }

  /** Named children, without comments. */
  get children(): Node[] {
    this.knownChildren ??= this.raw
      .namedChildren()
      .map((raw) => this.adopt(raw))
      .filter(isCode);
    return this.knownChildren;
  }

  /** Every child, punctuation and keywords too, without comments. */
  get tokens(): Node[] {
    return this.raw
      .children()
      .map((raw) => this.adopt(raw))
      .filter(isCode);
  }

  field(name: string): Node | undefined {
    this.knownFields ??= new Map();
    let child = this.knownFields.get(name);
    if (child === undefined) {
      const raw = this.raw.field(name);
      child = raw ? this.adopt(raw) : null;
      this.knownFields.set(name, child);
    }
    return child ?? undefined;
  }

  child(kind: string): Node | undefined {
    return this.children.find((child) => child.kind === kind);
  }

  /** The nearest ancestor of one of these kinds. */
  closest(kinds: ReadonlySet<string>): Node | undefined {
    let ancestor = this.parent;
    while (ancestor && !kinds.has(ancestor.kind)) ancestor = ancestor.parent;
    return ancestor;
  }

  /** This node and its descendants that match an ast-grep rule, in source order. */
  findAll(rule: object): Node[] {
    if (Date.now() > this.tree.deadline) throw new TooComplex();
    return this.raw.findAll(withCheapPatterns(rule)).map((raw) => this.wrap(raw));
  }

  comments(): Node[] {
    return this.findAll(anyKind(this.tree.commentKinds));
  }

  /** The matches of a whole rule, each able to fill in a template that names its metavariables. */
  matches(matcher: Matcher): { node: Node; fill(template: string): string }[] {
    return this.raw.findAll(matcher).map((raw) => {
      const node = this.wrap(raw);
      const many = (name: string): string => {
        const spans = raw.getMultipleMatches(name).map((one) => this.wrap(one));
        return this.text.slice(
          (spans[0]?.start ?? 0) - this.start,
          (spans.at(-1)?.end ?? 0) - this.start,
        );
      };
      const captured = (whole: string, dollars: string, name: string): string =>
        dollars === "$$$"
          ? many(name)
          : (raw.getTransformed(name) ?? raw.getMatch(name)?.text() ?? whole);
      return {
        node,
        fill: (template) => template.replace(/(\$\$\$|\$)([A-Z_][A-Z\d_]*)/g, captured),
      };
    });
  }
}

const isCode = (node: Node): boolean =>
  !node.kind.endsWith("comment") && node.kind !== "line_continuation";

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function anyKind(kinds: Iterable<string>): object {
  return { any: [...kinds].map((kind) => ({ kind })) };
}
