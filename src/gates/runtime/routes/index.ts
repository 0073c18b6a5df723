import { posix } from "node:path";
import type { Tree } from "../../../graph/tree.ts";
import { isTestFile, syntaxOf } from "../../../languages/index.ts";
import { isInside } from "../../../model/layout.ts";
import { cached } from "../../../model/maps.ts";
import { folderRoutes, htmlRoutes } from "./by-folder.ts";
import { Code } from "./code/code.ts";
import { djangoRoutes } from "./django.ts";
import { nodeServerRoutes } from "./node-servers.ts";
import { pythonServerRoutes } from "./python-servers.ts";
import { remixRoutes } from "./remix.ts";
import type { Framework, Project, Route } from "./route.ts";
import { tableRoutes } from "./tables.ts";
import { tanstackRoutes } from "./tanstack.ts";

interface Entry {
  routesOf: Framework;
  /** What becomes of the app's HTML files: pages, the shell round its routes, or nothing. */
  html: "pages" | "shell" | "none";
}

const FRAMEWORKS: Entry[] = [
  { routesOf: folderRoutes, html: "none" },
  { routesOf: remixRoutes, html: "none" },
  { routesOf: tanstackRoutes, html: "shell" },
  { routesOf: tableRoutes, html: "shell" },
  { routesOf: nodeServerRoutes, html: "pages" },
  { routesOf: djangoRoutes, html: "none" },
  { routesOf: pythonServerRoutes, html: "none" },
];

export function projectOf(tree: Tree, folder: string): Project {
  const cwd = posix.normalize(folder).replace(/\/$/, "");
  const inApp = (path: string): string => (cwd === "." ? path : path.slice(cwd.length + 1));
  const all = tree.paths().filter((path) => cwd === "." || isInside(path, cwd));
  const files = all.filter((path) => !isTestFile(inApp(path)));
  const manifest = tree.text(posix.join(cwd, "package.json")) ?? "";
  const found = new Map<RegExp, string[]>();
  const holding: Project["holding"] = (family, sign) =>
    cached(found, sign, () =>
      files.filter((file) => syntaxOf(file)?.family === family && sign.test(tree.text(file) ?? "")),
    );
  const dependsOn = (name: string): boolean => manifest.includes(`"${name}":`);
  return { tree, code: new Code(tree), cwd, files, inApp, dependsOn, holding };
}

export async function routesOf(project: Project): Promise<Route[]> {
  const routes: Route[] = [];
  const html = new Set<Entry["html"]>();
  for (const framework of FRAMEWORKS) {
    const found = await project.code.answer(() => framework.routesOf(project));
    if (found.length > 0) html.add(framework.html);
    routes.push(...found);
  }
  if (html.has("none")) return routes;
  const isShell = ({ route }: Route): boolean => html.has("shell") && route === "/";
  const pages = htmlRoutes(project);
  return [
    ...routes,
    ...pages.map((one) => (isShell(one) ? { ...one, uses: [], setUpBy: [one.file] } : one)),
  ];
}
