import { migrates } from "../side-effects.ts";
import type { Workspace } from "../workspace.ts";
import { type Database, SERVICE_PORT } from "./database.ts";
import type { FoundApp } from "./find-apps.ts";
import { drizzle, mongo, prisma } from "./javascript-databases.ts";
import { alembic, django } from "./python-databases.ts";
import type { Recipe } from "./recipe.ts";
import { serviceFor } from "./services.ts";
import { type Bench, isClean, tryApp } from "./trial.ts";

/** What an app's entry gains for its database. */
export interface Provision {
  keys: Pick<Recipe, "needs" | "env" | "setup">;
  services: Record<string, Recipe>;
  /** Lines for a comment: what was not run, and why. */
  notes: string[];
}

const NOTHING: Provision = { keys: {}, services: {}, notes: [] };
const SERVERS = {
  postgresql: "PostgreSQL",
  mongodb: "MongoDB",
  other: "its kind of database",
  sqlite: undefined,
};

export function databaseOf(space: Workspace): Database | undefined {
  return prisma(space) ?? drizzle(space) ?? django(space) ?? alembic(space) ?? mongo(space);
}

function proposed({ tool, migrate }: Database, obstacle: string): Provision {
  const reason = `${tool}: ${obstacle}, so the app runs on the database that it is set up for.`;
  const advice = ["Point `env` into {dir} or at a service, and then add:", `setup: ${migrate}`];
  return { ...NOTHING, notes: [reason, ...(migrate ? advice : [])] };
}

/** A seed may call other services, so it is the user's to add. */
function seedNotes(space: Workspace): string[] {
  const script = ["db:seed", "seed", "prisma:seed"].find((name) => space.scripts().has(name));
  const prismaSeed =
    space.files.some((path) => /^prisma\/seed\.\w+$/.test(path)) &&
    `${space.runner} prisma db seed`;
  const seed = script ? `${space.packageManager} run ${script}` : prismaSeed;
  return seed
    ? [`The database starts empty. If flows need its data, add \`&& ${seed}\` to \`setup\`.`]
    : [];
}

async function leadsThere(
  app: FoundApp,
  probe: string,
  { keys, services }: Provision,
  bench: Bench,
): Promise<boolean> {
  bench.progress(`${app.name}: asking which database it would use`);
  const [service] = Object.keys(services);
  const env = {
    ...keys.env,
    NOTYET_PROBED_PORT: service ? `{port:${service}}` : "",
    NOTYET_PROBE: probe,
  };
  // Through a variable, since a step fills in the braces of its own text.
  const flows = { probe: [{ exec: 'eval "$NOTYET_PROBE"', timeout: bench.patience }] };
  const entry = { cwd: app.space.folder, needs: keys.needs, env, flows };
  return isClean(await tryApp(app.name, { ...services, [app.name]: entry }, bench));
}

/**
 * Gives the app a database of the run's own, or only says how. `setup` is never given for any other
 * database.
 */
export async function provideDatabase(
  app: FoundApp,
  takenNames: string[],
  bench: Bench,
): Promise<Provision> {
  const database = app.role === "cli" ? undefined : databaseOf(app.space);
  if (!database) return NOTHING;
  const server = SERVERS[database.engine];
  const service = serviceFor(database.engine);
  if (server && !service) return proposed(database, `notyet found no way to start ${server} here`);
  const variables = Object.keys(database.env);
  if (variables.length === 0)
    return proposed(database, "no variable was found that alone names its database");

  let name = takenNames.includes("db") ? `${app.name}-db` : "db";
  while (takenNames.includes(name)) name += "_";
  const env = Object.fromEntries(
    Object.entries(database.env).map(([key, value]) => [
      key,
      value.replace(SERVICE_PORT, `{port:${name}}`),
    ]),
  );
  const provision = {
    keys: { needs: service && [name], env, setup: database.migrate },
    services: service ? { [name]: service } : {},
    notes: database.migrate ? seedNotes(app.space) : [],
  };
  if (!database.probe || (await leadsThere(app, database.probe, provision, bench)))
    return provision;
  return proposed(
    database,
    `it could not be shown that ${variables.join(", ")} decides its database`,
  );
}

/**
 * Whether a recipe runs a script of the project that migrates or seeds, which may reach any
 * database.
 */
export function runsMigration({ build, start }: Recipe, space: Workspace): boolean {
  const scripts = [build, start].flatMap((line) => /^\w+ run (\S+)/.exec(line ?? "")?.[1] ?? []);
  return scripts.some((name) => migrates(space.scripts().get(name) ?? ""));
}
