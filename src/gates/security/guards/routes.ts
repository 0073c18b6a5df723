import type { Language } from "../../../languages/contract/language.ts";
import { idiomsOf } from "../../../languages/idioms.ts";
import { languageOf } from "../../../languages/index.ts";
import { isMinified } from "../../../model/lines.ts";
import { regex } from "../../../model/regex.ts";
import { Reading } from "../project/reading.ts";
import type { ProjectView } from "../project/view.ts";
import { Cover } from "./cover.ts";
import { urlOfFile } from "./file-routes.ts";
import { Links } from "./links.ts";
import { guardNamedIn } from "./named.ts";
import { type Sign, signsIn } from "./signs.ts";

const LARGEST_FILE = 2 ** 19;
const MOST_SECONDS = 10;
const HOLDS_ROUTES = regex`
  \.(?:get|post|put|patch|delete|del|all|route|websocket)\(\s*(?:["'\x60][/"'*]|\{|path=)|@\w+\.(?:get|post|put|patch|delete|route)\(
  |\.(?:GET|POST|PUT|PATCH|DELETE|Get|Post|Put|Patch|Delete|Any|All|Handle(?:Func)?)\(\s*"|@\w+Mapping|@Path
  |use server|@Controller|\((?:self,\s*)?\s*request\b|View(?:Set)?\b|\bResource\)|urlpatterns|<Route\b
  |\bpath:\s*["']|[pP]rocedure\b|export (?:const|(?:async )?function) (?:loader|action)\b
  |\b(?:app|\w*[rR]outer)\.(?:get|post|put|patch|delete|route)\(
`;

export const mayHoldRoutes = (view: ProjectView, path: string): boolean =>
  !!urlOfFile(path) ||
  /(?:^|\/)(?:server\/(?:api|routes)\/|views(?:\/.*)?\.py$)/.test(path) ||
  HOLDS_ROUTES.test(view.textOf(path));

/** The endpoints and pages of one file, in one version of a project. */
export async function routesIn(
  view: ProjectView,
  path: string,
  withPages = true,
): Promise<Cover[]> {
  const text = view.textOf(path);
  if (!text || text.length > LARGEST_FILE || !mayHoldRoutes(view, path) || isMinified(text))
    return [];
  await view.prepare(languageOf(path) as Language);
  const program = view.files.programOf(path, text);
  if (!program) return [];
  program.root.allow(MOST_SECONDS * 1000);
  const links = new Links(new Reading(view, program, text));
  const { endpointsOf, pagesOf } = idiomsOf(program).security;
  return [...endpointsOf(program), ...(withPages ? pagesOf(program) : [])].map(
    (endpoint) => new Cover(links, program, endpoint),
  );
}

/** The signs of a guard on a route, the nearest first. */
export function* signsOn(cover: Cover, guards: string[], isThorough = false): Generator<Sign> {
  for (const place of cover.code(isThorough)) {
    const node = guardNamedIn(place, guards);
    if (node) yield { ...place, node, text: node.text, form: "name", isSure: true };
    yield* signsIn(place);
  }
}

export function guardOn(cover: Cover, guards: string[], isThorough = false): Sign | undefined {
  for (const sign of signsOn(cover, guards, isThorough)) if (sign.isSure) return sign;
  return undefined;
}
