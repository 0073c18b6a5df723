import { posix } from "node:path";
import { stringify } from "yaml";
import type { Repo } from "../system/repo.ts";
import { type Workspace, workspacesOf } from "./workspace.ts";

const SCRIPT_NAMES = {
  test: ["test:ci", "test:run", "test"],
  typecheck: ["typecheck", "type-check", "check-types", "check:types", "types", "tsc"],
  lint: ["lint"],
  build: ["build"],
};
type Kind = keyof typeof SCRIPT_NAMES;
type Found = Partial<Record<Kind, string | undefined>>;

const NO_CHECK = /no test specified|--watch(?!(?:All)?[= ]false)|--fix\b|--write\b/;

function fromScripts(scripts: Record<string, unknown> | undefined, runner: string): Found {
  const usable = (name: string): boolean => scripts?.[name] !== undefined && !NO_CHECK.test(String(scripts[name]));
  return Object.fromEntries(
    Object.entries(SCRIPT_NAMES).flatMap(([kind, names]) =>
      names
        .filter(usable)
        .slice(0, 1)
        .map((name) => [kind, `${runner} ${name}`]),
    ),
  );
}

function fromPython(space: Workspace): Found {
  const settings = ["pyproject.toml", "setup.cfg", "pytest.ini", "requirements.txt", "requirements-dev.txt"]
    .map((name) => space.read(name) ?? "")
    .join("\n");
  const hasTests = space.files.some((path) => /(?:^|\/)(?:test_[^/]*|[^/]*_test|tests)\.py$/.test(path));
  const isDjango = space.files.includes("manage.py") && !settings.includes("pytest");
  const isOwn = settings.trim() !== "" || space.files.some((path) => /^(?:tests?\/)?[^/]*\.py$/.test(path));
  return {
    test: hasTests && isOwn ? `${space.python} ${isDjango ? "manage.py test" : "-m pytest"}` : undefined,
    typecheck: /\[(?:tool\.)?mypy\]/.test(settings) ? `${space.python} -m mypy .` : undefined,
    lint: settings.includes("[tool.ruff") || space.files.includes("ruff.toml") ? `${space.python} -m ruff check .` : undefined,
  };
}

/** Each language's commands in one folder. */
function commandsIn(space: Workspace): Record<string, Found> {
  const has = (name: string): boolean => space.files.includes(name);
  const deno =
    has("deno.json") || has("deno.jsonc")
      ? { test: "deno test", ...fromScripts(space.manifest("deno.json", "deno.jsonc").tasks, "deno task") }
      : {};
  return {
    js: has("package.json") ? fromScripts(space.manifest("package.json").scripts, `${space.packageManager} run`) : deno,
    python: fromPython(space),
    rust: has("Cargo.toml") ? { test: "cargo test" } : {},
    go: has("go.mod") ? { test: "go test ./...", lint: "go vet ./..." } : {},
  };
}

/** The project's test, type-check, lint and build commands, as a section of the config. Empty when it has none. */
export function commandsSection(repo: Repo): string {
  const spaces = workspacesOf(repo);
  const targets = Object.fromEntries(
    [...(spaces[0]?.read("Makefile") ?? "").matchAll(/^([\w-]+)\s*:(?!=)/gm)].map(([, name]) => [name, ""]),
  );
  const commands: Record<string, { run: string; cwd?: string; when: string[] }> = {};
  const covered = new Set<string>();
  for (const space of spaces) {
    const { folder } = space;
    for (const [language, found] of Object.entries(commandsIn(space))) {
      // A workspace's root script runs those of its packages.
      for (const [kind, run] of Object.entries(found).filter(([one, line]) => line && !covered.has(`${language} ${one}`))) {
        const own = folder === "." ? kind : `${posix.basename(folder)}-${kind}`;
        const when = [posix.join(folder, "**"), "!**/*.md", "!.claude/**"];
        commands[own in commands ? `${folder === "." ? language : folder}-${kind}` : own] = {
          run: run as string,
          ...(folder !== "." && { cwd: folder }),
          when,
        };
        if (folder === ".") covered.add(`${language} ${kind}`);
      }
    }
  }
  for (const [kind, run] of Object.entries(fromScripts(targets, "make")))
    commands[kind] ??= { run: run as string, when: ["**", "!**/*.md", "!.claude/**"] };
  const lines = Object.entries(commands).map(
    ([name, command]) =>
      `  ${JSON.stringify(name).replace(/^"([\w-]+)"$/, "$1")}: ${stringify(command, { collectionStyle: "flow", lineWidth: 0 })}`,
  );
  return lines.length > 0
    ? `\n# What must pass before the agent may stop. Each runs only when a file in \`when\` changed.\ncommands:\n${lines.join("")}`
    : "";
}
