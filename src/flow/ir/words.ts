import { countUpTo } from "../../model/lines.ts";
import { cached, once } from "../../model/maps.ts";
import type { Node } from "../../syntax/node.ts";

const WORD = /[\p{ID_Start}_$][\p{ID_Continue}$]*/gu;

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
      const offsets = new Map<string, number[]>();
      for (const { 0: word, index } of root.text.matchAll(WORD))
        cached(offsets, word, () => []).push(root.start + index);
      return offsets;
    });
  }

  /** The smallest nodes whose whole text is the word, in the order of the text. */
  nodesOf(word: string, within: Node = this.root): Node[] {
    const all = this.offsets().get(word.replace(/^#/, "")) ?? [];
    const [from, to] = [within.start, within.end].map((edge) => countUpTo(all, (at) => at < edge));
    return all
      .slice(from, to)
      .map((offset) => leafAt(within, offset))
      .filter((node) => node.end - node.start === word.length && node.text === word);
  }
}

function leafAt(top: Node, offset: number): Node {
  for (let node = top; ; ) {
    const { children } = node;
    const child = children[countUpTo(children, ({ start }) => start <= offset) - 1];
    if (!child || child.end <= offset) return node;
    node = child;
  }
}
