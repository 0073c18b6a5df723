import * as v from "valibot";
import { digest } from "../../../system/digest.ts";
import { DAMAGED, type Store } from "../../../system/storage/store.ts";

const Entry = v.looseObject({
  /** `other` is a good status with content that is not the user's. */
  answer: v.picklist(["refused", "other", "served"]),
  /** For an address with no id and no query, so that it can be tried when no flow leads there. */
  revisit: v.optional(v.object({ path: v.string(), user: v.string(), byServer: v.boolean() })),
});
export type Entry = v.InferOutput<typeof Entry>;
export type Revisit = NonNullable<Entry["revisit"]>;

const Entries = v.record(v.string(), v.unknown());
const MOST_ENTRIES = 2000;

/** What nobody got from one address. The key is a digest, since an address may hold a secret. */
export interface Tried {
  key: string;
  entry: Entry;
}

/** What nobody got from an app's addresses, at the last verified run that tried each. */
export class AccessHistory {
  readonly isDamaged: boolean;
  private readonly store: Store;
  private readonly record: string;
  private readonly entries: Map<string, unknown>;

  constructor(store: Store, app: string) {
    this.store = store;
    this.record = `access/${digest(app)}.json`;
    const stored = store.read(this.record, Entries);
    this.isDamaged = stored === DAMAGED;
    this.entries = new Map(Object.entries(stored === DAMAGED ? {} : (stored ?? {})));
  }

  private entryAt(key: string): Entry | undefined {
    const entry = this.entries.get(key);
    return v.is(Entry, entry) ? entry : undefined;
  }

  answerTo(key: string): Entry["answer"] | undefined {
    return this.entryAt(key)?.answer;
  }

  get revisits(): Revisit[] {
    return [...this.entries.keys()].flatMap((key) => this.entryAt(key)?.revisit ?? []);
  }

  remember(tried: Tried[]): void {
    if (tried.length === 0 && !this.isDamaged) return;
    for (const { key, entry } of tried) {
      const merged = { ...this.entryAt(key), revisit: undefined, ...entry };
      // The oldest entries come first, and go first.
      this.entries.delete(key);
      this.entries.set(key, merged);
    }
    this.store.writeIfAble(this.record, Object.fromEntries([...this.entries].slice(-MOST_ENTRIES)));
  }
}
