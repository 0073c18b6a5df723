import type { Node } from "../../syntax/node.ts";
import type { Exported, Idioms } from "../contract/idioms.ts";
import { endpointsOf } from "./endpoints.ts";
import { pagesOf } from "./pages.ts";
import { review } from "./review.ts";

function exportedBy(statement: Node): Exported[] {
  const node = (statement.field("definition") ?? statement).field("name");
  const isPublic = node?.kind === "identifier" && !node.text.startsWith("_");
  return isPublic ? [{ node, name: node.text }] : [];
}

/** `decode` with a key and algorithms is the call that verifies. */
function verifiesByDecoding(scope: Node): boolean {
  const decodes = scope.findAll({
    kind: "call",
    has: { field: "function", regex: "(^|\\.)decode$" },
  });
  return decodes.some(
    ({ text }) =>
      /algorithms/.test(text) && !/verify(?:_signature)?["']?\s*[:=]\s*False/.test(text),
  );
}

export const pythonIdioms: Idioms = {
  exportsOf: ({ root }) => root.children.flatMap(exportedBy),
  canExportDefault: () => false,
  security: {
    endpointsOf,
    pagesOf,
    variableNameKinds: ["identifier", "string_content"],
    fallbackKinds: ["boolean_operator", "conditional_expression", "call", "assignment"],
    runsInBrowser: false,
    variablesAreSettings: true,
    optionsAreKeywords: true,
    middlewareCoversEarlierRoutes: true,
    shellReadsFirstItemOnly: true,
    verifiesToken: verifiesByDecoding,
  },
  review,
};
