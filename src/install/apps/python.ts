import { quoted } from "../shell-words.ts";
import type { Workspace } from "../workspace.ts";
import type { Recognised } from "./recipe.ts";

const ENTRY = /^(?!test)(?:\w+\/){0,2}(?:main|app|server|api|wsgi|asgi|application|__init__)\.py$/;

const moduleOf = (path: string): string => path.replace(/(?:\/__init__)?\.py$/, "");

function entryWith(space: Workspace, pattern: RegExp): string | undefined {
  const entries = space
    .pythonFiles()
    .filter((path) => ENTRY.test(path))
    .sort((a, b) => a.length - b.length);
  return entries.find((path) => pattern.test(space.read(path) ?? ""));
}

/** The arguments of `python` that run Flask's command line on the app. */
export function flaskArguments(space: Workspace): string[] | undefined {
  const entry = entryWith(space, /\bFlask\(/);
  if (!entry) return undefined;
  const declared = /^(?:export )?FLASK_APP *= *["']?(\w[\w./:]*)/m.exec(
    space.read(".flaskenv") ?? "",
  )?.[1];
  return ["flask", "--app", declared ?? moduleOf(entry)];
}

export function djangoApp(space: Workspace): Recognised | undefined {
  if (!space.files.includes("manage.py")) return undefined;
  // Flask-Script's projects have a file of that name too.
  if (/flask/i.test(space.read("manage.py") ?? "")) return undefined;
  return {
    kind: "Django",
    role: "web",
    recipes: [{ start: `${space.python} manage.py runserver 127.0.0.1:{port} --noreload` }],
  };
}

export function fastApiApp(space: Workspace): Recognised | undefined {
  const instance = /^(\w+)(?:: *\w+)? *= *(?:\w+\.)?FastAPI\(/m;
  const entry = entryWith(space, instance);
  if (!entry) return undefined;
  const variable = instance.exec(space.read(entry) ?? "")?.[1];
  const module = moduleOf(entry)
    .replace(/^src\//, "")
    .replaceAll("/", ".");
  const folder = entry.startsWith("src/") ? " --app-dir src" : "";
  const start = `${space.python} -m uvicorn ${module}:${variable}${folder} --port {port}`;
  return { kind: "FastAPI", role: "api", recipes: [{ start }] };
}

export function flaskApp(space: Workspace): Recognised | undefined {
  const flask = flaskArguments(space)?.map(quoted).join(" ");
  if (!flask) return undefined;
  return {
    kind: "Flask",
    role: "web",
    recipes: [{ start: `${space.python} -m ${flask} run --port {port} --no-reload` }],
  };
}
