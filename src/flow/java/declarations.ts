import type { Node } from "../../syntax/node.ts";

export const METHODS = new Set([
  "method_declaration",
  "constructor_declaration",
  "compact_constructor_declaration",
]);
export const FUNCTIONS = new Set([...METHODS, "lambda_expression"]);
export const CLASSES = new Set([
  "class_declaration",
  "interface_declaration",
  "enum_declaration",
  "record_declaration",
]);

export const hasModifier = (declaration: Node, word: string): boolean =>
  !!declaration.child("modifiers")?.tokens.some(({ kind }) => kind === word);

export const annotationsOf = (declaration: Node | undefined): Node[] =>
  declaration?.child("modifiers")?.children ?? [];

/** The first annotation whose name, without its package, matches. */
export const annotationLike = (declaration: Node | undefined, pattern: RegExp): Node | undefined =>
  annotationsOf(declaration).find((one) =>
    pattern.test(one.field("name")?.text.replace(/.*\./, "") ?? ""),
  );

export const isStaticField = (declaration: Node): boolean =>
  declaration.kind === "constant_declaration" ||
  (declaration.kind === "field_declaration" && hasModifier(declaration, "static"));

export const declaratorsOf = (declaration: Node): Node[] =>
  declaration.children.filter(({ kind }) => kind === "variable_declarator");

/** What stands in the body of a class. */
export const bodyOf = (classNode: Node): Node[] =>
  (classNode.field("body")?.children ?? []).flatMap((node) =>
    node.kind === "enum_body_declarations" ? node.children : [node],
  );

/** A lambda and an anonymous class mostly mean the object of the method round them. */
export function ownerOfSelf(self: Node): Node | undefined {
  for (let node = self.parent; node; node = node.parent) {
    const isOfAnonymous = node.parent?.parent?.kind === "object_creation_expression";
    if (CLASSES.has(node.kind) || (METHODS.has(node.kind) && !isOfAnonymous)) return node;
  }
  return undefined;
}

/** Whether an identifier only labels something, and so stands for no value. */
export function isLabel(name: Node): boolean {
  const parent = name.parent as Node;
  switch (parent.kind) {
    case "field_access":
    case "method_reference":
    case "scoped_type_identifier":
      return parent.children[0] !== name;
    case "variable_declarator":
      return (
        parent.field("name") === name &&
        parent.parent?.kind === "field_declaration" &&
        !isStaticField(parent.parent)
      );
    case "element_value_pair":
      return parent.field("key") === name;
    case "enum_constant":
      return parent.field("name") === name;
    default:
      return METHODS.has(parent.kind)
        ? parent.field("name") === name
        : /^(?:scoped_identifier|(?:import|package)_declaration|(?:labeled|break|continue)_statement)$/.test(
            parent.kind,
          );
  }
}

/** A block that runs outside any method may declare names for the lambdas in it. */
export function outerNames(node: Node): string[] {
  if (node.kind === "program") return node.children.flatMap(outerNames);
  if (CLASSES.has(node.kind))
    return [node.field("name")?.text ?? "", ...bodyOf(node).flatMap(outerNames)];
  const declarators = /^(?:block|static_initializer)$/.test(node.kind)
    ? node.findAll({ kind: "variable_declarator" })
    : isStaticField(node)
      ? declaratorsOf(node)
      : [];
  return declarators.map((one) => one.field("name")?.text ?? "");
}
