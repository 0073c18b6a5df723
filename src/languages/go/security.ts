import type { SecurityIdioms } from "../contract/idioms.ts";
import { routesOf } from "./routes.ts";

export const security: SecurityIdioms = {
  // Most apps guard their routes from far away, so none is asked to show a guard on each.
  endpointsOf: () => [],
  pagesOf: routesOf,
  variableNameKinds: ["interpreted_string_literal_content"],
  fallbackKinds: ["call_expression", "assignment_statement"],
  runsInBrowser: false,
  variablesAreSettings: false,
  optionsAreKeywords: false,
  middlewareCoversEarlierRoutes: false,
  shellReadsFirstItemOnly: false,
};
