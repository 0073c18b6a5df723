import type { Span, TextEdit } from "../model/finding.ts";
import type { Node } from "../syntax/node.ts";
import type { Removals, Remover } from "./contract/removals.ts";

const REST_OF_LINE = /^[ \t]*[,;]?[ \t]*(?:\\|(?:\/\/|#).*|\/\*(?:(?!\*\/).)*\*\/[ \t]*)?$/;
const DIRECTIVE_ABOVE = /\/\/ *(?:@ts-|prettier-ignore|biome-ignore|\w+-disable-next-line).*\n\s*$/;

export const replaced = ({ start, end }: Span, text = ""): TextEdit => ({ start, end, text });

export class FileRemovals implements Removals {
  readonly text: string;
  private readonly nodes: Set<Node>;

  constructor(text: string, nodes: Node[]) {
    this.text = text;
    this.nodes = new Set(nodes);
  }

  readonly goes = (node: Node): boolean => this.nodes.has(node);

  holdsComment(node: Node): boolean {
    const ends = new Set([...this.nodes].map(({ end }) => end));
    const endOfCode = ({ start }: Node): number => this.text.slice(0, start).trimEnd().length;
    return node
      .comments()
      .some(
        (one) =>
          !ends.has(endOfCode(one)) || this.text.slice(endOfCode(one), one.start).includes("\n"),
      );
  }

  endOfLine({ end }: Span): number {
    const lineEnd = `${this.text}\n`.indexOf("\n", end);
    return REST_OF_LINE.test(this.text.slice(end, lineEnd)) ? lineEnd : end;
  }

  fromList(node: Node, items = node.parent?.children ?? []): TextEdit {
    const { text } = this;
    const at = items.indexOf(node);
    const [earlier, later] = [items.slice(0, at), items.slice(at + 1)];
    const [previous, next] = [earlier.at(-1), later[0]];
    const [kept, keptLater] = [earlier.toReversed(), later].map((some) =>
      some.find((one) => !this.goes(one)),
    );
    const joins = (a: Node, b: Node): boolean => !text.slice(a.end, b.start).includes("\n");
    // A comment between two items stays.
    const upTo = ({ start }: Node): number =>
      node.end + (/^[\s,;\\]*/.exec(text.slice(node.end, start))?.[0].length ?? 0);
    if (next && keptLater && joins(node, keptLater))
      return replaced({ start: node.start, end: upTo(next) });
    if (previous && kept && joins(kept, node))
      return replaced({ start: previous.end, end: node.end });

    const first = earlier.find((one) => joins(one, node)) ?? node;
    const last = later.findLast((one) => joins(node, one)) ?? node;
    const end = this.endOfLine(last);
    const endsList = !keptLater && !/^\s*,/.test(text.slice((items.at(-1) ?? node).end));
    const gap = kept && text.slice(kept.end, items[items.indexOf(kept) + 1]?.start);
    if (kept && endsList && /^,[\s\\]*$/.test(gap ?? "")) return replaced({ start: kept.end, end });
    const above = text.slice(Math.max(0, first.start - 300), first.start);
    if (next && first === last && /\S[ \t]*$/.test(above) && /^\s*,/.test(text.slice(node.end)))
      return replaced({ start: node.start, end: upTo(next) });
    return replaced({ start: first.start - (DIRECTIVE_ABOVE.exec(above)?.[0].length ?? 0), end });
  }
}

export function isBesideComma(node: Node): boolean {
  const tokens = node.parent?.tokens ?? [];
  const at = tokens.indexOf(node);
  return [tokens[at - 1], tokens[at + 1]].some((token) => token?.kind === ",");
}

/** For a language whose only fixes are imports and the user's own rules. */
export const removerOfBlocks: Remover = (node, removals) => {
  const parent = node.parent?.kind ?? "";
  if (isBesideComma(node) || /(?:block|body|_list|_group|program|_file)$/.test(parent))
    return removals.fromList(node);
  return replaced(node, node.kind.endsWith("_statement") ? "{}" : "");
};
