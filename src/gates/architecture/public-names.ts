import type { Program } from "../../flow/index.ts";
import { anyKind, type Node } from "../../syntax/node.ts";
import type { Family } from "../../syntax/script.ts";

const GO_DECLARATIONS = [
  "function_declaration",
  "type_spec",
  "type_alias",
  "var_spec",
  "const_spec",
];

const READERS: Partial<Record<Family, (root: Node) => Node[]>> = {
  go: (root) =>
    root.findAll({
      regex: "^\\p{Lu}",
      any: [
        { kind: "identifier", inside: anyKind(GO_DECLARATIONS) },
        {
          kind: "type_identifier",
          inside: { ...anyKind(["type_spec", "type_alias"]), field: "name" },
        },
      ],
      not: { inside: { kind: "block", stopBy: "end" } },
    }),
  java: (root) =>
    root.children
      .filter((type) => type.child("modifiers")?.text.split(/\s+/).includes("public"))
      .flatMap((type) => type.field("name") ?? []),
};

/** What a file offers other packages, in a language that has no statement for exporting. */
export function publicNames({
  root,
  dialect,
}: Program): { node: Node; name: string }[] | undefined {
  return READERS[dialect.family]?.(root).map((node) => ({ node, name: node.text }));
}
