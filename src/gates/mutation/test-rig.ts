import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runTests, type Suite } from "../../runners/index.ts";
import { REPEATS_ONE_FILE, RUNS_ANY_FILES } from "./vitest-scripts.ts";
import { type Outcome, WarmVitest } from "./warm-vitest.ts";

const MOST_REPEATERS = 3;
const UNLOADABLE = 'throw new Error("mutant");';

const hasPassed = (outcome: Outcome): boolean =>
  outcome.is === "ran" && outcome.failed.length === 0 && outcome.passed > 0;

export interface Edit {
  path: string;
  text: string;
}

/** Runs a suite's tests in a copy of the project, with one file edited for as long as they run. */
export class TestRig {
  private readonly suite: Suite;
  private readonly root: string;
  private warm: WarmVitest | undefined;
  /** By test file. Undefined for one that cannot be repeated in one worker. */
  private readonly repeaters = new Map<string, WarmVitest | undefined>();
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
    this.warm ??= new WarmVitest(this.suite, this.root, RUNS_ANY_FILES);
    const outcome = await this.warm.run(files, edit?.path, deadline);
    if (outcome.is === "ran") return outcome;
    await this.warm.end();
    this.warm = undefined;
    if (outcome.is === "timeout") return outcome;
    // Vitest before version 3 has no such interface.
    this.staysCold = true;
    return this.runCold(files, !!edit, deadline);
  }

  private async withEdit(edit: Edit | undefined, run: () => Promise<Outcome>): Promise<Outcome> {
    if (!edit) return run();
    const path = join(this.root, edit.path);
    const [original, { mode }] = [readFileSync(path), statSync(path)];
    const write = (data: string | Buffer): void => {
      // Replaced and not written to, in case it is a link that leads out of the copy.
      rmSync(path);
      writeFileSync(path, data, { mode });
    };
    write(edit.text);
    try {
      return await run();
    } finally {
      write(original);
    }
  }

  private repeaterFor([file, ...others]: string[]): WarmVitest | undefined {
    if (this.staysCold || !file || others.length > 0) return undefined;
    if (!this.repeaters.has(file) && this.repeaters.size < MOST_REPEATERS)
      this.repeaters.set(file, new WarmVitest(this.suite, this.root, REPEATS_ONE_FILE));
    return this.repeaters.get(file);
  }

  /**
   * What one run leaves in a worker can fail the next, so a result counts only if the real code
   * passes there afterwards. Undefined when it does not.
   */
  private async repeat(
    files: string[],
    edit: Edit | undefined,
    deadline: number,
  ): Promise<Outcome | undefined> {
    const repeater = this.repeaterFor(files);
    if (!repeater) return undefined;
    const runWith = (one: Edit | undefined): Promise<Outcome> =>
      this.withEdit(one, () => repeater.run(files, one?.path, deadline));
    const outcome = await runWith(edit);
    if (edit && hasPassed(outcome)) {
      // The worker may have kept the real code, as under a Vitest whose insides differ.
      const seesEdits = !hasPassed(await runWith({ path: edit.path, text: UNLOADABLE }));
      return seesEdits ? outcome : undefined;
    }
    const control = outcome.is === "ran" ? await repeater.run(files, undefined, deadline) : outcome;
    if (hasPassed(control) && (edit || hasPassed(outcome))) return outcome;
    this.repeaters.set(files[0] as string, undefined);
    await repeater.end();
    return control.is === "timeout" ? outcome : undefined;
  }

  async try(files: string[], edit: Edit | undefined, deadline: number): Promise<Outcome> {
    const repeated = await this.repeat(files, edit, deadline);
    return repeated ?? this.withEdit(edit, () => this.run(files, edit, deadline));
  }

  async close(): Promise<void> {
    await Promise.all([this.warm, ...this.repeaters.values()].map((one) => one?.end()));
  }
}
