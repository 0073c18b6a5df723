import type { TextEdit } from "../../model/finding.ts";
import type { Node } from "../../syntax/node.ts";
import { effectsOf, negated, soleEffectOf, unwrapped } from "../conditions.ts";
import type { Removals, Remover } from "../contract/removals.ts";
import { isBesideComma, replaced } from "../removals.ts";

const LISTS = /^(?:program|statement_block|switch_case|switch_default)$/;
/** Code with no semicolons puts one before a bracket, where the parser gives it to the line above. */
const GUARD = /\s*\n\s*;$/;
const CONTINUES = /^[([`+\-/<]/;
const ENDS_BY_ITSELF =
  /^(?:statement_block|(?:function|class)_declaration|(?:try|switch)_statement)$/;

/** Whether a loop changes nothing but its own variables. */
function onlyCounts(loop: Node): boolean {
  if (loop.kind === "for_in_statement")
    return (
      /^for\s*\(\s*(?:const|let)\b/.test(loop.text) &&
      effectsOf(loop.field("right") ?? loop).length === 0
    );
  const counter = /^for\s*\(\s*let (\w+)/.exec(loop.text)?.[1];
  const effects = loop.children.filter((part) => part !== loop.field("body")).flatMap(effectsOf);
  return (
    !!counter &&
    effects.every(
      ({ kind, children }) => /^(?:upd|aug)/.test(kind) && children[0]?.text === counter,
    )
  );
}

/** Whether nothing would be left of a statement that is worth keeping. */
function vanishes(node: Node | undefined, removals: Removals): boolean {
  if (!node || removals.goes(node)) return true;
  const allVanish = (parts: (Node | undefined)[]): boolean =>
    parts.every((part) => vanishes(part, removals)) && !removals.holdsComment(node);
  switch (node.kind) {
    case "statement_block":
    case "else_clause":
      return node.children.length > 0 && allVanish(node.children);
    case "if_statement":
      return (
        allVanish([node.field("consequence"), node.field("alternative")]) &&
        effectsOf(node.field("condition") ?? node).length === 0
      );
    case "for_statement":
    case "for_in_statement":
      return allVanish([node.field("body")]) && onlyCounts(node);
    case "labeled_statement":
      return allVanish([node.field("body")]);
    default:
      return false;
  }
}

/** Whether an `else` follows, which an `if` that loses its own would take. */
const isBeforeElse = ({ end }: Node, { text }: Removals): boolean =>
  /^(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*else\b/.test(text.slice(end, end + 500));

/** Whether a statement with no semicolon would take the next line as its continuation. */
function isOpen(node: Node): boolean {
  if (node.text.endsWith(";") || ENDS_BY_ITSELF.test(node.kind)) return false;
  const last = node.children.at(-1);
  return !last || !/^(?:if|else|for|while|labeled|export)_/.test(node.kind) || isOpen(last);
}

/** Whether an open statement that ended here would run on into what follows. */
function runsOn({ end }: Node, { text }: Removals): boolean {
  const gap = /(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*/y;
  gap.lastIndex = end;
  const space = gap.exec(text)?.[0] ?? "";
  const next = text.charAt(end + space.length);
  return space.includes("\n") ? CONTINUES.test(next) : /[^;}]/.test(next);
}

function keepingGuard(edit: TextEdit | undefined, { text }: Removals): TextEdit | undefined {
  const guard = edit && GUARD.exec(text.slice(edit.start, edit.end))?.[0];
  return guard && !edit.text.endsWith(";") ? { ...edit, end: edit.end - guard.length } : edit;
}

function fromStatements(node: Node, parent: Node, removals: Removals): TextEdit {
  const { text } = removals;
  const all = parent.children.filter((one) => one !== parent.field("value"));
  const stays = (one: Node): boolean => one !== node && !vanishes(one, removals);
  if (GUARD.test(node.text)) return replaced(node);
  const at = all.indexOf(node);
  const [before, after] = [all.slice(0, at).findLast(stays), all[at + 1]];
  if (before && after && CONTINUES.test(after.text) && isOpen(before)) {
    const between = text.slice(removals.endOfLine(node), after.start).trimStart();
    return replaced({ start: node.start, end: after.start }, `${between};`);
  }
  return removals.fromList(node, all);
}

/** For an `if` whose first branch goes. */
function withoutBranch(choice: Node, removals: Removals): TextEdit | undefined {
  const [condition, alternative] = [choice.field("condition"), choice.field("alternative")];
  const other = alternative?.children[0];
  if (!condition || removals.holdsComment(choice.field("consequence") ?? choice)) return undefined;
  if (!other || vanishes(alternative, removals)) {
    const effect = !removals.holdsComment(choice) && soleEffectOf(condition);
    const semicolon =
      !GUARD.test(choice.text) && (/;[\s}]*$/.test(choice.text) || runsOn(choice, removals))
        ? ";"
        : "";
    return effect ? replaced(choice, effect.text + semicolon) : undefined;
  }
  const isCommented = choice
    .comments()
    .some(
      ({ start }) =>
        start > removals.endOfLine(choice.field("consequence") ?? choice) && start < other.start,
    );
  if (isCommented || isBeforeElse(choice, removals)) return undefined;
  const opposite = negated(condition, "!");
  const second = other.kind === "if_statement" ? other.field("condition") : undefined;
  if (!second) return replaced({ start: condition.start, end: other.start }, `(${opposite}) `);
  if (other.field("alternative")) return undefined;
  const both = [opposite, unwrapped(second).text].map((part) =>
    /\|\||\?(?!\.)|[^=!<>]=[^=]|,|\byield\b/.test(part) ? `(${part})` : part,
  );
  return replaced({ start: condition.start, end: second.end }, `(${both.join(" && ")})`);
}

function withoutStatement(node: Node, removals: Removals): TextEdit | undefined {
  const { parent } = node;
  if (!parent) return undefined;
  if (vanishes(parent, removals)) return withoutStatement(parent, removals);
  if (LISTS.test(parent.kind)) return fromStatements(node, parent, removals);
  const from = (earlier: Node | undefined, clause: Node): TextEdit => {
    const gap = removals.text.slice(earlier?.end, clause.start);
    const start = clause.start - (gap.length - gap.trimEnd().length);
    const mustClose =
      !!earlier && isOpen(earlier) && !GUARD.test(clause.text) && runsOn(clause, removals);
    if (!mustClose) return replaced({ start, end: clause.end });
    return replaced({ start: earlier.end, end: clause.end }, `;${gap.trimEnd()}`);
  };
  if (node.kind === "else_clause")
    return isBeforeElse(parent, removals) ? undefined : from(parent.field("consequence"), node);
  if (parent.kind === "if_statement") return withoutBranch(parent, removals);
  const handler = parent.kind === "finally_clause" && parent.parent?.field("handler");
  return handler ? from(handler, parent) : replaced(node, "{}");
}

export const javascriptRemover: Remover = (node, removals) => {
  const { parent } = node;
  if (parent?.kind === "named_imports" && parent.children.every(removals.goes))
    return removals.fromList(parent);
  if (isBesideComma(node)) return removals.fromList(node);
  if (/_(?:statement|declaration)$/.test(node.kind))
    return keepingGuard(withoutStatement(node, removals), removals);
  return replaced(node, parent?.kind === "arrow_function" ? "{}" : "");
};
