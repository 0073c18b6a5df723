import { countUpTo } from "../../model/lines.ts";
import { cached, once } from "../../model/maps.ts";
import type { Node } from "../../syntax/node.ts";

const WORD = /[\p{ID_Start}_$][\p{ID_Continue}$]*/gu;
const ASCII_WORD = /[A-Za-z_$][\w$]*/g;
const BEYOND_ASCII = /[^\0-\x7f]/;

/**
 * Finds the nodes that spell a word by way of the text. Asking the scanner would walk the whole
 * tree for each word, where this touches only the way down to each place.
 */
export class Words {
  private readonly root: Node;
  private readonly offsets: () => Map<string, number[]>;

  constructor(root: Node) {
    this.root = root;
    this.offsets = once(() => {
      const { text, start } = root;
      const offsets = new Map<string, number[]>();
      for (const { 0: word, index } of text.matchAll(BEYOND_ASCII.test(text) ? WORD : ASCII_WORD))
        cached(offsets, word, () => []).push(start + index);
      return offsets;
    });
  }

  /**
   * The smallest nodes whose whole text is the word, in the order of the text. `isWanted` chooses
   * among their offsets, before the tree is touched.
   */
  nodesOf(word: string, within: Node = this.root, isWanted?: (offset: number) => boolean): Node[] {
    const all = this.offsets().get(word.replace(/^#/, "")) ?? [];
    const [from, to] = [within.start, within.end].map((edge) => countUpTo(all, (at) => at < edge));
    const nodes: Node[] = [];
    for (const offset of all.slice(from, to)) {
      const node = isWanted?.(offset) === false ? undefined : descend(within, offset);
      if (node && node.end - node.start === word.length && node.text === word) nodes.push(node);
    }
    return nodes;
  }

  /** Whether the text has a word with no bracket after it. */
  standsUncalled(word: string): boolean {
    const next = (at: number): string => this.between(at + word.length, at + word.length + 1);
    return (
      this.offsets()
        .get(word)
        ?.some((at) => next(at) !== "(") ?? false
    );
  }

  /** The text between two offsets of the tree. */
  between(start: number, end: number): string {
    const { root } = this;
    return root.text.slice(Math.max(0, start - root.start), end - root.start);
  }
}

function childAt({ children }: Node, offset: number): Node | undefined {
  const child = children[countUpTo(children, ({ start }) => start <= offset) - 1];
  return child && child.end > offset ? child : undefined;
}

/** The smallest node at an offset, or the largest one there of these kinds. */
export function descend(top: Node, offset: number, stopsAt?: ReadonlySet<string>): Node {
  let node = top;
  for (let child = childAt(top, offset); child; child = childAt(child, offset)) {
    node = child;
    if (stopsAt?.has(node.kind)) break;
  }
  return node;
}
