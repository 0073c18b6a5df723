import { realpathSync } from "node:fs";
import { delimiter, join, relative, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { foldersUp } from "../languages/folders-up.ts";
import { causeOf } from "../model/failure.ts";
import { finish, type Launch, supervise } from "../system/processes/supervise.ts";
import { readBytesIfPresent } from "../system/storage/files.ts";
import { removeScratch, scratchFolder } from "../system/storage/scratch.ts";
import { RUNNERS } from "./runners.ts";
import { type Job, type Report, type Run, type Suite, type TestRun, WrongCode } from "./suite.ts";
import { withoutOptions } from "./words.ts";
import { launcherLength } from "./wrappers.ts";

const KEPT_OUTPUT = 2 ** 20;
const IN_FOLDER = ["sh", "-c", 'cd "$0" && exec "$@"'];

/** The user's options, without those that a run sets itself. */
export const ownFlags = (suite: Suite): string[] =>
  withoutOptions(suite.flags, RUNNERS[suite.runner].replaced);

function searchPathOf(suite: Suite, root: string): string {
  const programs = foldersUp(suite.cwd).map((folder) => join(root, folder, "node_modules/.bin"));
  return [...programs, suite.env.PATH ?? process.env.PATH].join(delimiter);
}

function launchOf(run: Run): Omit<Launch, "onOutput"> {
  const { suite, root, cwd, files } = run;
  const { words, env, keepsPaths } = RUNNERS[suite.runner].invoke(run);
  const chosen = keepsPaths ? undefined : files;
  const globs = chosen ? [] : (suite.globs ?? []);
  // Poetry and its like know an environment by the project's path, and would make a new one.
  const launcher = words.splice(0, launcherLength(words));
  const isManaged = launcher.length > 0;
  return {
    // With no separators, an unquoted variable is expanded as a glob and is otherwise text.
    script: `IFS=; exec "$@" ${globs.map((_, at) => `$NOTYET_GLOB_${at}`).join(" ")}`,
    args: [
      ...(isManaged ? [...launcher, ...IN_FOLDER, cwd] : []),
      ...words,
      ...(chosen ?? suite.paths ?? []),
    ],
    cwd: isManaged ? join(suite.home ?? root, suite.cwd) : cwd,
    env: {
      CI: "1",
      NO_COLOR: "1",
      ...suite.env,
      ...env,
      ...Object.fromEntries(globs.map((glob, at) => [`NOTYET_GLOB_${at}`, resolve(cwd, glob)])),
      UV_NO_SYNC: "1",
      PATH: searchPathOf(suite, root),
    },
  };
}

/** Runs some of a suite's files with the runner's usual output. */
export function launchOfFiles(
  suite: Suite,
  root: string,
  files: string[],
): Omit<Launch, "onOutput"> {
  const once = suite.runner === "vitest" ? ["run"] : [];
  return {
    script: 'exec "$@"',
    args: [...suite.program, ...once, ...ownFlags(suite), ...files.map((file) => join(root, file))],
    cwd: join(root, suite.cwd),
    env: { ...suite.env, PATH: searchPathOf(suite, root) },
  };
}

export function fromRoot(report: Report, { root, cwd }: Pick<Run, "root" | "cwd">): Report {
  const pathOf = (file: string): string => relative(root, resolve(cwd, file));
  return {
    tests: report.tests.map((test) => ({ ...test, file: pathOf(test.file) })),
    brokenFiles: [...new Set(report.brokenFiles.map(pathOf))],
  };
}

async function runIn(run: Run, deadline: number): Promise<TestRun> {
  const { name, read } = RUNNERS[run.suite.runner];
  let output = "";
  const onOutput = (chunk: Buffer): void => {
    output = (output + chunk.toString()).slice(-KEPT_OUTPUT);
  };
  const code = await finish(supervise({ ...launchOf(run), onOutput }), () => deadline);
  if (code === null) return { is: "timeout" };
  if (code instanceof Error)
    return { is: "unchecked", cause: `${name} could not start: ${code.message}` };
  const text = readBytesIfPresent(run.reportPath)?.toString();
  const report = read(text, stripVTControlCharacters(output), run);
  if (report) return { is: "ran", ...fromRoot(report, run) };
  const how = code === 127 ? "was not found" : `exited with ${code} and gave no report`;
  return { is: "unchecked", cause: `${name} ${how}` };
}

/** Runs a suite, or some of its files, with the user's own options, config and variables. */
export async function runTests(suite: Suite, job: Job): Promise<TestRun> {
  if (job.files?.length === 0) return { is: "ran", tests: [], brokenFiles: [] };
  if (job.deadline <= Date.now()) return { is: "timeout" };
  const scratch = scratchFolder("tests");
  try {
    const root = realpathSync(job.root);
    const flags = ownFlags(suite);
    const run: Run = {
      suite: { ...suite, flags },
      root,
      cwd: join(root, suite.cwd),
      files: job.files?.map((file) => join(root, file)),
      bail: job.bail ?? false,
      scratch,
      reportPath: join(scratch, "report"),
    };
    return await runIn(run, job.deadline);
  } catch (error) {
    if (error instanceof WrongCode) return { is: "unchecked", cause: error.message };
    return { is: "unchecked", cause: `${suite.runner}'s report was not read: ${causeOf(error)}` };
  } finally {
    removeScratch(scratch);
  }
}
