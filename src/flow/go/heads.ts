import type { Node } from "../../syntax/node.ts";
import type { Declarations } from "../ir/heads.ts";
import { CLASSES, FUNCTIONS, namesIn } from "./expressions.ts";
import { importedName } from "./packages.ts";

function namesOf(node: Node): string[] {
  if (node.kind === "import_spec") return [importedName(node)].filter((name) => name !== ".");
  const isSingle = CLASSES.has(node.kind) || FUNCTIONS.has(node.kind);
  const names = isSingle ? [node.field("name")] : namesIn(node);
  return names.flatMap((name) => name?.text ?? []);
}

function bodyOf(node: Node): Node | undefined {
  const type = node.field("type");
  const hasMembers = CLASSES.has(node.kind) && /^(?:struct|interface)_type$/.test(type?.kind ?? "");
  return hasMembers ? type : (node.field("body") ?? node.field("value"));
}

export const declarations: Declarations = {
  kinds: [
    "package_clause",
    "import_spec",
    "type_spec",
    "type_alias",
    "field_declaration",
    "method_elem",
    "type_elem",
    "function_declaration",
    "method_declaration",
    "var_spec",
  ],
  namesOf,
  bodyOf,
};
