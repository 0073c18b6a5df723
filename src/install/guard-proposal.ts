import { type Policy, readPolicy } from "../config/policy.ts";
import { type SurveyedRoute, surveyRoutes } from "../gates/security/guards/survey.ts";
import { Failure } from "../model/failure.ts";
import { CONFIG } from "../model/layout.ts";
import { groupBy } from "../model/maps.ts";
import type { Repo } from "../system/git/repo.ts";
import { textAt } from "./init.ts";

const FEWEST_ROUTES = 3;
const MOST_GUARDS = 6;
const MOST_NAMED = 4;

/** The fewest names that cover the most routes. Of two that cover alike, the nearer is taken. */
function commonGuards(routes: SurveyedRoute[]): { guards: string[]; open: SurveyedRoute[] } {
  const guards: string[] = [];
  let open = routes;
  while (guards.length < MOST_GUARDS) {
    const uses = groupBy(
      open.flatMap((route) => route.guards),
      (name) => name,
    );
    const [best] = [...uses].sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
    if (!best) break;
    guards.push(best);
    open = open.filter((route) => !route.guards.includes(best));
  }
  return { guards, open };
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
  const { guards, open } = commonGuards(routes);
  const covered = routes.length - open.length;
  if (covered < FEWEST_ROUTES || covered <= open.length) return [];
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
