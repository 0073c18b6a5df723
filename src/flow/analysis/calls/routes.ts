import type { Parameter } from "../../ir/dialect.ts";
import type { Program } from "../../ir/program.ts";
import type { Analysis } from "../contract.ts";
import { referencesTo } from "./references.ts";
import { Sought } from "./sought.ts";

/**
 * The role that a table of routes gives a handler's parameter. It is free text if one route lets
 * that in, and closed only if nothing but routes that close it names the handler.
 */
export function roleByRoutes(
  analysis: Analysis,
  home: Program,
  parameter: Parameter,
): string | undefined {
  const { routedBy, roleByRoute } = home.dialect;
  const handler = routedBy?.(home, parameter);
  const name = handler?.field("name");
  if (!handler || !name || !roleByRoute) return undefined;
  const word = name.text;
  analysis.visited.addSought(word, true);
  const sought = new Sought(analysis, home);
  sought.nodes.add(handler);
  const roles = [
    ...(home.bindings.of(name)?.reads ?? []).map((node) => roleByRoute(home, node, parameter)),
    ...analysis.project.mentioning(home, { word, types: [] }).programs.flatMap((program) =>
      referencesTo(program, word)
        .filter((node) => sought.isMeantBy(program, node))
        .map((node) => roleByRoute(program, node, parameter)),
    ),
  ];
  if (roles.includes("$parsed")) return "$parsed";
  return roles.includes(undefined) ? undefined : roles[0];
}
