import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { renaming, STYLES } from "../gates/architecture/names.ts";
import { carryOut, writing } from "../install/plan.ts";
import { Failure } from "../model/failure.ts";
import { wordsOf } from "../secrets/names.ts";
import { findRepo, type Repo } from "../system/git/repo.ts";
import { namesIn, readTextIfPresent } from "../system/storage/files.ts";
import { parse } from "./arguments.ts";
import { EXIT } from "./output.ts";
import { workingPolicy } from "./policies.ts";
import { printSteps } from "./steps.ts";

const ENDING = ".tmpl";

/**
 * The templates of the installed preset, by their path from the repository's root. The user may
 * have edited them.
 */
function templatesIn(repo: Repo): [string, string][] {
  const skills = join(repo.root, ".claude/skills");
  const folder = namesIn(skills)
    .filter((name) => name.startsWith("notyet-"))
    .map((name) => join(skills, name, "templates"))
    .find((path) => existsSync(path));
  if (!folder)
    throw new Failure("usage", "there are no templates; `notyet init --preset NAME` installs them");
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(ENDING))
    .sort();
  return names.map((name) => [
    name.slice(0, -ENDING.length).replaceAll("\\", "/"),
    readTextIfPresent(join(folder, name)) ?? "",
  ]);
}

export async function run(args: string[]): Promise<number> {
  const [given = ""] = parse(args, {}, 1).positionals;
  const repo = findRepo(process.cwd());
  const templates = templatesIn(repo);
  const form = templates.some(([path]) => path.includes("__domain__")) ? "DOMAIN/MODULE" : "MODULE";
  const parts = given.split("/");
  if (
    parts.length !== form.split("/").length ||
    !parts.every((part) => /^[A-Za-z][\w-]*$/.test(part))
  )
    throw new Failure(
      "usage",
      `new needs ${form}, in letters, digits and dashes, beginning with a letter`,
    );
  const naming = (await workingPolicy(repo)).config.architecture?.conventions
    .map(({ folderName }) => folderName)
    .find(Boolean);
  const better = naming && parts.map((part) => renaming(part, naming)).find(Boolean);
  if (better)
    throw new Failure("usage", `the config wants folder names in ${naming}; use ${better}`);

  const module = parts.at(-1) as string;
  const words = wordsOf(module).split(" ");
  const values: Record<string, string> = {
    domain: parts[0] as string,
    module,
    camel: STYLES.camelCase.join(words),
    Pascal: STYLES.PascalCase.join(words),
  };
  const filled = (text: string): string =>
    text.replace(/__(domain|module|camel|Pascal)__/g, (_, key: string) => values[key] as string);
  const steps = templates.map(([path, text]) => writing(repo, filled(path), filled(text)));
  const taken = steps.find(({ action }) => action !== "create");
  if (taken) throw new Failure("usage", `${taken.path} exists already, so nothing was written`);
  carryOut(repo, steps);
  printSteps(steps, false);
  return EXIT.pass;
}
