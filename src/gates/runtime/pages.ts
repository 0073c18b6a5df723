import type { App } from "../../config/flows.ts";
import type { Tree } from "../../graph/tree.ts";
import type { Change } from "../../model/change.ts";
import type { Store } from "../../system/storage/store.ts";
import { pathOf } from "./routes/address.ts";
import type { Code } from "./routes/code/code.ts";
import { signsInElsewhere, soundsHarmful } from "./routes/harm.ts";
import { projectOf, routesOf } from "./routes/index.ts";
import { reachOf } from "./routes/reach.ts";
import type { Route } from "./routes/route.ts";

const PAGES_PER_FILE = 5;
const MOST_PAGES = 15;

export interface Page {
  route: string;
  /** Undefined when it is not opened, for the cause given. */
  path?: string | undefined;
  cause?: string;
  file: string;
  /** Where `file` declares it, if its name does not. */
  line?: number | undefined;
}

async function pageOf(
  code: Code,
  route: Route,
  params: App["params"],
  hasRoom: boolean,
): Promise<Page> {
  const { file, declaration } = route;
  const line = declaration?.file === file ? code.sourceOf(file).lineOf(declaration) : undefined;
  const page = { route: route.route, file, line };
  if (soundsHarmful(route))
    return { ...page, cause: "opening it may log out or destroy something" };
  if (signsInElsewhere(route)) return { ...page, cause: "it signs in with an outside provider" };
  const address = pathOf(route.pattern, params);
  if (!hasRoom)
    return { ...page, cause: "cause" in address ? address.cause : "it is not in the sample" };
  const obstacle = await code.answer(() => route.obstacle?.());
  return { ...page, ...(obstacle ? { cause: obstacle } : address) };
}

/** The pages that the changed files are part of, the nearest first. */
export async function pagesOfChange(
  app: App,
  changed: string[],
  tree: Tree,
  store: Store,
  change?: Change,
): Promise<Page[]> {
  if (changed.length === 0) return [];
  const project = projectOf(tree, app.cwd);
  const routes = await routesOf(project);
  const reaches = routes.length > 0 ? await reachOf(project, routes, changed, store, change) : [];
  const found = new Map<string, Page>();
  const opened = new Set<string>();

  const sample = async (candidates: Route[], most: number, listsRest: boolean): Promise<void> => {
    const chosen = new Set<string>();
    for (const route of candidates) {
      const hasRoom = chosen.size < most && opened.size < MOST_PAGES;
      if (!opened.has(route.route)) {
        const page = await pageOf(project.code, route, app.params, hasRoom);
        if (page.path) opened.add(route.route);
        if (page.path || (listsRest && !found.has(route.route))) found.set(route.route, page);
      }
      if (opened.has(route.route)) chosen.add(route.route);
    }
  };

  // Each file gets its nearest page first, so that the bound never leaves one out for a sample.
  for (const { sure } of reaches) await sample(sure, 1, false);
  for (const { sure } of reaches) await sample(sure, PAGES_PER_FILE, true);
  const unsure = reaches.filter(({ sure }) => sure.length === 0);
  for (const { possible } of unsure) await sample(possible, PAGES_PER_FILE, false);
  return [...found.values()];
}
