import type { SecurityIdioms } from "../contract/idioms.ts";
import { routesOf } from "./routes.ts";

export const security: SecurityIdioms = {
  // Most apps guard their routes from far away, so none is asked to show a guard on each.
  endpointsOf: () => [],
  pagesOf: routesOf,
  variableNameKinds: ["string_fragment"],
  fallbackKinds: ["method_invocation", "ternary_expression", "assignment_expression", "annotation"],
  runsInBrowser: false,
  variablesAreSettings: false,
  optionsAreKeywords: false,
  middlewareCoversEarlierRoutes: false,
  shellReadsFirstItemOnly: false,
};
