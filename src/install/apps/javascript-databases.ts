import { isTestFile } from "../../languages/index.ts";
import { regex } from "../../model/regex.ts";
import type { Workspace } from "../workspace.ts";
import {
  allSetTo,
  type Database,
  type Engine,
  engineOf,
  groupsOf,
  POSTGRES_URL,
  SERVICE_PORT,
  SQLITE_FILE,
} from "./database.ts";

/** A value that is one variable, or begins with it and falls back on something else. */
const FROM_VARIABLE = regex`
    ^(?:env\(["'](\w+)["']\)|process\.env\.(\w+)|process\.env\[["'](\w+)["']\])(?:!
    | as string)?\s*(?:$|\?\?|\|\|)`;
/** With these, a .env file wins over the variables that notyet sets. */
const OVERRIDES =
  /\boverride\s*:\s*true|\bdotenv\b.* (?:-o|--override)\b|\benv-cmd\b|DOTENV_CONFIG_OVERRIDE/;
const URLS: Partial<Record<Engine, string>> = {
  sqlite: `file:${SQLITE_FILE}`,
  postgresql: POSTGRES_URL,
};

function codeOf(space: Workspace, pattern: RegExp): string {
  const texts = space.files
    .filter((path) => pattern.test(path) && !isTestFile(path))
    .map((path) => space.read(path) ?? "");
  return texts.join("\n").replace(/(?<!\S)\/\*[\s\S]*?\*\/|(?<!\S)\/\/.*/g, "");
}

const SOURCE = /\.[cm]?[jt]s$/;

/**
 * The variables behind these values, pointed at a database of the run. None, unless each value is
 * such a variable.
 */
function envFor(space: Workspace, values: string[], url: string | undefined): Database["env"] {
  // That package's `env` is process.env, checked against a schema.
  const isChecked = space.uses("@t3-oss/env-nextjs") || space.uses("@t3-oss/env-core");
  const spelt = values.map((value) =>
    isChecked ? value.replace(/^env\./, "process.env.") : value,
  );
  const names = spelt.map(
    (value) => FROM_VARIABLE.exec(value.trim())?.slice(1).find(Boolean) ?? "",
  );
  if (!url || names.includes("")) return {};
  const code = codeOf(space, SOURCE);
  const scripts = [...space.scripts().values()].join("\n");
  const isAssigned = (name: string): boolean =>
    new RegExp(`\\benv(?:\\.|\\[["'])${name}(?:["']\\])?\\s*=(?!=)`).test(code) ||
    scripts.includes(`${name}=`);
  return names.some(isAssigned) || OVERRIDES.test(`${code}\n${scripts}`)
    ? {}
    : allSetTo(names, url);
}

export function prisma(space: Workspace): Database | undefined {
  if (!space.uses("prisma")) return undefined;
  const sources = groupsOf(codeOf(space, /\.prisma$/), /\bdatasource \w+\s*\{([^}]*)\}/g).join(
    "\n",
  );
  if (!sources) return undefined;
  const config = codeOf(space, /^(?:prisma\.config|\.config\/prisma)\.[cm]?[jt]s$/);
  const engine = engineOf(/provider\s*=\s*"(\w+)"/.exec(sources)?.[1]);
  const urls = groupsOf(`${sources}\n${config}`, /\b(?:url|directUrl)\b(?:\s*[=:]([^,}\n]*))?/g);
  const hasMigrations = space.files.some((path) => path.endsWith("/migration.sql"));
  const migrate = `${space.runner} prisma ${hasMigrations ? "migrate deploy" : "db push"}`;
  // An adapter opens a connection of its own making.
  return {
    tool: "Prisma",
    engine,
    migrate,
    env: /\badapter\b/.test(config) ? {} : envFor(space, urls, URLS[engine]),
  };
}

export function drizzle(space: Workspace): Database | undefined {
  const config = codeOf(space, /^drizzle\.config\.[cm]?[jt]s$/);
  if (!config || !space.uses("drizzle-kit")) return undefined;
  const engine = /\bdriver\s*:/.test(config)
    ? "other"
    : engineOf(/\bdialect\s*:\s*["'](\w+)/.exec(config)?.[1]);
  const urls = groupsOf(config, /\burl\b(?:\s*:([^,}\n]*))?/g);
  const hasMigrations = space.files.some((path) =>
    /(?:^|\/)meta\/_journal\.json$|\/migration\.sql$/.test(path),
  );
  const migrate = `${space.runner} drizzle-kit ${hasMigrations ? "migrate" : "push"}`;
  // A choice between several sets of credentials may fall on one that has no URL.
  const isPlain =
    /\bdbCredentials\s*:\s*\{\s*url\b/.test(config) && !/\bhost\b|\.\.\./.test(config);
  return {
    tool: "Drizzle",
    engine,
    migrate,
    env: isPlain ? envFor(space, urls, URLS[engine]) : {},
  };
}

export function mongo(space: Workspace): Database | undefined {
  if (!space.uses("mongoose") && !space.uses("mongodb")) return undefined;
  const values = groupsOf(codeOf(space, SOURCE), /(process\.env\.\w*MONGO\w*_UR[LI])\b/g);
  return {
    tool: "MongoDB",
    engine: "mongodb",
    env: envFor(space, values, `mongodb://127.0.0.1:${SERVICE_PORT}/app`),
  };
}
