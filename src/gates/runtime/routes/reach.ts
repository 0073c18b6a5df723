import { type Change, textOf } from "../../../model/change.ts";
import type { Store } from "../../../system/storage/store.ts";
import { CodeUses, type Used } from "./code-uses.ts";
import { FileUses } from "./file-uses.ts";
import { type News, newsIn } from "./news.ts";
import type { Project, Route } from "./route.ts";
import { isTemplate, Templates } from "./templates.ts";

/** The routes that one changed file reaches, the nearest first. */
export interface Reach {
  /** They run changed code. */
  sure: Route[];
  /** They only share a file with it, or are set up by one that does. */
  possible: Route[];
  /** How far the nearest sure one is. */
  distance: number;
}

/** Puts what a route shares with others after all that is its own. */
const SHARED = 1000;

type Distances = Map<Used, number>;

const fileOf = (one: Used): string => (typeof one === "string" ? one : one.file);

function nearest(used: Distances, distanceOf: (one: Used) => number | undefined): number {
  let least = Infinity;
  for (const [one, steps] of used) least = Math.min(least, steps + (distanceOf(one) ?? Infinity));
  return least;
}

/** Among equals, the shortest paths are the main pages. */
function byNearness(a: [Route, number], b: [Route, number]): number {
  const depthOf = ({ route }: Route): number => route.split("/").filter(Boolean).length;
  return a[1] - b[1] || depthOf(a[0]) - depthOf(b[0]);
}

function ranked(routes: Route[], distanceOf: (route: Route) => number): [Route, number][] {
  const measured = routes.map((route): [Route, number] => [route, distanceOf(route)]);
  return measured.filter(([, distance]) => distance < Infinity).sort(byNearness);
}

async function loadFileUses(
  project: Project,
  routes: Route[],
  templates: Templates,
  store: Store,
): Promise<FileUses> {
  const uses = new FileUses(project, templates, store);
  const own = routes.flatMap((route) => [
    route.file,
    ...(route.setUpBy ?? []),
    ...route.uses,
    ...route.wrappers,
  ]);
  const rendered = routes.some(({ isHandler }) => isHandler) ? templates.all : [];
  await uses.load([...own.map(fileOf), ...rendered]);
  return uses;
}

/** Follows each route's code, parsing only the files that can lead to the change. */
async function usesOfRoutes(
  { code }: Project,
  routes: Route[],
  changed: string[],
  files: FileUses,
  templates: Templates,
): Promise<Map<Route, Distances>> {
  const touched = [...files.above(changed).keys()].filter(isTemplate);
  const renderers = files.files.filter(
    (file) => !isTemplate(file) && touched.some((one) => templates.mayBeNamedIn(file, one)),
  );
  const leads = files.above([...changed, ...renderers]);
  const ofHandlers = new CodeUses(
    code,
    (file) => leads.has(file) && /\.(?:py|[cm]?[jt]sx?)$/.test(file),
    templates,
  );
  const ofPages = new CodeUses(code, () => false);
  const all = new Map<Route, Distances>();
  for (const route of routes) {
    const uses = route.isHandler ? ofHandlers : ofPages;
    const used = await uses.below(route.uses);
    if (route.declaration) used.set(route.declaration, 0);
    for (const [one, steps] of await uses.below(route.wrappers))
      if (!used.has(one)) used.set(one, SHARED + steps);
    all.set(route, used);
  }
  return all;
}

/** Most routes use a model, so those that name its changed method stand for the rest. */
function narrowed(
  { code, tree }: Project,
  sure: Route[],
  usesOf: Map<Route, Distances>,
  above: Map<string, number>,
  news: News,
): Route[] {
  const textOfUse = (one: Used): string => {
    if (typeof one === "string") return isTemplate(one) ? (tree.text(one) ?? "") : "";
    return one.is === "class" ? "" : code.sourceOf(one.file).formOf(one);
  };
  const isNear = (route: Route): boolean => {
    const used = [...(usesOf.get(route) ?? [])];
    return used.some(([one, steps]) => {
      if (typeof one === "string") return above.has(one);
      if (!news.has(one)) return false;
      const methods = steps === 0 ? [] : news.methodsOf(one);
      const isNamed = (name: string): boolean =>
        used.some(([other]) => textOfUse(other).includes(`.${name}`));
      return methods.length === 0 || methods.some(isNamed);
    });
  };
  const near = sure.filter(isNear);
  return near.length > 0 ? near : sure;
}

function reachOfFile(
  project: Project,
  usesOf: Map<Route, Distances>,
  above: Map<string, number>,
  news: News,
): Reach {
  const routes = [...usesOf.keys()];
  const usedBy = (route: Route): Distances => usesOf.get(route) ?? new Map();
  const toFile = (one: Used): number | undefined => above.get(fileOf(one));
  const toChange = (one: Used): number | undefined => {
    if (typeof one === "string") return above.get(one);
    return news.has(one) ? 0 : undefined;
  };
  const sure = ranked(routes, (route) => nearest(usedBy(route), toChange));
  const possible = ranked(routes, (route) => {
    const setUp = new Map((route.setUpBy ?? []).map((one) => [one, SHARED]));
    return Math.min(nearest(usedBy(route), toFile), nearest(setUp, toFile));
  });
  const certain = sure.map(([route]) => route);
  return {
    sure: narrowed(project, certain, usesOf, above, news),
    possible: possible.map(([route]) => route),
    distance: sure[0]?.[1] ?? Number.MAX_SAFE_INTEGER,
  };
}

/** One for each changed file, the nearest first. */
export async function reachOf(
  project: Project,
  routes: Route[],
  changed: string[],
  store: Store,
  change?: Change,
): Promise<Reach[]> {
  const templates = new Templates(project);
  const files = await loadFileUses(project, routes, templates, store);
  const usesOf = await usesOfRoutes(project, routes, changed, files, templates);
  const terms = [...usesOf.values()].flatMap((used) =>
    [...used.keys()].filter((one) => typeof one !== "string"),
  );
  const parsed = new Set(terms.map(fileOf));
  const oldContents = change?.references[0]?.(changed.filter((file) => parsed.has(file)));
  const reaches: Reach[] = [];
  for (const file of changed) {
    const news = await newsIn(project.code, file, textOf(oldContents?.get(file)));
    reaches.push(reachOfFile(project, usesOf, files.above([file]), news));
  }
  return reaches.sort((a, b) => a.distance - b.distance);
}
