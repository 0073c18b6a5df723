import { posix } from "node:path";
import { commandsOf, quoted, quotedPath } from "../shell-words.ts";
import type { Workspace } from "../workspace.ts";
import { FRAMEWORKS, type Framework, SERVERS } from "./frameworks.ts";
import { flagValue, type OwnLine, ownLine, variablesOf } from "./own-line.ts";
import type { Recipe, Recognised } from "./recipe.ts";

/** Out of the way of the project's own build, which must not gain source maps or dummy secrets. */
const VITE_OUTPUT = "--outDir node_modules/.cache/notyet-app";
const ENTRIES = ["server.js", "app.js", "index.js", "src/server.js", "src/index.js"];
const DEV_SCRIPTS = ["dev", "develop", "start:dev", "serve", "start"];

const scriptText = (space: Workspace, name: string): string =>
  String(space.manifest("package.json").scripts?.[name] ?? "");

function script(space: Workspace, name: string | undefined): string | undefined {
  return name && space.scripts().has(name) ? `${space.packageManager} run ${name}` : undefined;
}

function lineOf(space: Workspace, command: string, own: OwnLine | undefined, added = ""): string {
  return [...(own?.variables ?? []), space.runner, command, ...(own?.flags ?? []), added]
    .filter(Boolean)
    .join(" ");
}

/** An app whose base is a path has no page at the root. */
function readyPath(own: OwnLine | undefined): string | undefined {
  const base = own && flagValue(own, "--base");
  return base && /^\/[\w-]/.test(base) ? base : undefined;
}

function vitePreview(space: Workspace, { listen }: Framework): Recipe {
  const own = ownLine(scriptText(space, "build"), "vite build");
  // The preview must see the config that the build saw, and refuses the build's other flags.
  const shared = ["--base", "--config", "-c", "--mode"].flatMap((name) => {
    const value = own && flagValue(own, name);
    return value ? [name, quoted(value)] : [];
  });
  return {
    build: lineOf(space, "vite build", own, `--sourcemap ${VITE_OUTPUT} --emptyOutDir`),
    start: lineOf(
      space,
      "vite preview",
      own && { ...own, flags: shared },
      `${listen} ${VITE_OUTPUT}`,
    ),
    ready: readyPath(own),
  };
}

function builtRecipes(space: Workspace, { built, listen }: Framework): Recipe[] {
  if (!built) return [];
  const build = lineOf(space, built.build, ownLine(scriptText(space, "build"), built.build));
  return [{ build, start: lineOf(space, built.start, undefined, listen) }];
}

/** The project's own scripts, which must take their port from $PORT. */
function scriptRecipes(space: Workspace): { built: Recipe; dev: Recipe; direct: Recipe } {
  const { main } = space.manifest("package.json");
  const entry = [main, ...ENTRIES].find(
    (path) => typeof path === "string" && space.files.includes(posix.normalize(path)),
  );
  const variables = variablesOf(commandsOf(scriptText(space, "start")).at(-1) ?? []);
  return {
    built: { build: script(space, "build"), start: script(space, "start") },
    dev: { start: script(space, "dev") ?? script(space, "start:dev") },
    direct: { start: entry && [...variables, "node", quotedPath(entry)].join(" ") },
  };
}

function frameworkRecipes(space: Workspace, framework: Framework): Recipe[] {
  const { kind, dev, listen } = framework;
  const devScript = DEV_SCRIPTS.find((name) => space.scripts().has(name));
  const own = devScript ? ownLine(scriptText(space, devScript), dev) : undefined;
  const devServer = { start: lineOf(space, dev, own, listen), ready: readyPath(own) };
  const usual =
    kind === "Vite"
      ? [vitePreview(space, framework), devServer]
      : [devServer, ...builtRecipes(space, framework)];
  if (!devScript || own?.isWhole) return usual;

  const hasServer = Object.keys(SERVERS).some((name) => space.uses(name));
  const hostsIt = hasServer && !ownLine(space.scripts().get(devScript)?.replaceAll("\n", ";"), dev);
  const scripts = scriptRecipes(space);
  if (hostsIt) return [scripts.dev, scripts.built, ...usual];
  // The script prepares something, without which the bare program may fail.
  const separator = space.packageManager === "npm" ? " --" : "";
  return [...usual, { start: `${script(space, devScript)}${separator} ${listen}`.trim() }];
}

const startable = (recipes: Recipe[]): Recipe[] => recipes.filter(({ start }) => start);

export function frameworkApp(space: Workspace): Recognised | undefined {
  const framework = FRAMEWORKS.find(
    ({ dependency, needs }) =>
      space.uses(dependency) && (!needs || space.files.some((path) => needs.test(path))),
  );
  return (
    framework && {
      kind: framework.kind,
      role: "web",
      recipes: startable(frameworkRecipes(space, framework)),
    }
  );
}

export function serverApp(space: Workspace): Recognised | undefined {
  const kind = Object.entries(SERVERS).find(([dependency]) => space.uses(dependency))?.[1];
  const recipes = startable(Object.values(scriptRecipes(space)));
  return kind && recipes.length > 0 ? { kind, role: "api", recipes } : undefined;
}

export function scriptedApp(space: Workspace): Recognised | undefined {
  const { bin, workspaces } = space.manifest("package.json");
  const startsOthers = workspaces !== undefined || space.files.includes("pnpm-workspace.yaml");
  if (bin || startsOthers || !space.scripts().has("start")) return undefined;
  return {
    kind: "a Node server",
    role: "web",
    recipes: startable(Object.values(scriptRecipes(space))),
  };
}

export function commandLineApp(space: Workspace): Recognised | undefined {
  const { bin } = space.manifest("package.json");
  const [program] = typeof bin === "string" ? [bin] : Object.values(bin ?? {});
  if (typeof program !== "string") return undefined;
  const recipes = [" --help", " --version", ""].map((flag) => ({
    build: script(space, "build"),
    flows: { starts: [{ exec: `node ${quotedPath(program)}${flag}` }] },
  }));
  return { kind: "a command-line app", role: "cli", recipes };
}
