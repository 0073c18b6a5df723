import { describe, expect, test } from "bun:test";
import { readdirSync, symlinkSync } from "node:fs";
import { serviceFor } from "../src/install/apps/services.ts";
import { verify } from "./support/apps.ts";
import { execute, Project } from "./support/project.ts";
import { appsOf, CONFIG, express, SERVER } from "./support/skill.ts";

test("a script that migrates is never run", () => {
  const scripts = { prestart: "npm run db", db: "node migrate.js", start: "node server.js" };
  const project = Project.create({
    ...express(SERVER, ".", scripts),
    "migrate.js": 'require("fs").writeFileSync("migrated", "")',
  });
  expect([project.run(["skill"]).code, appsOf(project).api.start, project.has("migrated")]).toEqual(
    [0, "node server.js", false],
  );
});

const pythonWith = (module) =>
  ["python3", "/usr/bin/python3"].find(
    (python) => execute([python, "-c", `import ${module}`]).code === 0,
  );
const withPython = (project, python) => {
  project.write({ ".venv/bin/.keep": "", ".gitignore": ".venv\n__pycache__" });
  symlinkSync(Bun.which(python), project.path(".venv/bin/python"));
  return project;
};

describe.skipIf(!pythonWith("django"))("Django's migrations", () => {
  const site = (database, files = {}) => {
    const project = Project.create({
      "manage.py": `import os, sys
os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
from django.core.management import execute_from_command_line
execute_from_command_line(sys.argv)`,
      "settings.py": `import os
SECRET_KEY, DEBUG, ROOT_URLCONF, INSTALLED_APPS = "test", True, "urls", ["django.contrib.contenttypes"]
DATABASES = {"default": {
${database}
}}
if os.path.exists("mine.py"):
    exec(open("mine.py").read())`,
      "urls.py": `from django.contrib.contenttypes.models import ContentType
from django.http import JsonResponse
from django.urls import path
urlpatterns = [path("", lambda request: JsonResponse({"types": ContentType.objects.count()}))]`,
      "own.db": "",
      ...files,
    });
    return withPython(project, pythonWith("django"));
  };
  const sqlite = (name) => `"ENGINE": "django.db.backends.sqlite3",\n"NAME": ${name},`;
  const FROM_VARIABLE = sqlite('os.getenv("DB_NAME", "own.db")');

  test("run on a database of the run's own", () => {
    const project = site(FROM_VARIABLE);
    expect(project.run(["skill"]).code).toBe(0);
    expect(appsOf(project).web).toMatchObject({
      env: { DB_NAME: "{dir}/app.db" },
      setup: ".venv/bin/python manage.py migrate --noinput",
    });
    expect([verify(project).code, project.read("own.db")]).toEqual([0, ""]);
  });

  test.each([
    ["is fixed", sqlite('"own.db"'), {}],
    [
      "is overruled by local settings",
      FROM_VARIABLE,
      { "mine.py": 'DATABASES["default"]["NAME"] = "own.db"' },
    ],
  ])("are only proposed when the database %s", (_, database, files) => {
    const urls =
      'from django.http import JsonResponse\nfrom django.urls import path\nurlpatterns = [path("", lambda _: JsonResponse({}))]';
    const project = site(database, { ...files, "urls.py": urls });
    expect(project.run(["skill"]).code).toBe(0);
    expect(project.read(CONFIG)).toContain("# setup: .venv/bin/python manage.py migrate");
    expect([appsOf(project).web.setup, project.read("own.db")]).toEqual([undefined, ""]);
  });
});

test.skipIf(!serviceFor("postgresql"))("an app on PostgreSQL gets a server of its own", () => {
  const psql = (sql) =>
    `require("child_process").execFileSync("psql", [process.env.DB, "-Atc", "${sql}"])`;
  const project = Project.create({
    "package.json": JSON.stringify({
      dependencies: { express: "5", "drizzle-kit": "1" },
      scripts: { "db:seed": "touch seeded" },
    }),
    "drizzle.config.ts":
      'export default { dialect: "postgresql", dbCredentials: { url: process.env.DB } };',
    "server.js": SERVER.replace('"ok"', psql("select count(*) from notes")),
    "node_modules/.bin/drizzle-kit": `#!/usr/bin/env node\n${psql("create table notes ()")}`,
  });
  execute(["chmod", "+x", project.path("node_modules/.bin/drizzle-kit")]);
  expect(project.run(["skill"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("add `&& npm run db:seed` to `setup`"),
  });
  expect(appsOf(project)).toMatchObject({
    db: { ready: { port: true } },
    api: { needs: ["db"], setup: "npx --no -- drizzle-kit push" },
  });
  expect([verify(project).code, project.has("seeded")]).toEqual([0, false]);
  expect(readdirSync(project.path(".claude/skills")).sort()).toEqual([
    "run-api",
    "verifier-notyet",
  ]);
});

test.skipIf(!pythonWith("alembic")).each([
  ['os.environ["DATABASE_URL"]', ".venv/bin/python -m alembic upgrade head"],
  ['os.environ["DATABASE_URL"] and "sqlite:///own.db"', undefined],
])("Alembic on %s gets the setup %p", (url, setup) => {
  const project = Project.create({
    ...express(SERVER),
    "alembic.ini": "[alembic]\nscript_location = migrations\n",
    "migrations/env.py": `import os, sqlalchemy
from alembic import context
with sqlalchemy.create_engine(${url}).connect() as connection:
    context.configure(connection=connection)
    with context.begin_transaction():
        context.run_migrations()`,
    "migrations/versions/one.py": 'revision, down_revision = "one", None\ndef upgrade(): pass\n',
  });
  expect(withPython(project, pythonWith("alembic")).run(["skill"]).code).toBe(0);
  expect([appsOf(project).api.setup, project.has("own.db")]).toEqual([setup, false]);
});
