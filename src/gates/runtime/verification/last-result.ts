import * as v from "valibot";
import { BUILD_ID } from "../../../../generated/build-id.ts";
import { digest } from "../../../system/digest.ts";
import type { Store } from "../../../system/storage/store.ts";
import type { Verified } from "./verify-app.ts";

const Stored = v.object({
  key: v.string(),
  result: v.custom<Verified>((value) => typeof value === "object" && value !== null),
});

/** An app's last passing run, with its warnings and what it reached, so that all is told again. */
export class LastResult {
  private readonly store: Store;
  private readonly record: string;
  private readonly key: string;

  constructor(store: Store, app: string, inputs: string) {
    this.store = store;
    this.record = `runs/result-${digest(app)}.json`;
    this.key = `${BUILD_ID} ${inputs}`;
  }

  recall(): Verified | undefined {
    const stored = this.store.readIfSound(this.record, Stored);
    if (stored?.key !== this.key) return undefined;
    return { ...stored.result, run: { ...stored.result.run, remembered: true } };
  }

  /** Any other run leaves nothing to recall. */
  replace(result: Verified): void {
    const hasPassed =
      result.unchecked.length === 0 &&
      result.findings.every(({ severity, isKnown }) => severity === "warn" && !isKnown);
    this.store.writeIfAble(this.record, {
      key: hasPassed ? this.key : "",
      result: hasPassed ? result : {},
    });
  }
}
