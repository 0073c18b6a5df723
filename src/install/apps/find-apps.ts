import { posix } from "node:path";
import type { Repo } from "../../system/git/repo.ts";
import { type Workspace, workspacesOf } from "../workspace.ts";
import { commandLineApp, frameworkApp, scriptedApp, serverApp } from "./javascript.ts";
import { djangoApp, fastApiApp, flaskApp } from "./python.ts";
import type { Recognised } from "./recipe.ts";

export interface FoundApp extends Recognised {
  name: string;
  space: Workspace;
}

function staticSite(space: Workspace): Recognised | undefined {
  const folder = [".", "public", "www", "site"].find((one) =>
    space.files.includes(posix.join(one, "index.html")),
  );
  const start = `python3 -m http.server {port} --bind 127.0.0.1 --directory ${folder}`;
  return folder ? { kind: "static HTML", role: "web", recipes: [{ start }] } : undefined;
}

/** The first that fits is taken. Beside manage.py, a package.json only builds the assets. */
const RECOGNISERS = [
  djangoApp,
  frameworkApp,
  serverApp,
  fastApiApp,
  flaskApp,
  scriptedApp,
  commandLineApp,
  staticSite,
];

function recognise(space: Workspace): Recognised | undefined {
  for (const recogniser of RECOGNISERS) {
    const found = recogniser(space);
    if (found) return found;
  }
  return undefined;
}

const asName = (text: string): string => text.replace(/[^\w-]|^-/g, "_");

export function findApps(repo: Repo): FoundApp[] {
  const apps: FoundApp[] = [];
  for (const space of workspacesOf(repo)) {
    const found = recognise(space);
    if (!found) continue;
    const { folder } = space;
    const short = folder === "." ? found.role : asName(posix.basename(folder));
    let name = apps.some((app) => app.name === short) ? asName(folder.replaceAll("/", "-")) : short;
    while (apps.some((app) => app.name === name)) name += "_";
    const place = {
      cwd: folder === "." ? undefined : folder,
      when: [posix.join(folder, "**"), "!**/*.md", "!**/*.{test,spec}.*", "!.claude/**"],
    };
    apps.push({
      ...found,
      name,
      space,
      recipes: found.recipes.map((recipe) => ({ ...place, ...recipe })),
    });
  }
  return apps;
}
