import { type Mutant, type Subject, textWith } from "./mutants.ts";
import type { Edit, TestRig } from "./test-rig.ts";

export type Fate = "noticed" | "survived";

/** A mutant that takes this many times as long as the real code is taken to be stuck. */
const SLOWDOWN = 3;
const SLACK_MS = 5000;

/** Why nothing can be said of a file's mutants. */
export class Inconclusive extends Error {}
export class OutOfTime extends Error {}

interface Batch {
  rig: TestRig;
  files: string[];
  /** How long they take on the real code; unset until they were run on it. */
  ms?: number;
}

/** Tries the mutants of one file on the tests that reach it. */
export class Trial {
  private readonly subject: Subject;
  private readonly batches: Batch[];
  private readonly deadline: number;
  private isCopyProven = false;
  private hasFailingTests = false;
  private obstacle: Inconclusive | undefined;

  /** Each suite's files come nearest first. The nearest most often notices, so it runs alone. */
  constructor(subject: Subject, suites: Batch[], deadline: number) {
    this.subject = subject;
    this.deadline = deadline;
    this.batches = suites.flatMap(({ rig, files }) => [
      { rig, files: files.slice(0, 1) },
      { rig, files: files.slice(1) },
    ]);
  }

  /** A test file that fails on the real code would seem to notice everything. */
  private async calibrate(batch: Batch): Promise<void> {
    const started = Date.now();
    const outcome = await batch.rig.try(batch.files, undefined, this.deadline);
    if (outcome.is === "timeout") throw new OutOfTime();
    if (outcome.is === "unchecked") throw new Inconclusive(outcome.cause);
    batch.ms = Date.now() - started;
    batch.files =
      outcome.passed > 0 ? batch.files.filter((file) => !outcome.failed.includes(file)) : [];
    this.hasFailingTests ||= outcome.failed.length > 0;
  }

  private async isNoticed(edit: Edit): Promise<boolean> {
    for (const batch of this.batches) {
      if (batch.files.length > 0 && batch.ms === undefined) await this.calibrate(batch);
      if (batch.files.length === 0) continue;
      const limit = Date.now() + (batch.ms ?? 0) * SLOWDOWN + SLACK_MS;
      const outcome = await batch.rig.try(batch.files, edit, Math.min(limit, this.deadline));
      if (outcome.is === "timeout" && limit > this.deadline) throw new OutOfTime();
      // A runner that gives no report now, and did on the real code, was brought down by the edit.
      if (outcome.is !== "ran" || outcome.failed.length > 0) return true;
    }
    return false;
  }

  private async fateNow(mutant: Mutant): Promise<Fate> {
    const { file, refusing } = this.subject;
    const isNoticed = await this.isNoticed({ path: file.path, text: textWith(mutant) });
    if (!isNoticed && this.hasFailingTests)
      throw new Inconclusive("some of its tests fail without any mutation");
    // Tests that load a build or the original would miss every mutant.
    this.isCopyProven ||= isNoticed || (await this.isNoticed({ path: file.path, text: refusing }));
    if (!this.isCopyProven) throw new Inconclusive("no test loads it from a copy of the project");
    return isNoticed ? "noticed" : "survived";
  }

  async fateOf(mutant: Mutant): Promise<Fate | Inconclusive> {
    try {
      return this.obstacle ?? (await this.fateNow(mutant));
    } catch (error) {
      if (!(error instanceof Inconclusive)) throw error;
      this.obstacle = error;
      return error;
    }
  }
}
