import type { SecurityIdioms } from "../contract/idioms.ts";

export const security: SecurityIdioms = {
  endpointsOf: () => [],
  pagesOf: () => [],
  variableNameKinds: ["string_fragment"],
  fallbackKinds: ["method_invocation", "ternary_expression", "assignment_expression", "annotation"],
  runsInBrowser: false,
  variablesAreSettings: false,
  optionsAreKeywords: false,
  middlewareCoversEarlierRoutes: false,
  shellReadsFirstItemOnly: false,
};
