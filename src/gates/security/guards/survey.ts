import { workTreeChange } from "../../../change/scopes.ts";
import type { Policy } from "../../../config/policy.ts";
import { isTestFile } from "../../../languages/index.ts";
import { holdsCode } from "../../../languages/scripts.ts";
import { TooComplex } from "../../../model/failure.ts";
import type { Repo } from "../../../system/git/repo.ts";
import { ProjectView } from "../project/view.ts";
import type { Cover } from "./cover.ts";
import { routesIn, signsOn } from "./routes.ts";

const MOST_SECONDS = 5;
const IS_NAME = /^[\w$.]+$/;

/** The name of its nearest guard, or for a route with none its URL or file. */
export type SurveyedRoute = { guard: string } | { address: string };

function surveyed(cover: Cover): SurveyedRoute {
  for (const { isSure, text } of signsOn(cover, []))
    if (isSure && IS_NAME.test(text)) return { guard: text.replace(/^(?:this|self)\./, "") };
  return { address: cover.paths[0] || cover.program.path };
}

/** The routes that `missing-auth-guard` would ask about. `isPart` if the time ran out first. */
export async function surveyRoutes(
  repo: Repo,
  policy: Policy,
): Promise<{ routes: SurveyedRoute[]; isPart: boolean }> {
  const view = ProjectView.of(repo, workTreeChange(repo, [], []), policy);
  const deadline = Date.now() + MOST_SECONDS * 1000;
  const routes: SurveyedRoute[] = [];
  for (const path of view.tree().paths()) {
    if (!holdsCode(path) || isTestFile(path) || policy.ignores(path)) continue;
    if (Date.now() > deadline) return { routes, isPart: true };
    try {
      routes.push(...(await routesIn(view, path, false)).map(surveyed));
    } catch (error) {
      if (!(error instanceof TooComplex || error instanceof RangeError)) throw error;
    }
    view.files.trim();
  }
  return { routes, isPart: false };
}
