import { posix } from "node:path";
import type { App } from "../../config/flows.ts";
import { FactStore } from "../../graph/facts.ts";
import { fileOf, Graph } from "../../graph/graph.ts";
import type { Tree } from "../../graph/tree.ts";
import { textOf } from "../../model/change.ts";
import { isInside } from "../../model/layout.ts";
import { cached } from "../../model/maps.ts";
import { isTestFile } from "../../syntax/languages.ts";
import { attributeOf, readMarkup } from "../../syntax/markup/elements.ts";
import type { Store } from "../../system/store.ts";

interface Routing {
  /** The package that shows the framework. */
  dependency: string;
  /** Its group is the route. */
  page: RegExp;
  /** A file that wraps every page under the folder in its group, or all of them. */
  wrapper?: RegExp;
}

const ROUTINGS: Routing[] = [
  {
    dependency: "next",
    page: /^(?:src\/)?app((?:\/[^/_@][^/]*)*)\/page\.(?:[jt]sx?|mdx)$/,
    wrapper: /^((?:src\/)?app(?:\/.*)?)\/(?:layout|template)\.[jt]sx?$|^(?:src\/)?(?:middleware|proxy)\.[jt]s$/,
  },
  {
    dependency: "next",
    page: /^(?:src\/)?pages(\/(?!api\/|_|404|500).*)\.(?:[jt]sx?|mdx)$/,
    wrapper: /^((?:src\/)?pages)\/_(?:app|document)\.[jt]sx?$/,
  },
  {
    dependency: "@sveltejs/kit",
    page: /^src\/routes(.*)\/\+page(?:@[^.]*)?\.(?:svelte|ts|js|server\.[jt]s)$/,
    wrapper: /^(src\/routes.*)\/\+layout[\w.@]*$|^src\/(?:hooks[\w.]*|app\.html)$/,
  },
  { dependency: "astro", page: /^src\/pages((?:\/[^/_][^/]*)+)\.(?:astro|mdx?|html)$/, wrapper: /^src\/middleware\.[jt]s$/ },
  { dependency: "nuxt", page: /^(?:app\/)?pages(\/.*)\.vue$/, wrapper: /^(?:app\/)?(?:app\.vue|layouts\/.*)$/ },
];
const PLAIN_HTML: Routing = {
  dependency: "",
  page: /^(?:public\/|static\/|www\/)?(?!.*\b(?:templates|partials|views|includes)\/)(.*\.html)$/,
};
const PAGES_PER_FILE = 5;
const MOST_PAGES = 15;

export interface Page {
  route: string;
  /** Undefined when it is not opened, for the cause given. */
  path?: string | undefined;
  cause?: string;
  file: string;
}

function routeOf(found: string): string {
  return `/${found}`
    .replace(/\/\([^)]*\)(?=\/|$)/g, "")
    .replace(/\/index(?:\.html)?$/, "/")
    .replace(/\/+/g, "/")
    .replace(/(?<=.)\/$/, found.endsWith(".html") ? "/" : "");
}

function pageOf(route: string, file: string, params: App["params"]): Page {
  const missing: string[] = [];
  const path = route.replace(/\[(\[?)(?:\.\.\.)?([\w-]+)(?:=\w+)?\]\]?/g, (_, optional: string, name: string) => {
    if (params[name] === undefined && !optional) missing.push(name);
    return params[name] ?? "";
  });
  return missing.length > 0
    ? { route, file, cause: `\`params\` has no example of ${missing.join(", ")}` }
    : { route, file, path: encodeURI(path.replace(/\/+/g, "/").replace(/(?<=.)\/$/, route.endsWith("/") ? "/" : "")) };
}

/** What a file uses without importing it: a page's scripts and styles, and the components that Nuxt imports by itself. */
function unspokenUses(tree: Tree, file: string, cwd: string, components: string[]): string[] {
  if (!/\.(?:html|vue)$/.test(file)) return [];
  const { elements } = readMarkup(textOf(tree.read(file)) ?? "", file.endsWith(".vue"));
  const squeezed = (name: string): string => name.replace(/^.*components\/|\.vue$|^Lazy|[/_-]/g, "").toLowerCase();
  const tags = new Set(elements.map(({ name }) => squeezed(name)));
  const links = elements.flatMap(
    (element) => (/^(?:script|link)$/.test(element.name) && (attributeOf(element, "src") ?? attributeOf(element, "href"))) || [],
  );
  const linked = links.flatMap((link) =>
    (link.startsWith("/") ? [cwd, posix.join(cwd, "public"), posix.dirname(file)] : [posix.dirname(file)]).map((folder) =>
      posix.join(folder, link.replace(/[?#].*/, "")),
    ),
  );
  return [
    ...linked.filter((path) => tree.has(path)),
    ...components.filter((path) => tags.has(squeezed(path)) || tags.has(squeezed(posix.basename(path)))),
  ];
}

/** The pages of a file-routed app that the changed files are part of, the nearest first. */
export async function pagesOfChange(app: App, changed: string[], tree: Tree, store: Store): Promise<Page[]> {
  const cwd = posix.normalize(app.cwd).replace(/\/$/, "");
  const manifest = tree.text(posix.join(cwd, "package.json")) ?? "";
  const known = ROUTINGS.filter(({ dependency }) => manifest.includes(`"${dependency}":`));
  const files = tree.paths().filter((path) => cwd === "." || isInside(path, cwd));
  const inApp = (path: string): string => posix.relative(cwd, path);
  const users = new Map<string, string[]>();
  const addUse = (used: string, user: string): void => void cached(users, used, () => []).push(user);
  const routes = new Map<string, string>();
  for (const { page, wrapper } of known.length > 0 ? known : [PLAIN_HTML]) {
    const pages = files.filter((path) => page.test(inApp(path)) && !isTestFile(path));
    for (const path of pages) routes.set(path, routeOf(page.exec(inApp(path))?.[1] ?? ""));
    for (const path of files) {
      const match = wrapper?.exec(inApp(path));
      for (const user of match ? pages.filter((one) => isInside(inApp(one), match[1] ?? "")) : []) addUse(path, user);
    }
  }

  const facts = new FactStore(store);
  const graph = new Graph(tree, facts);
  const components = known[0]?.dependency === "nuxt" ? files.filter((path) => /(?:^|\/)components\/.*\.vue$/.test(path)) : [];
  const reached = new Set([...routes.keys(), ...users.keys()]);
  for (const path of changed.length > 0 ? reached : []) {
    await graph.load([path]);
    const imported = graph.edgesOf(path).flatMap((edge) => (!edge.import.isTypeOnly && fileOf(edge)) || []);
    for (const used of [...imported, ...unspokenUses(tree, path, cwd, components)]) {
      addUse(used, path);
      reached.add(used);
    }
  }
  facts.save(tree);

  const found = new Map<string, Page>();
  const isOpened = ({ path }: Page): boolean => path !== undefined;
  // Changed pages come first, so that the bound never leaves one out for a sample.
  for (const start of changed.toSorted((a, b) => Number(routes.has(b)) - Number(routes.has(a)))) {
    const above = new Set([start]);
    for (const path of above) for (const user of users.get(path) ?? []) above.add(user);
    const pages = [...above].flatMap((path) => (routes.has(path) ? pageOf(routes.get(path) as string, path, app.params) : []));
    const sample = pages.filter(isOpened).slice(0, PAGES_PER_FILE);
    for (const page of pages.filter(({ route }) => !found.get(route)?.path)) {
      const fits = sample.includes(page) && [...found.values()].filter(isOpened).length < MOST_PAGES;
      found.set(page.route, fits || !page.path ? page : { ...page, path: undefined, cause: "it is not in the sample" });
    }
  }
  return [...found.values()];
}
