import * as v from "valibot";
import { BUILD_ID } from "../../../generated/build-id.ts";
import type { Policy } from "../../config/policy.ts";
import type { Content } from "../../model/change.ts";
import { digest } from "../../system/digest.ts";
import type { Store } from "../../system/storage/store.ts";
import type { FileResult } from "../findings.ts";

const RECORD = "scans.json";
const CLEAN: FileResult = { findings: [], unchecked: [] };
const Stored = v.object({
  key: v.string(),
  results: v.custom<Record<string, FileResult | 0>>(
    (value) => typeof value === "object" && value !== null,
  ),
});

const idOf = (path: string, content: Content): string =>
  content.kind === "text" ? digest(`${path}\0${content.text}`) : "";

/**
 * The results of files that rest on no other file, by path and content, for as long as the build
 * and the policy stay the same.
 */
export class ScanCache {
  private readonly store: Store;
  private readonly key: string;
  private readonly known: Record<string, FileResult | 0>;
  private readonly used: Record<string, FileResult | 0> = {};
  private isChanged = false;

  constructor(store: Store, policy: Policy) {
    const rules = policy.customRules.map(({ source }) => source.value);
    const stored = store.readIfSound(RECORD, Stored);
    this.store = store;
    this.key = digest(
      JSON.stringify([BUILD_ID, policy.config.rules, policy.config.security, rules]),
    );
    this.known = stored?.key === this.key ? stored.results : {};
  }

  resultOf(path: string, content: Content): FileResult | undefined {
    const id = idOf(path, content);
    const known = this.known[id];
    if (known !== undefined) this.used[id] = known;
    return known === 0 ? CLEAN : known;
  }

  note(path: string, content: Content, result: FileResult): void {
    // A gap with no code may come from a passing failure of the scanner.
    if (content.kind !== "text" || result.unchecked.some(({ code }) => !code)) return;
    this.used[idOf(path, content)] =
      result.findings.length + result.unchecked.length > 0 ? result : 0;
    this.isChanged = true;
  }

  save(): void {
    if (this.isChanged) this.store.writeIfAble(RECORD, { key: this.key, results: this.used });
  }
}
