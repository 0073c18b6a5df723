import { writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ownFlags, type Suite } from "../../runners/index.ts";
import { type Supervised, supervise } from "../../system/processes/supervise.ts";
import { readTextIfPresent, writeAtomically } from "../../system/storage/files.ts";
import { scratchFolder } from "../../system/storage/scratch.ts";

export type Outcome =
  | { is: "ran" /** Test files. */; failed: string[]; passed: number }
  | { is: "timeout" }
  | { is: "unchecked"; cause: string };

const POLL_MS = 3;

/* Answers each question-N file in its folder with an answer-N. */
const SERVER = `
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";

const [folder, ...flags] = process.argv.slice(2);
const manifest = createRequire(process.cwd() + "/").resolve("vitest/package.json");
const { createVitest, parseCLI } = await import(new URL("dist/node.js", pathToFileURL(manifest)));
Object.assign(process.env, { TEST: "true", VITEST: "true",
  NODE_ENV: process.env.NODE_ENV ?? "test" });
const { options } = parseCLI(["vitest", "run", ...flags]);
const own = { watch: false, reporters: [{}], coverage: { enabled: false }, update: false, bail: 0 };
const vitest = await createVitest("test", { ...options, ...own });
const specifications = await vitest.globTestSpecifications();
let edited = [];
for (let turn = 0; ; turn++) {
  while (!existsSync(folder + "/question-" + turn)) await sleep(${POLL_MS});
  const { files, path } = JSON.parse(readFileSync(folder + "/question-" + turn, "utf8"));
  edited = [...edited.slice(-1), path];
  for (const file of edited.filter(Boolean)) vitest.invalidateFile(file);
  const chosen = specifications.filter(({ moduleId }) => files.includes(moduleId));
  const { testModules, unhandledErrors } = await vitest.runTestSpecifications(chosen);
  const modules = testModules.filter(({ moduleId }) => files.includes(moduleId));
  const failing = unhandledErrors.length > 0 ? modules : modules.filter((module) => !module.ok());
  const passed = modules.flatMap((module) => [...module.children.allTests("passed")]).length;
  const failed = failing.map(({ moduleId }) => moduleId);
  writeFileSync(folder + "/draft", JSON.stringify({ failed, passed }));
  renameSync(folder + "/draft", folder + "/answer-" + turn);
}`;

/** One Vitest for many runs, since it takes longer to start than most test files take to run. */
export class WarmVitest {
  private readonly root: string;
  private readonly folder = scratchFolder("vitest");
  private readonly process: Supervised;
  private hasEnded = false;
  private turn = 0;

  constructor(suite: Suite, root: string) {
    const server = join(this.folder, "server.mjs");
    writeFileSync(server, SERVER);
    this.root = root;
    this.process = supervise({
      script: 'exec node "$@"',
      args: [server, this.folder, ...ownFlags(suite)],
      cwd: join(root, suite.cwd),
      // Each test file gets a new worker, which would compile Vitest's own code again.
      env: { CI: "1", NODE_COMPILE_CACHE: join(this.folder, "compiled"), ...suite.env },
      onOutput() {},
    });
    this.process.exited.then(() => {
      this.hasEnded = true;
    });
  }

  /** Paths are from the root. `edited` is the file that differs from the last run's. */
  async run(files: string[], edited: string | undefined, deadline: number): Promise<Outcome> {
    const turn = this.turn++;
    const question = {
      files: files.map((file) => join(this.root, file)),
      path: edited && join(this.root, edited),
    };
    writeAtomically(join(this.folder, `question-${turn}`), JSON.stringify(question), 0o600);
    for (; Date.now() < deadline; await sleep(POLL_MS)) {
      if (this.hasEnded) return { is: "unchecked", cause: "Vitest ended" };
      const answer = readTextIfPresent(join(this.folder, `answer-${turn}`));
      if (!answer) continue;
      const { failed, passed }: { failed: string[]; passed: number } = JSON.parse(answer);
      return { is: "ran", passed, failed: failed.map((file) => relative(this.root, file)) };
    }
    return { is: "timeout" };
  }

  end(): Promise<void> {
    return this.process.end();
  }
}
