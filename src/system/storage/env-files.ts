import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { orElse } from "../processes/inspect.ts";
import { readTextIfPresent } from "./files.ts";

const ENV_FILE = /^(?!.*(?:example|sample|template))(?:\.env.*|.+\.env|\.dev\.vars.*|\.flaskenv)$/;
const NOT_THE_PROJECTS =
  /^(?:\.git|\.claude|\.next|\.cache|node_modules|\.?venv|site-packages|__pycache__|target)$/;
/** The nearest come first, so this leaves out only the depths of a very large tree. */
const MOST_FOLDERS = 3000;

const read = new Set<string>();
const searched = new Set<string>();

const entriesOf = (folder: string) =>
  orElse(() => readdirSync(folder, { withFileTypes: true }), []);
const upFrom = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...upFrom(dirname(folder))];

/** Git cannot list them, since it does not look into the folders that it ignores. */
function filesUnder(root: string): string[] {
  const [folders, files] = [[root], [] as string[]];
  for (const folder of folders)
    for (const entry of entriesOf(folder)) {
      if (!entry.isDirectory()) {
        if (ENV_FILE.test(entry.name)) files.push(join(folder, entry.name));
      } else if (folders.length < MOST_FOLDERS && !NOT_THE_PROJECTS.test(entry.name))
        folders.push(join(folder, entry.name));
    }
  return files;
}

function filesIn(folder: string): string[] {
  return entriesOf(folder)
    .filter(({ name }) => ENV_FILE.test(name))
    .map(({ name }) => join(folder, name));
}

/**
 * The texts of the .env files in a folder, above it and anywhere in its repository, without those
 * that an earlier call gave.
 */
export function unreadEnvFiles(folder: string): string[] {
  const way = upFrom(resolve(folder));
  const root = way.find((one) => existsSync(join(one, ".git")));
  const paths = [...way.flatMap(filesIn), ...(root && !searched.has(root) ? filesUnder(root) : [])];
  if (root) searched.add(root);
  return paths.flatMap((path) =>
    orElse(() => {
      const stat = statSync(path);
      const version = `${path} ${stat.mtimeMs}`;
      // Reading a named pipe would wait for its writer.
      if (!stat.isFile() || read.has(version)) return [];
      read.add(version);
      return [readTextIfPresent(path) ?? ""];
    }, []),
  );
}
