import { type Policy, readPolicy } from "../config/policy.ts";
import { type SurveyedRoute, surveyRoutes } from "../gates/security/guards/survey.ts";
import { Failure } from "../model/failure.ts";
import { CONFIG } from "../model/layout.ts";
import { groupBy } from "../model/maps.ts";
import type { Repo } from "../system/git/repo.ts";
import { textAt } from "./plan.ts";

const FEWEST_ROUTES = 3;
const MOST_GUARDS = 8;
const MOST_NAMED = 4;

/** The guards that most routes have, and the number of those routes. */
function commonGuards(routes: SurveyedRoute[]): { guards: string[]; covered: number } {
  const names = routes.flatMap((route) => ("guard" in route ? [route.guard] : []));
  const common = [...groupBy(names, (name) => name)]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MOST_GUARDS);
  return { guards: common.map(([name]) => name), covered: common.flatMap(([, all]) => all).length };
}

/** Undefined for a config that is not valid, which init tells of by itself. */
function policyOf(repo: Repo): Policy | undefined {
  try {
    return readPolicy({ [CONFIG]: textAt(repo, CONFIG) ?? "" });
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

/** The lines that propose `security.auth.guards`. None unless most routes share some guards. */
export async function proposeGuards(repo: Repo): Promise<string[]> {
  const policy = policyOf(repo);
  if (!policy || policy.config.security.auth.guards.length > 0) return [];
  const { routes, isPart } = await surveyRoutes(repo, policy);
  const { guards, covered } = commonGuards(routes);
  const open = routes.filter((route) => "address" in route);
  if (covered < FEWEST_ROUTES || covered * 2 <= routes.length) return [];
  const addresses = [...new Set(open.map(({ address }) => address.replaceAll("\0", "…")))];
  const more = addresses.length > MOST_NAMED ? ` and ${addresses.length - MOST_NAMED} more` : "";
  return [
    `${covered} of ${isPart ? "the first " : ""}${routes.length} routes have a guard. ` +
      `To require one of every new route, add to ${CONFIG}:`,
    `  security: { auth: { guards: [${guards.join(", ")}] } }`,
    ...(open.length > 0
      ? [`None of these covers ${addresses.slice(0, MOST_NAMED).join(", ")}${more}.`]
      : []),
  ];
}
