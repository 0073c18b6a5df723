import { posix } from "node:path";
import { stringify } from "yaml";
import { makeTargetsOf, scriptsOf, type Tasks } from "../config/tasks.ts";
import { plain } from "../report/plain.ts";
import { containers, contains, type Step, stepsOf } from "../runners/steps.ts";
import type { Repo } from "../system/git/repo.ts";
import { javaCommands } from "./java-commands.ts";
import { isOnPath } from "./on-path.ts";
import { PackageInputs } from "./package-inputs.ts";
import { pythonCommands } from "./python-commands.ts";
import { sideEffectOf } from "./side-effects.ts";
import { type Workspace, workspacesOf } from "./workspace.ts";

const SCRIPT_NAMES = {
  test: ["test:ci", "test:run", "test"],
  typecheck: ["typecheck", "type-check", "check-types", "check:types", "types", "tsc"],
  lint: ["lint"],
  build: ["build"],
};
type Kind = keyof typeof SCRIPT_NAMES;
type Found = Partial<Record<Kind, string | undefined>>;

/** `./...` leaves out the modules further down, and Maven and Gradle the builds that they do not list. */
const ENDS_AT_OTHER_BUILDS = new Set(["go", "java"]);
const NO_CHECK = /no test specified|--watch(?!(?:All)?[= ]false)|--fix\b|--write\b/;

/**
 * The tasks that check something. Those that do more than that are added to `leftOut`, with the
 * reason.
 */
function fromTasks(tasks: Tasks, runner: string, leftOut: Set<string>): Found {
  const found: Found = {};
  for (const [kind, names] of Object.entries(SCRIPT_NAMES) as [Kind, string[]][]) {
    for (const name of names) {
      const text = tasks.get(name);
      if (found[kind] || text === undefined || NO_CHECK.test(text)) continue;
      const effect = sideEffectOf(text, kind);
      if (effect) leftOut.add(`\`${runner} ${name}\` is left out, since it ${effect}.`);
      else found[kind] = `${runner} ${name}`;
    }
  }
  return found;
}

function goCommands({ files, folder }: Workspace): Found {
  // A module that only pins tools has no package, and `go test` fails on that.
  if (folder !== "." && !files.some((path) => path.endsWith(".go"))) return {};
  const hasLinter =
    files.some((path) => /^\.golangci\.\w+$/.test(path)) && isOnPath("golangci-lint");
  // Without -o, a module of one program gets that program written into its folder.
  return {
    test: "go test ./...",
    lint: hasLinter ? "golangci-lint run" : "go vet ./...",
    build: "go build -o /dev/null ./...",
  };
}

function javascriptCommands(space: Workspace, leftOut: Set<string>): Found {
  if (space.files.includes("package.json"))
    return fromTasks(space.scripts(), `${space.packageManager} run`, leftOut);
  if (!space.files.some((path) => /^deno\.jsonc?$/.test(path))) return {};
  const tasks = scriptsOf(space, space.manifest("deno.json", "deno.jsonc").tasks);
  return { test: "deno test", ...fromTasks(tasks, "deno task", leftOut) };
}

/** Each language's commands in one folder. */
function commandsIn(space: Workspace, leftOut: Set<string>): Record<string, Found> {
  return {
    js: javascriptCommands(space, leftOut),
    python: pythonCommands(space),
    rust: space.files.includes("Cargo.toml") ? { test: "cargo test" } : {},
    go: space.files.includes("go.mod") ? goCommands(space) : {},
    java: javaCommands(space),
  };
}

export interface FoundCommand {
  name: string;
  /** Its name where another command has the short one. */
  longName: string;
  kind: string;
  settings: { run: string; cwd?: string; when: string[] };
}

function withoutContained(
  commands: FoundCommand[],
  [root]: Workspace[],
  leftOut: Set<string>,
): FoundCommand[] {
  const steps = ({ settings: { run, cwd = "." } }: FoundCommand): Step[] =>
    stepsOf(run, cwd, (path) => root?.read(path));
  const contained = containers(
    commands,
    (inner, outer) =>
      inner.settings.cwd === outer.settings.cwd && contains(steps(outer), steps(inner)),
  );
  for (const [{ settings }, outer] of contained) {
    const place = settings.cwd ? ` in ${plain(settings.cwd)}` : "";
    leftOut.add(
      `\`${settings.run}\`${place} is left out, since \`${outer.settings.run}\` does its work.`,
    );
  }
  return commands.filter((command) => !contained.has(command));
}

/** The project's test, type-check, lint and build commands, and why some others are left out. */
export function findCommands(repo: Repo): { commands: FoundCommand[]; leftOut: Set<string> } {
  const spaces = workspacesOf(repo);
  const leftOut = new Set<string>();
  const commands = new Map<string, FoundCommand>();
  const inputs = new PackageInputs(spaces[0] as Workspace);
  const add = (folder: string, tool: string, kind: string, run: string): void => {
    const isRoot = folder === ".";
    const shortName = isRoot ? kind : `${posix.basename(folder)}-${kind}`;
    const longName = `${isRoot ? tool : folder}-${kind}`;
    const name = commands.has(shortName) ? longName : shortName;
    const when = [...inputs.globsOf(folder, tool), "!**/*.md", "!.claude/**"];
    const settings = { run, ...(!isRoot && { cwd: folder }), when };
    commands.set(name, { name, longName, kind, settings });
  };
  // A workspace's root script runs those of its packages.
  const covered = new Set<string>();
  for (const space of spaces) {
    for (const [language, found] of Object.entries(commandsIn(space, leftOut))) {
      for (const [kind, run] of Object.entries(found)) {
        if (!run || covered.has(`${language} ${kind}`)) continue;
        add(space.folder, language, kind, run);
        if (space.folder === "." && !ENDS_AT_OTHER_BUILDS.has(language))
          covered.add(`${language} ${kind}`);
      }
    }
  }
  const targets = fromTasks(makeTargetsOf(spaces[0] as Workspace), "make", leftOut);
  for (const [kind, run] of Object.entries(targets))
    if (run && !commands.has(kind)) add(".", "make", kind, run);
  return { commands: withoutContained([...commands.values()], spaces, leftOut), leftOut };
}

/** A command as one line of the config. */
export function entryOf({ name, settings }: FoundCommand): string {
  const key = JSON.stringify(name).replace(/^"([\w-]+)"$/, "$1");
  return `${key}: ${stringify(settings, { collectionStyle: "flow", lineWidth: 0 }).trimEnd()}`;
}

/** The project's commands as a section of the config. Empty when it has none. */
export function commandsSection(repo: Repo): string {
  const { commands, leftOut } = findCommands(repo);
  const lines = commands.map((command) => `  ${entryOf(command)}\n`);
  const heading =
    "\n# What must pass before the agent may stop. Each runs only when a file in `when` changed.\n";
  const notes = [...leftOut].map((note) => `# ${note}\n`).join("");
  return lines.length > 0
    ? `${heading}${notes}commands:\n${lines.join("")}`
    : notes && `\n${notes}`;
}
