import { writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ownFlags, type Suite } from "../../runners/index.ts";
import { type Supervised, supervise } from "../../system/processes/supervise.ts";
import { readTextIfPresent, writeAtomically } from "../../system/storage/files.ts";
import { scratchFolder } from "../../system/storage/scratch.ts";
import { POLL_MS } from "./vitest-scripts.ts";

export type Outcome =
  | { is: "ran" /** Test files. */; failed: string[]; passed: number }
  | { is: "timeout" }
  | { is: "unchecked"; cause: string };

/** One Vitest for many runs, since it takes longer to start than most test files take to run. */
export class WarmVitest {
  private readonly root: string;
  private readonly folder = scratchFolder("vitest");
  private readonly process: Supervised;
  private hasEnded = false;
  private turn = 0;

  constructor(suite: Suite, root: string, script: string) {
    const server = join(this.folder, "server.mjs");
    writeFileSync(server, script);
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
