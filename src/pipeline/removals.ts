import { languageFor } from "../languages/index.ts";
import { FileRemovals, removerOfBlocks } from "../languages/removals.ts";
import { scriptOf } from "../languages/scripts.ts";
import type { Span, TextEdit } from "../model/finding.ts";
import { contains, type Node } from "../syntax/node.ts";
import { withParsed } from "../syntax/parse.ts";

/**
 * Turns each deletion of whole statements or items into the edit that leaves sound code round it.
 * One that has no such edit is dropped, and its finding stays.
 */
export async function completed(
  path: string,
  text: string,
  edits: TextEdit[],
): Promise<TextEdit[]> {
  const deletions = edits.filter((edit) => edit.text === "");
  const script = deletions.length > 0 && (await scriptOf(path, text));
  if (!script) return edits;
  const remove = (await languageFor(script.syntax).remover?.()) ?? removerOfBlocks;
  const inFile = ({ start, end }: Span): Span => ({
    start: script.toFile(start),
    end: script.toFile(start) + end - start,
  });
  const nodesIn = (span: Span, parent: Node): Node[] =>
    parent.children.flatMap((node) => {
      const own = inFile(node);
      if (own.end <= span.start || span.end <= own.start) return [];
      const isWhole = contains(span, own) && !/^(?:block|statement_list)$/.test(node.kind);
      return isWhole ? [node] : nodesIn(span, node);
    });
  return withParsed(
    script.syntax,
    script.text,
    () => true,
    ({ root }) => {
      const nodes = deletions
        .flatMap((edit) => nodesIn(edit, root))
        .map((node) => (node.parent?.kind === "expression_statement" ? node.parent : node));
      const removals = new FileRemovals(script.text, nodes);
      const whole = nodes
        .flatMap((node) => remove(node, removals) ?? [])
        .flatMap((edit) => {
          const { start, end } = inFile(edit);
          const isFaithful = text.slice(start, end) === script.text.slice(edit.start, edit.end);
          return isFaithful ? [{ start, end, text: edit.text }] : [];
        });
      // A user's rule may also delete a comment or a keyword.
      const others = edits.filter((edit) => edit.text !== "" || nodesIn(edit, root).length === 0);
      return [...others, ...whole];
    },
  );
}
