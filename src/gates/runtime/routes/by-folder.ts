import { isInside } from "../../../model/layout.ts";
import { regex } from "../../../model/regex.ts";
import type { Project, Route } from "./route.ts";

interface Routing {
  /** The package that shows the framework. */
  dependency: string;
  /** Its group is the route. */
  page: RegExp;
  /** A file that wraps every page under the folder in its group, or all of them. */
  wrapper?: RegExp;
}

const NEXT_WRAPPER = regex`
  ^((?:src\/)?app(?:\/.*)?)\/(?:layout|template)\.[jt]sx?$|^(?:src\/)?(?:middleware|proxy)\.[jt]s$
`;

const ROUTINGS: Routing[] = [
  {
    dependency: "next",
    page: /^(?:src\/)?app((?:\/[^/_@][^/]*)*)\/page\.(?:[jt]sx?|mdx)$/,
    wrapper: NEXT_WRAPPER,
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
  {
    dependency: "astro",
    page: /^src\/pages((?:\/[^/_][^/]*)+)\.(?:astro|mdx?|html)$/,
    wrapper: /^src\/middleware\.[jt]s$/,
  },
  {
    dependency: "nuxt",
    page: /^(?:app\/)?pages(\/.*)\.vue$/,
    wrapper: /^(?:app\/)?(?:app\.vue|layouts\/.*)$/,
  },
];
const PLAIN_HTML: Routing = {
  dependency: "",
  page: /^(?:public\/|static\/|www\/)?(?!.*\b(?:templates|partials|views|includes)\/)(.*\.html)$/,
};

function routeOf(found: string): string {
  return `/${found}`
    .replace(/\/\([^)]*\)(?=\/|$)/g, "")
    .replace(/\/index(?:\.html)?$/, "/")
    .replace(/\/+/g, "/")
    .replace(/(?<=.)\/$/, found.endsWith(".html") ? "/" : "");
}

function routesOf({ files, inApp }: Project, { page, wrapper }: Routing): Route[] {
  const layouts = files.flatMap((file) => {
    const match = wrapper?.exec(inApp(file));
    return match ? [{ file, folder: match[1] ?? "" }] : [];
  });
  return files.flatMap((file) => {
    const match = page.exec(inApp(file));
    if (!match) return [];
    const route = routeOf(match[1] ?? "");
    const around = layouts.filter(({ folder }) => isInside(inApp(file), folder));
    return { route, pattern: route, file, uses: [file], wrappers: around.map((one) => one.file) };
  });
}

/** Next.js, SvelteKit, Astro and Nuxt, whose folders are the routes. */
export function folderRoutes(project: Project): Route[] {
  const known = ROUTINGS.filter(({ dependency }) => project.dependsOn(dependency));
  return known.flatMap((routing) => routesOf(project, routing));
}

export function htmlRoutes(project: Project): Route[] {
  return routesOf(project, PLAIN_HTML);
}
