import type { TextEdit } from "../../model/finding.ts";
import type { Node } from "../../syntax/node.ts";
import { effectsOf, negated, soleEffectOf } from "../conditions.ts";
import type { Removals, Remover } from "../contract/removals.ts";
import { isBesideComma, replaced } from "../removals.ts";

const clausesOf = (node: Node): Node[] =>
  node.children.filter(({ kind }) => kind.endsWith("_clause"));

/** A loop's variables outlive it. */
function leavesNames(loop: Node, { text }: Removals): boolean {
  const later = new Set(text.slice(loop.end).match(/\w+/g));
  return (loop.field("left")?.text.match(/\w+/g) ?? []).some((name) => later.has(name));
}

/** Whether nothing would be left of a statement or a clause that is worth keeping. */
function vanishes(node: Node, removals: Removals): boolean {
  if (removals.goes(node)) return true;
  const allVanish = (parts: Node[]): boolean =>
    parts.length > 0 && parts.every((part) => vanishes(part, removals));
  if (node.kind === "block") return allVanish(node.children);
  if (!/^(?:if_statement|for_statement|(?:elif|else|finally)_clause)$/.test(node.kind))
    return false;
  const siblings = node.kind.endsWith("_clause") && node.parent ? clausesOf(node.parent) : [];
  const later = siblings.slice(siblings.indexOf(node) + 1);
  const tested = node.field("condition") ?? node.field("right");
  return (
    allVanish([...node.children.filter(({ kind }) => kind === "block"), ...clausesOf(node)]) &&
    later.every((clause) => vanishes(clause, removals)) &&
    !(tested && effectsOf(tested).length > 0) &&
    !(node.kind === "finally_clause" && siblings.length === 1) &&
    !(node.kind === "for_statement" && leavesNames(node, removals)) &&
    !removals.holdsComment(node)
  );
}

/** For an `if` whose first branch goes. */
function withoutBranch(choice: Node, removals: Removals): TextEdit | undefined {
  const condition = choice.field("condition");
  const [clause] = clausesOf(choice);
  if (!condition) return undefined;
  if (!clause) {
    const effect = !removals.holdsComment(choice) && soleEffectOf(condition);
    return effect ? replaced(choice, effect.text) : undefined;
  }
  const isCommented = removals.text.slice(condition.end, clause.start).includes("#");
  const keyword = clause.kind === "else_clause" && !isCommented && clause.tokens[0];
  return keyword && !condition.text.includes("\n")
    ? replaced({ start: choice.start, end: keyword.end }, `if ${negated(condition, "not ")}`)
    : undefined;
}

function withoutStatement(node: Node, removals: Removals): TextEdit | undefined {
  const { parent } = node;
  if (!parent) return undefined;
  if (vanishes(parent, removals)) return withoutStatement(parent, removals);
  if (node.kind !== "block") return removals.fromList(node);
  const shorter = parent.kind === "if_statement" && withoutBranch(parent, removals);
  if (shorter) return shorter;
  const [first = node, last = first] = [node.children[0], node.children.at(-1)];
  const span = { start: first.start, end: removals.endOfLine(last) };
  const comments = removals.text.slice(span.start, span.end).match(/(?<=\n[ \t]*)#.*\n[ \t]*/g);
  return replaced(span, `${comments?.join("") ?? ""}pass`);
}

export const pythonRemover: Remover = (node, removals) => {
  const { parent } = node;
  if (node.kind.endsWith("_statement")) return withoutStatement(node, removals);
  if (!parent || !isBesideComma(node))
    return replaced(node, parent?.kind === "lambda" ? "None" : "");
  return removals.fromList(
    node,
    parent.children.filter((item) => item !== parent.field("module_name")),
  );
};
