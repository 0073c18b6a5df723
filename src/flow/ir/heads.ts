import { anyKind, type Node } from "../../syntax/node.ts";
import { withoutLayout } from "../../syntax/normal-form.ts";
import type { Program } from "./program.ts";

/** What a declaration tells other code, which is all of it but its body or its value. */
export interface Head {
  /** None for one that bears on any name, as a package clause does. */
  names: string[];
  /** The class or the type that it stands in. */
  owner: string | undefined;
  isImport: boolean;
  text: string;
}

/** How a typed language writes the declarations that stand outside its functions. */
export interface Declarations {
  kinds: string[];
  namesOf(declaration: Node): string[];
  /** The body or the value, with which the head ends. */
  bodyOf(declaration: Node): Node | undefined;
}

/** A file's heads. A language whose compiler enforces no types has none. */
export function headsOf(program: Program): Head[] {
  const { root, dialect } = program;
  const declarations = dialect.typing?.declarations;
  if (!declarations) return [];
  return root
    .findAll(anyKind(declarations.kinds))
    .filter((node) => program.ownerOf(node) === root)
    .map((node) => {
      const end = declarations.bodyOf(node)?.start ?? node.end;
      return {
        names: declarations.namesOf(node),
        owner: node.closest(dialect.kinds.class)?.field("name")?.text,
        isImport: node.kind.startsWith("import"),
        text: withoutLayout(node.text.slice(0, end - node.start)),
      };
    });
}
