import type { Node } from "../../syntax/node.ts";
import type { Dialect, Member, Source } from "../ir/dialect.ts";
import {
  annotationLike,
  bodyOf,
  CLASSES,
  declaratorsOf,
  hasModifier,
  isStaticField,
} from "./declarations.ts";
import { valueFrom, writeOf } from "./occurrences.ts";

export const CONSTRUCTOR = "<init>";

const UNKNOWN: Source = { is: "unknown" };

function member(name: string, at: Node, from: Source, type?: Node): Member {
  const isPrivate = hasModifier(
    at.kind === "variable_declarator" ? (at.parent as Node) : at,
    "private",
  );
  return { name, write: writeOf(at, from, { timing: "entry", type }), isPrivate };
}

/** Whether Lombok writes a constructor that takes this field. */
function isFilled(classNode: Node, field: Node): boolean {
  const makers = hasModifier(field, "final")
    ? /^(?:(?:All|Required)ArgsConstructor|Value|Data)$/
    : /^(?:AllArgsConstructor|Value)$/;
  return !isStaticField(field) && !!annotationLike(classNode, makers);
}

function fieldOf(classNode: Node, field: Node, declarator: Node): Member {
  const name = declarator.field("name")?.text ?? "";
  // What the operator sets counts as a constant.
  const setting = annotationLike(field, /^Value$/)?.field("arguments")?.children[0];
  const value = declarator.field("value") ?? setting;
  // One that the class never sets is set by a framework, or by other code.
  const isSetHere = (): boolean =>
    new RegExp(`\\b${name.replaceAll("$", "\\$")}\\s*=[^=]`).test(classNode.text);
  const from = value || isSetHere() ? valueFrom(value ?? declarator) : UNKNOWN;
  const filled = !value && isFilled(classNode, field) ? { fallback: undefined } : undefined;
  return { ...member(name, declarator, from, field.field("type")), filled };
}

/** Fields come first, since a method may have a field's name. */
export function members(classNode: Node): Member[] {
  const body = bodyOf(classNode);
  const nameOf = (node: Node): string => node.field("name")?.text ?? "";
  const components = (classNode.field("parameters")?.children ?? []).map((node) => ({
    ...member(nameOf(node), node, UNKNOWN, node.field("type")),
    filled: { fallback: undefined },
  }));
  const fields = body
    .filter(({ kind }) => kind === "field_declaration" || kind === "constant_declaration")
    .flatMap((field) =>
      declaratorsOf(field).map((declarator) => fieldOf(classNode, field, declarator)),
    );
  const others = body.flatMap((node) => {
    if (node.kind === "constructor_declaration")
      return [member(CONSTRUCTOR, node, valueFrom(node))];
    if (node.kind === "enum_constant")
      return [member(nameOf(node), node, valueFrom(node), classNode)];
    return node.kind === "method_declaration" || CLASSES.has(node.kind)
      ? [member(nameOf(node), node, valueFrom(node))]
      : [];
  });
  return [...components, ...fields, ...others];
}

/** Interfaces count as bases, since they have constants and methods with code. */
export function heritage(classNode: Node): ReturnType<Dialect["heritage"]> {
  const listed =
    (classNode.field("interfaces") ?? classNode.child("extends_interfaces"))?.children[0]
      ?.children ?? [];
  return { bases: [...(classNode.field("superclass")?.children ?? []), ...listed], interfaces: [] };
}
