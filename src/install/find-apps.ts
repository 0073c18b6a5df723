import { posix } from "node:path";
import type { Repo } from "../system/repo.ts";
import { type Manifest, type Workspace, workspacesOf } from "./workspace.ts";

/** An entry of the config's `apps`. */
export type Recipe = { build?: string; start?: string; flows?: object; cwd?: string; when?: string[] };

export interface FoundApp {
  name: string;
  kind: string;
  /** The ways in which it may start, the best first. */
  recipes: Recipe[];
}

const SERVERS = ["express", "hono", "fastify", "koa"];
/** Out of the way of the project's own build, which must not gain source maps or dummy secrets. */
const VITE_OUTPUT = "--outDir node_modules/.cache/notyet-app";
const quoted = (path: string): string => (/^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`);

function javascriptApp(space: Workspace, manifest: Manifest): Omit<FoundApp, "name"> | undefined {
  const { scripts = {}, bin, main } = manifest;
  const uses = (name: string): boolean => Object.hasOwn({ ...manifest.dependencies, ...manifest.devDependencies }, name);
  const runner = { npm: "npx --no --", pnpm: "pnpm exec", yarn: "yarn", bun: "bun run" }[space.packageManager];
  const script = (name: string): string | undefined => (scripts[name] ? `${space.packageManager} run ${name}` : undefined);
  const served = (kind: string, ...recipes: [string, string?][]) => ({
    kind,
    recipes: recipes.map(([start, build]) => ({ build: build && `${runner} ${build}`, start: `${runner} ${start}` })),
  });
  if (uses("next"))
    return served(
      "Next.js",
      ["next dev --port {port} --hostname 127.0.0.1"],
      ["next start --port {port} --hostname 127.0.0.1", "next build"],
    );
  if (uses("nuxt")) return served("Nuxt", ["nuxt dev --port {port}"]);
  if (uses("astro")) return served("Astro", ["astro dev --port {port}"]);
  if (uses("@sveltejs/kit")) return served("SvelteKit", ["vite dev --port {port} --strictPort"]);
  if (uses("vite") && space.files.includes("index.html")) {
    return served(
      "Vite",
      [
        `vite preview --port {port} --strictPort ${VITE_OUTPUT}`,
        `vite build --sourcemap --minify false ${VITE_OUTPUT} --emptyOutDir`,
      ],
      ["vite --port {port} --strictPort"],
    );
  }
  const server = SERVERS.find(uses);
  const entry = [main, "server.js", "app.js", "index.js", "src/server.js", "src/index.js"].find(
    (path) => path && space.files.includes(posix.normalize(path)),
  );
  const starts = [
    { build: script("build"), start: script("start") },
    { start: script("dev") },
    { start: entry && `node ${quoted(entry)}` },
  ].filter(({ start }) => start);
  if (server || (!bin && scripts.start))
    return starts.length > 0 ? { kind: server ?? "a Node server", recipes: starts } : undefined;
  const [program] = typeof bin === "string" ? [bin] : Object.values(bin ?? {});
  const flows = (flag: string): object => ({ starts: [{ exec: `node ${quoted(program ?? "")}${flag}` }] });
  return program
    ? {
        kind: "a command-line app",
        recipes: [" --help", " --version", ""].map((flag) => ({ build: script("build"), flows: flows(flag) })),
      }
    : undefined;
}

function pythonApp(space: Workspace): Omit<FoundApp, "name"> | undefined {
  if (space.files.includes("manage.py"))
    return { kind: "Django", recipes: [{ start: `${space.python} manage.py runserver 127.0.0.1:{port} --noreload` }] };
  const files = space.files.filter(
    (path) => /^(?:\w+\/){0,2}(?:main|app|server|api|wsgi|asgi|application|__init__)\.py$/.test(path) && !path.startsWith("test"),
  );
  for (const path of files.sort((a, b) => a.length - b.length)) {
    const text = space.read(path) ?? "";
    const module = path.replace(/(?:\/__init__)?\.py$/, "");
    const variable = /^(\w+)(?:: *\w+)? *= *(?:\w+\.)?FastAPI\(/m.exec(text)?.[1];
    const target = `${module.replace(/^src\//, "").replaceAll("/", ".")}:${variable}${module.startsWith("src/") ? " --app-dir src" : ""}`;
    if (variable) return { kind: "FastAPI", recipes: [{ start: `${space.python} -m uvicorn ${target} --port {port}` }] };
    if (/\bFlask\(/.test(text))
      return { kind: "Flask", recipes: [{ start: `${space.python} -m flask --app ${module} run --port {port}` }] };
  }
  return undefined;
}

function staticSite(space: Workspace): Omit<FoundApp, "name"> | undefined {
  const folder = [".", "public", "www", "site"].find((one) => space.files.includes(posix.join(one, "index.html")));
  return folder
    ? { kind: "static HTML", recipes: [{ start: `python3 -m http.server {port} --bind 127.0.0.1 --directory ${folder}` }] }
    : undefined;
}

export function findApps(repo: Repo): FoundApp[] {
  const spaces = workspacesOf(repo);
  return spaces.flatMap((space) => {
    const { folder } = space;
    // Below the root, a Python app belongs to the folder that has its manifest.
    const holdsOthers =
      folder === "." &&
      spaces.length > 1 &&
      !space.files.some((path) => /^(?:pyproject\.toml|requirements\.txt|[^/]*\.py)$/.test(path));
    const found =
      javascriptApp(space, space.manifest("package.json")) ?? (holdsOthers ? undefined : pythonApp(space)) ?? staticSite(space);
    if (!found) return [];
    const own = found.recipes[0]?.flows ? "cli" : /API|express|hono|fastify|koa/.test(found.kind) ? "api" : "web";
    const place = {
      cwd: folder === "." ? undefined : folder,
      when: [posix.join(folder, "**"), "!**/*.md", "!**/*.{test,spec}.*", "!.claude/**"],
    };
    return [
      {
        ...found,
        name: folder === "." ? own : posix.basename(folder).replace(/[^\w-]|^-/g, "_"),
        recipes: found.recipes.map((recipe) => ({ ...place, ...recipe })),
      },
    ];
  });
}
