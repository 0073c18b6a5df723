import type { SecurityIdioms } from "../contract/idioms.ts";

export const security: SecurityIdioms = {
  endpointsOf: () => [],
  pagesOf: () => [],
  variableNameKinds: ["interpreted_string_literal_content"],
  fallbackKinds: ["call_expression", "assignment_statement"],
  runsInBrowser: false,
  variablesAreSettings: false,
  optionsAreKeywords: false,
  middlewareCoversEarlierRoutes: false,
  shellReadsFirstItemOnly: false,
};
