import type { Node } from "../../syntax/node.ts";
import type { Declarations } from "../ir/typing.ts";
import { CLASSES, FUNCTIONS, namesIn } from "./expressions.ts";
import { importedName } from "./packages.ts";

function namesOf(node: Node): string[] {
  if (node.kind === "import_spec") return [importedName(node)].filter((name) => name !== ".");
  const isSingle = CLASSES.has(node.kind) || FUNCTIONS.has(node.kind);
  const names = isSingle ? [node.field("name")] : namesIn(node);
  return names.flatMap((name) => name?.text ?? []);
}

export const declarations: Declarations = {
  kinds: new Set([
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
  ]),
  namesOf,
};
