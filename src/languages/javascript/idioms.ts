import type { Node } from "../../syntax/node.ts";
import type { Exported, Idioms } from "../contract/idioms.ts";
import { endpointsOf } from "./endpoints.ts";
import { pagesOf } from "./pages.ts";
import { review } from "./review.ts";

const named = (node: Node | undefined): Exported[] =>
  node && /identifier$|^default$/.test(node.kind) ? [{ node, name: node.text }] : [];

function exportedBy(statement: Node): Exported[] {
  if (/^export\s+default\b/.test(statement.text))
    return [{ node: statement.tokens[0] as Node, name: "default" }];
  const holder = statement.field("declaration") ?? statement.child("export_clause");
  const pieces = holder?.field("name") ? [holder] : (holder?.children ?? []);
  return pieces.flatMap((piece) => named(piece.field("alias") ?? piece.field("name")));
}

export const javascriptIdioms: Idioms = {
  exportsOf: ({ root }) =>
    root.children.filter(({ kind }) => kind === "export_statement").flatMap(exportedBy),
  canExportDefault: (path) => !/\.(?:svelte|vue|astro|html?)$/.test(path),
  security: {
    endpointsOf,
    pagesOf,
    variableNameKinds: [
      "identifier",
      "property_identifier",
      "shorthand_property_identifier",
      "shorthand_property_identifier_pattern",
      "string_fragment",
    ],
    fallbackKinds: [
      "binary_expression",
      "augmented_assignment_expression",
      "ternary_expression",
      "call_expression",
      "object_assignment_pattern",
      "pair_pattern",
      "pair",
    ],
    runsInBrowser: true,
    variablesAreSettings: false,
    optionsAreKeywords: false,
    middlewareCoversEarlierRoutes: false,
    shellReadsFirstItemOnly: false,
  },
  review,
};
