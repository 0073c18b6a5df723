import { existsSync } from "node:fs";
import { Failure } from "../../model/failure.ts";
import { regex } from "../../model/regex.ts";
import { type Spawned, type SpawnOptions, spawnAndWait, spawnAside } from "../runtime.ts";
import { lackOfPartialClone } from "./partial.ts";

const DEADLINE_SECONDS = 60;

/**
 * Inherited from a git hook or an alias, these would point git at another repository or change what
 * a path means.
 */
const REDIRECTING = regex`
  ^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|NAMESPACE|OBJECT_DIRECTORY
  |ALTERNATE_OBJECT_DIRECTORIES|\w+_PATHSPECS)$
`;

export interface GitOptions {
  input?: string;
  env?: Record<string, string>;
}

export interface GitResult {
  status: number | null;
  stdout: Buffer;
  stderr: string;
}

/** `git commit -a` stages into a temporary index and names it to its pre-commit hook. */
export const INHERITED_INDEX = process.env.GIT_INDEX_FILE;

export function environmentWithoutGit(): NodeJS.ProcessEnv {
  // Leaving them out of a copy is not enough: Deno adds a child's environment to its own.
  for (const name of Object.keys(process.env)) if (REDIRECTING.test(name)) delete process.env[name];
  return process.env;
}

function spawnOptionsOf(cwd: string, options: GitOptions): SpawnOptions {
  return {
    cwd,
    input: options.input ?? "",
    env: {
      ...environmentWithoutGit(),
      GIT_OPTIONAL_LOCKS: "0",
      GIT_NO_LAZY_FETCH: "1",
      GIT_NO_REPLACE_OBJECTS: "1",
      LC_ALL: "C",
      ...options.env,
    },
    timeout: DEADLINE_SECONDS * 1000,
  };
}

const keyOf = (cwd: string, args: string[]): string => [cwd, ...args].join("\0");
const doneAhead = new Map<string, Spawned | undefined>();

/**
 * Runs git while the caller does other work. The next such call of `tryGit` takes the result, and
 * makes its own attempt after a failure.
 */
export async function runAhead(cwd: string, args: string[]): Promise<void> {
  doneAhead.set(keyOf(cwd, args), await spawnAside("git", args, spawnOptionsOf(cwd, {})));
}

export function tryGit(cwd: string, args: string[], options: GitOptions = {}): GitResult {
  const key = keyOf(cwd, args);
  const run = doneAhead.get(key) ?? spawnAndWait("git", args, spawnOptionsOf(cwd, options));
  doneAhead.delete(key);
  const code = run.error?.code;
  if (code && !existsSync(cwd)) throw new Failure("not-a-repo", `the folder ${cwd} does not exist`);
  if (code === "ENOENT") throw new Failure("no-git", "git was not found");
  if (code === "ETIMEDOUT")
    throw new Failure("git-failed", `git ${args[0]} took more than ${DEADLINE_SECONDS} s`);
  // Git may exit before it reads its input; its own message then says more than the broken pipe.
  if (run.error && code !== "EPIPE")
    throw new Failure("git-failed", `git ${args[0]} could not run: ${run.error.message}`);
  return { status: run.status, stdout: run.stdout, stderr: run.stderr.toString().trim() };
}

const MISSING_OBJECT =
  /promisor|lazy fetch|unable to read|bad (?:tree )?object|not a tree|missing/i;

export function gitBytes(cwd: string, args: string[], options?: GitOptions): Buffer {
  const run = tryGit(cwd, args, options);
  if (run.status === 0) return run.stdout;
  const commonDir = (): string =>
    tryGit(cwd, ["rev-parse", "--path-format=absolute", "--git-common-dir"])
      .stdout.toString()
      .trim();
  throw (
    (MISSING_OBJECT.test(run.stderr) && lackOfPartialClone(commonDir())) ||
    new Failure("git-failed", `git ${args[0]} failed: ${run.stderr || `exit ${run.status}`}`)
  );
}

export function nulSeparated(output: Buffer): string[] {
  return output.toString().split("\0").filter(Boolean);
}
