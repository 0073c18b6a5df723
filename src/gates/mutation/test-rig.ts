import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runTests, type Suite } from "../../runners/index.ts";
import { type Outcome, WarmVitest } from "./warm-vitest.ts";

export interface Edit {
  path: string;
  text: string;
}

/** Runs a suite's tests in a copy of the project, with one file edited for as long as they run. */
export class TestRig {
  private readonly suite: Suite;
  private readonly root: string;
  private warm: WarmVitest | undefined;
  private staysCold: boolean;

  constructor(suite: Suite, root: string) {
    this.suite = suite;
    this.root = root;
    this.staysCold = suite.runner !== "vitest";
  }

  private async runCold(files: string[], bail: boolean, deadline: number): Promise<Outcome> {
    const run = await runTests(this.suite, { root: this.root, files, bail, deadline });
    if (run.is !== "ran") return run;
    const having = (status: string): string[] =>
      run.tests.filter((test) => test.status === status).map(({ file }) => file);
    return {
      is: "ran",
      failed: [...having("failed"), ...run.brokenFiles],
      passed: having("passed").length,
    };
  }

  private async run(files: string[], edit: Edit | undefined, deadline: number): Promise<Outcome> {
    if (this.staysCold) return this.runCold(files, !!edit, deadline);
    this.warm ??= new WarmVitest(this.suite, this.root);
    const outcome = await this.warm.run(files, edit?.path, deadline);
    if (outcome.is === "ran") return outcome;
    await this.close();
    if (outcome.is === "timeout") return outcome;
    // Vitest before version 3 has no such interface.
    this.staysCold = true;
    return this.runCold(files, !!edit, deadline);
  }

  async try(files: string[], edit: Edit | undefined, deadline: number): Promise<Outcome> {
    if (!edit) return this.run(files, edit, deadline);
    const path = join(this.root, edit.path);
    const [original, { mode }] = [readFileSync(path), statSync(path)];
    const write = (data: string | Buffer): void => {
      // Replaced and not written to, in case it is a link that leads out of the copy.
      rmSync(path);
      writeFileSync(path, data, { mode });
    };
    write(edit.text);
    try {
      return await this.run(files, edit, deadline);
    } finally {
      write(original);
    }
  }

  async close(): Promise<void> {
    await this.warm?.end();
    this.warm = undefined;
  }
}
