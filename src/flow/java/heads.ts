import type { Node } from "../../syntax/node.ts";
import type { Declarations } from "../ir/typing.ts";
import { CLASSES, declaratorsOf, METHODS } from "./declarations.ts";

function namesOf(node: Node): string[] {
  if (node.kind === "import_declaration")
    return node.child("asterisk") ? [] : [node.children[0]?.text.replace(/.*\./, "") ?? ""];
  return [node, ...declaratorsOf(node)].flatMap((one) => one.field("name")?.text ?? []);
}

export const declarations: Declarations = {
  kinds: new Set([
    "package_declaration",
    "import_declaration",
    "field_declaration",
    "constant_declaration",
    ...CLASSES,
    ...METHODS,
  ]),
  namesOf,
};
