import { describe, expect, test } from "bun:test";
import { findApps } from "../src/install/apps/find-apps.ts";
import { withLimits } from "../src/install/apps/limits.ts";
import { databaseOf } from "../src/install/apps/own-database.ts";
import { findRepo } from "../src/system/git/repo.ts";
import { Project } from "./support/project.ts";

const appsIn = (files) => findApps(findRepo(Project.create(files).root));
const manifest = (packages, scripts = {}) => ({
  "package.json": JSON.stringify({
    scripts,
    dependencies: Object.fromEntries(packages.map((name) => [name, "1"])),
  }),
});

test.each([
  [
    "React Router",
    "npm run dev",
    manifest(["express", "vite", "@react-router/dev"], { dev: "node server.js" }),
  ],
  ["Next.js", "npm run dev", manifest(["express", "next"], { dev: "tsx server.ts" })],
  [
    "Remix",
    "npx --no -- remix vite:dev --port {port} --strictPort",
    manifest(["express", "@remix-run/dev"], { dev: "remix vite:dev" }),
  ],
  [
    "Vite",
    "npm run dev",
    { ...manifest(["express", "vite"], { dev: "tsx server.ts" }), "client/index.html": "" },
  ],
  ["NestJS", "npm run start", manifest(["express", "@nestjs/core"], { start: "nest start" })],
  ["Express", "npm run start", manifest(["express", "vite"], { start: "node a.js" })],
  [
    "Django",
    "python3 manage.py runserver 127.0.0.1:{port} --noreload",
    { ...manifest([], { start: "webpack" }), "manage.py": "" },
  ],
])("%s is recognised before what hosts it", (kind, start, files) => {
  expect(appsIn(files).map((app) => [app.kind, app.recipes[0].start])).toEqual([[kind, start]]);
});

test.each([
  ["next dev --turbopack -p 3000", "npx --no -- next dev --turbopack"],
  ["next --port=4000 -H 0.0.0.0 --webpack > log", "npx --no -- next dev --webpack"],
  [
    "cross-env PORT=1 NODE_OPTIONS='--a --b' next dev",
    "NODE_OPTIONS='--a --b' npx --no -- next dev",
  ],
  ["prisma generate && next dev site | pino-pretty", "npx --no -- next dev site"],
])("the dev line %p keeps its own flags", (dev, kept) => {
  expect(appsIn(manifest(["next"], { dev }))[0].recipes[0].start).toBe(
    `${kept} --port {port} --hostname 127.0.0.1`,
  );
});

test("Vite's build keeps its flags, and its preview gets those that choose the config", () => {
  const build = 'tsc && vite build --base=/shop/ --outDir out --mode "my test" --target es2022';
  const [recipe] = appsIn({ ...manifest(["vite"], { build }), "index.html": "" })[0].recipes;
  expect(recipe).toMatchObject({
    build: expect.stringContaining(
      '-- vite build --base=/shop/ --mode "my test" --target es2022 --sourcemap',
    ),
    start: expect.stringContaining("-- vite preview --base /shop/ --mode 'my test' --port {port}"),
    ready: "/shop/",
  });
});

test("two folders of one name are two apps", () => {
  const apps = appsIn({ "a/web/manage.py": "", "b/web/manage.py": "" });
  expect(apps.map(({ name }) => name)).toEqual(["web", "b-web"]);
});

test("a Python app belongs to the nearest project alone", () => {
  const apps = appsIn({
    "pyproject.toml": "",
    "backend/pyproject.toml": "",
    "backend/app/main.py": "app = FastAPI()",
  });
  expect(apps.map(({ name }) => name)).toEqual(["backend"]);
});

test("a slow app gets limits that fit, and a quick one none", () => {
  const recipe = { start: "x", flows: { starts: [{ open: "/" }] } };
  const took = (build, start, seconds) => [{ run: { seconds: { build, start } }, seconds }];
  expect(withLimits(recipe, took(20, 5, 27))).toEqual(recipe);
  expect(withLimits(recipe, took(200, 70, 310))).toEqual({
    start: "x",
    timeout: 210,
    buildTimeout: 600,
    flows: { starts: [{ open: "/", timeout: 120 }] },
  });
});

describe("the database", () => {
  const prisma = (source, more = {}) => ({
    ...manifest(["next", "prisma"]),
    "prisma/schema.prisma": `datasource db {\r\n${source}\r\n}`,
    "prisma/migrations/1/migration.sql": "",
    ...more,
  });
  const drizzle = (credentials, more = {}) => ({
    ...manifest(["next", "drizzle-kit"]),
    "drizzle.config.ts": `export default { dialect: "sqlite", dbCredentials: ${credentials} };`,
    ...more,
  });
  const SQLITE = 'provider = "sqlite"\nurl = env("DB")';
  const FILE = "file:{dir}/app.db";
  const SERVER = "postgresql://app@127.0.0.1:{port:db}/postgres";
  const envOf = (files) => databaseOf(appsIn(files)[0].space).env;

  test.each([
    [prisma(SQLITE), "npx --no -- prisma migrate deploy", { DB: FILE }],
    [
      prisma('provider = "postgresql"\nurl = env("A")\ndirectUrl = env("B")'),
      "npx --no -- prisma migrate deploy",
      { A: SERVER, B: SERVER },
    ],
    [
      prisma('provider = "sqlite"', {
        "prisma.config.ts": 'export default { datasource: { url: process.env["DB"] } }',
      }),
      "npx --no -- prisma migrate deploy",
      { DB: FILE },
    ],
    [
      prisma(SQLITE, { "setup.ts": "const DB = ask(); write(`DB=${DB}`);" }),
      "npx --no -- prisma migrate deploy",
      { DB: FILE },
    ],
    [
      {
        "manage.py": "",
        "shop/settings.py": `AUTH = ["shop.backends.Email"]
DATABASES = {"default": {"ENGINE": "django.db.backends.postgresql",
  "HOST": env("PGH"),
  "PORT": os.environ["PGP"],
}}`,
      },
      "python3 manage.py migrate --noinput",
      { PGH: "127.0.0.1", PGP: "{port:db}" },
    ],
    [
      drizzle('{ url: process.env.DB ?? "file:dev.db" }'),
      "npx --no -- drizzle-kit push",
      { DB: FILE },
    ],
    [
      drizzle("{ url: process.env.DB! }", { "db/meta/_journal.json": "" }),
      "npx --no -- drizzle-kit migrate",
      { DB: FILE },
    ],
    [
      {
        "main.py": "app = FastAPI()",
        "alembic.ini": "",
        "config.py": 'URL = os.getenv("DATABASE_URL", "sqlite+aiosqlite:///a.db")',
      },
      "python3 -m alembic upgrade head",
      { DATABASE_URL: "sqlite+aiosqlite:///{dir}/app.db" },
    ],
    [
      { "app.py": 'Flask(__name__); os.environ.get("DATABASE_URL")', "migrations/alembic.ini": "" },
      "python3 -m flask --app app db upgrade",
      { DATABASE_URL: "sqlite:///{dir}/app.db" },
    ],
  ])("is led into the run (%#)", (files, migrate, env) => {
    const database = databaseOf(appsIn(files)[0].space);
    expect([database.migrate, database.env]).toEqual([migrate, env]);
  });

  test.each([
    ["a fixed address", prisma('provider = "sqlite"\n// url = env("DB")\nurl = "file:dev.db"')],
    [
      "a fixed address for migrations",
      prisma('provider = "postgresql"\nurl = env("A")\ndirectUrl = "postgres://real/db"'),
    ],
    ["a .env that overrides", prisma(SQLITE, { "env.ts": "dotenv.config({ override: true });" })],
    [
      "code that sets the variable",
      prisma(SQLITE, { "env.ts": 'process.env.DB = "file:dev.db";' }),
    ],
    [
      "a script that sets the variable",
      prisma(SQLITE, manifest(["next", "prisma"], { dev: "DB=file:dev.db next dev" })),
    ],
    ["a choice of addresses", drizzle('{ url: process.env.CI ? process.env.DB : "file:dev.db" }')],
    ["an address from elsewhere", drizzle("{ url }")],
    ["an `env` that is not the environment", drizzle("{ url: env.DB }")],
  ])("is left alone with %s", (_, files) => {
    expect(envOf(files)).toEqual({});
  });
});
