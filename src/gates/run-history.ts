import * as v from "valibot";
import { digest } from "../system/digest.ts";
import type { Store } from "../system/storage/store.ts";

const Run = v.object({
  at: v.number(),
  inputs: v.string(),
  /** The digests of what failed. Unset for a pass. */
  failed: v.optional(v.array(v.string())),
  surroundings: v.optional(v.string()),
  /** How long a pass took. */
  seconds: v.optional(v.number()),
});
type Run = v.InferOutput<typeof Run>;

/** More than one turn can have stops, so that the run on its baseline is still known at its end. */
const KEPT_RUNS = 150;

/** The results of one command or app, newest last. */
export class RunHistory {
  private readonly store: Store;
  private readonly record: string;
  /** With those that only another build understands, which are kept. */
  private readonly entries: unknown[];

  constructor(store: Store, definition: unknown) {
    this.store = store;
    this.record = `runs/${digest(JSON.stringify(definition))}.json`;
    this.entries = store.readIfSound(this.record, v.array(v.unknown())) ?? [];
  }

  private get runs(): Run[] {
    return this.entries.filter((entry) => v.is(Run, entry));
  }

  lastOn(inputs: string): "passed" | "failed" | undefined {
    const run = this.runs.findLast((one) => one.inputs === inputs);
    return run && (run.failed ? "failed" : "passed");
  }

  /**
   * What failed in the last run on these inputs. A failure among other surroundings tells nothing,
   * since an install may have mended it.
   */
  failuresOn(inputs: string, surroundings: string): string[] | undefined {
    const run = this.runs.findLast((one) => one.inputs === inputs);
    if (!run?.failed) return run && [];
    return (run.surroundings ?? surroundings) === surroundings ? run.failed : undefined;
  }

  get lastSeconds(): number | undefined {
    return this.runs.findLast(({ seconds }) => seconds !== undefined)?.seconds;
  }

  add(run: Omit<Run, "at">): void {
    this.entries.push({ at: Date.now(), ...run } satisfies Run);
    this.store.writeIfAble(this.record, this.entries.slice(-KEPT_RUNS));
  }
}
