import * as v from "valibot";
import { BUILD_ID } from "../../../generated/build-id.ts";
import type { Policy } from "../../config/policy.ts";
import type { Content } from "../../model/change.ts";
import { digest } from "../../system/digest.ts";
import type { Store } from "../../system/storage/store.ts";
import type { FileResult } from "../findings.ts";
import { scanFile } from "./scan-file.ts";

const RECORD = "scans.json";
const CLEAN: FileResult = { findings: [], unchecked: [] };
const Stored = v.object({
  key: v.string(),
  results: v.custom<Record<string, FileResult | 0>>(
    (value) => typeof value === "object" && value !== null,
  ),
});

/**
 * The results of a scan of many files, by path and content, for as long as the build and the policy
 * stay the same.
 */
export class ScanCache {
  private readonly store: Store;
  private readonly policy: Policy;
  private readonly key: string;
  private readonly known: Record<string, FileResult | 0>;
  private readonly used: Record<string, FileResult | 0> = {};
  private isChanged = false;

  constructor(store: Store, policy: Policy) {
    const rules = policy.customRules.map(({ source }) => source.value);
    const stored = store.readIfSound(RECORD, Stored);
    this.store = store;
    this.policy = policy;
    this.key = digest(
      JSON.stringify([BUILD_ID, policy.config.rules, policy.config.security, rules]),
    );
    this.known = stored?.key === this.key ? stored.results : {};
  }

  async scan(path: string, content: Content): Promise<FileResult> {
    if (content.kind !== "text") return scanFile(path, content, this.policy);
    const id = digest(`${path}\0${content.text}`);
    const known = this.known[id];
    const result =
      known === undefined ? await scanFile(path, content, this.policy) : known || CLEAN;
    // A gap with no code may come from a passing failure of the scanner.
    if (result.unchecked.every(({ code }) => code))
      this.used[id] = result.findings.length + result.unchecked.length > 0 ? result : 0;
    this.isChanged ||= known === undefined && id in this.used;
    return result;
  }

  save(): void {
    if (this.isChanged) this.store.writeIfAble(RECORD, { key: this.key, results: this.used });
  }
}
