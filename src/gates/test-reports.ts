import { statSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { digestOf } from "../change/contents.ts";
import { inputMatcher } from "../config/globs.ts";
import type { Policy } from "../config/policy.ts";
import type { Tree } from "../graph/tree.ts";
import type { Report, Suite } from "../runners/suite.ts";
import { digest } from "../system/digest.ts";
import type { Store } from "../system/storage/store.ts";

const FOLDER = "test-reports";
const KEPT_REPORTS = 60;
const KEPT_BYTES = 32 * 2 ** 20;
const Stored = v.object({
  tests: v.array(
    v.object({
      file: v.string(),
      name: v.string(),
      status: v.picklist(["passed", "failed", "skipped"]),
    }),
  ),
  brokenFiles: v.array(v.string()),
});

/** What runners reported, by the suite and the content of the files that its command depends on. */
export class TestReports {
  private readonly store: Store;
  private readonly policy: Policy;

  constructor(store: Store, policy: Policy) {
    this.store = store;
    this.policy = policy;
  }

  /** `experiment` tells apart the runs on files that were altered from the tree's. */
  keyOf(suite: Suite, tree: Tree, experiment: unknown = ""): string {
    const isInput = inputMatcher(this.policy.config.commands[suite.command]?.when);
    return digest(JSON.stringify([suite, digestOf(tree.ids, isInput), experiment]));
  }

  get(key: string): Report | undefined {
    return this.store.readIfSound(`${FOLDER}/${key}.json`, Stored);
  }

  set(key: string, { tests, brokenFiles }: Report): void {
    this.store.writeIfAble(`${FOLDER}/${key}.json`, { tests, brokenFiles });
    let bytes = 0;
    for (const [at, { name }] of this.store.list(FOLDER).entries()) {
      if (at >= KEPT_REPORTS || bytes > KEPT_BYTES) this.store.remove(name);
      else bytes += statSync(join(this.store.folder, name), { throwIfNoEntry: false })?.size ?? 0;
    }
  }
}
