import { isTestFile } from "../../languages/index.ts";
import { quoted } from "../shell-words.ts";
import type { Workspace } from "../workspace.ts";
import {
  allSetTo,
  type Database,
  type Engine,
  engineOf,
  groupsOf,
  POSTGRES,
  POSTGRES_URL,
  SERVICE_PORT,
  SQLITE_FILE,
} from "./database.ts";
import { flaskArguments } from "./python.ts";

/*
 * Python's settings are code, and a local_settings.py may overrule any of them. So the variables
 * found here are guesses, and a probe asks the project itself where they lead.
 */

const IS_OURS = `import os, sys
port = os.environ.get("NOTYET_PROBED_PORT")
def is_ours(name, host, its_port):
    if port:
        return host == "${POSTGRES.host}" and str(its_port) == port
    return os.environ["NOTYET_DIR"] in str(name)
`;

const DJANGO_PROBE = `${IS_OURS}from django.conf import settings
places = [(db.get("NAME"), db.get("HOST"), db.get("PORT")) for db in settings.DATABASES.values()]
os._exit(0 if all([is_ours(*place) for place in places]) else 1)`;

/** Runs a module's command line, and ends it just before its first connection. */
const SQLALCHEMY_PROBE = `${IS_OURS}import runpy, sqlalchemy
def judge(dialect, record, args, named):
    found = dict(part.split("=", 1) for arg in args for part in str(arg).split() if "=" in part)
    found.update(named)
    os._exit(0 if is_ours(args, found.get("host"), found.get("port")) else 1)
sqlalchemy.event.listen(sqlalchemy.engine.Engine, "do_connect", judge)
sys.argv = sys.argv[1:]
try:
    runpy.run_module(sys.argv[0], run_name="__main__")
finally:
    os._exit(1)`;

const READS_VARIABLE =
  /\b(?:getenv|environ(?:\.get)?|env\w*(?:\.\w+)?|config)\s*[([]\s*["']([A-Z][A-Z\d_]*)["']/g;
const URL_NAME = /^(?!.*(?:TEST|REPLICA))\w*(?:DATABASE|DB|POSTGRES|SQLALCHEMY)_(?:URL|URI|DSN)$/;
const SERVER_SETTINGS = {
  NAME: POSTGRES.name,
  USER: POSTGRES.user,
  HOST: POSTGRES.host,
  PORT: SERVICE_PORT,
  PASSWORD: "unused",
};

function codeOf(space: Workspace, pattern: RegExp): string {
  const texts = space.files
    .filter((path) => pattern.test(path) && !isTestFile(path))
    .map((path) => space.read(path) ?? "");
  return texts.join("\n").replace(/^\s*#.*/gm, "");
}

/** The database that the code names first, else the one whose driver the project installs. */
function engineIn(space: Workspace, code: string): Engine {
  const named = /db\.backends\.(\w+)|\b(sqlite)(?:\+\w+)?:\/\//.exec(code)?.slice(1).find(Boolean);
  if (named) return engineOf(named);
  const manifests = codeOf(space, /^(?:[\w-]*requirements[\w/-]*\.txt|pyproject\.toml|Pipfile)$/);
  if (/psycopg|asyncpg/.test(manifests)) return "postgresql";
  return /mysql/i.test(manifests) ? "other" : "sqlite";
}

function urlEnv(names: string[], engine: Engine, driver = ""): Database["env"] {
  if (engine === "other") return {};
  const url = engine === "sqlite" ? `sqlite:///${SQLITE_FILE}` : POSTGRES_URL;
  return allSetTo(
    names.filter((name) => URL_NAME.test(name)),
    url.replace(":", `${driver}:`),
  );
}

/** The variables that hold the parts of an address, such as POSTGRES_HOST. */
function partsEnv(names: string[]): Database["env"] {
  const values: Record<string, string> = {
    ...SERVER_SETTINGS,
    SERVER: POSTGRES.host,
    DB: POSTGRES.name,
  };
  const pairs = names.flatMap((name) => {
    const value = values[/^(?:POSTGRES|DATABASE|DB)_([A-Z]+)$/.exec(name)?.[1] ?? ""];
    return value ? [[name, value]] : [];
  });
  return Object.fromEntries(pairs);
}

/** The variables behind the keys of the first entry in DATABASES. */
function settingsEnv(code: string, engine: Engine): Database["env"] {
  const entry =
    /["']default["']\s*:\s*\{([^}]*)/.exec(code.slice(code.search(/^DATABASES\b/m)))?.[1] ?? "";
  const values = engine === "sqlite" ? { NAME: SQLITE_FILE } : SERVER_SETTINGS;
  const pairs = Object.entries(engine === "other" ? {} : values).flatMap(([key, value]) => {
    const setting = new RegExp(`["']${key}["']\\s*:(.*)`).exec(entry)?.[1] ?? "";
    return groupsOf(setting, READS_VARIABLE).map((name) => [name, value]);
  });
  return Object.fromEntries(pairs);
}

export function django(space: Workspace): Database | undefined {
  const code = codeOf(space, /(?:^|\/)settings(?:\/\w+|_\w+)?\.py$/);
  if (!space.files.includes("manage.py") || !/^DATABASES\b/m.test(code)) return undefined;
  const engine = engineIn(space, code);
  const implied = /dj_database_url\.config\(|\.db(?:_url)?\(\s*(?:\)|default)/.test(code)
    ? ["DATABASE_URL"]
    : [];
  return {
    tool: "Django",
    engine,
    migrate: `${space.python} manage.py migrate --noinput`,
    env: {
      ...settingsEnv(code, engine),
      ...urlEnv([...implied, ...groupsOf(code, READS_VARIABLE)], engine),
    },
    // The shell evaluates -c with locals that a function's body cannot see.
    probe:
      `${space.python} manage.py shell -c ` +
      `${quoted(`exec(${JSON.stringify(DJANGO_PROBE)}, {})`)}`,
  };
}

export function alembic(space: Workspace): Database | undefined {
  const flask = space.files.includes("migrations/alembic.ini") ? flaskArguments(space) : undefined;
  if (!flask && !space.files.includes("alembic.ini")) return undefined;
  const tool = (flask ? [...flask, "db"] : ["alembic"]).map(quoted).join(" ");
  const code = codeOf(
    space,
    /(?:^|\/)(?:env|config|settings|database|db|session|app|main|__init__)\.py$|^alembic\.ini$/,
  );
  const engine = engineIn(space, code);
  // pydantic-settings reads a field from the variable of the same name.
  const fields = /\bBaseSettings\b/.test(code)
    ? groupsOf(code, /^ +(\w+) *:/gm).map((name) => name.toUpperCase())
    : [];
  const names = [...groupsOf(code, READS_VARIABLE), ...fields];
  const driver = new RegExp(`\\b${engine}(\\+\\w+):`).exec(code)?.[1];
  return {
    tool: "Alembic",
    engine,
    migrate: `${space.python} -m ${tool} upgrade${flask ? "" : " head"}`,
    env: { ...(engine === "postgresql" && partsEnv(names)), ...urlEnv(names, engine, driver) },
    probe: `${space.python} -c ${quoted(SQLALCHEMY_PROBE)} ${tool} current`,
  };
}
