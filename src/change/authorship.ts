import * as v from "valibot";
import { digest } from "../system/digest.ts";
import type { Store } from "../system/store.ts";

const Authorship = v.object({ conversation: v.string(), id: v.string(), at: v.number() });

export const AUTHORSHIP_FOLDER = "writes";

/** One record a path, so that hooks running side by side never rewrite each other's. */
const recordName = (path: string): string => `${AUTHORSHIP_FOLDER}/${digest(path)}.json`;

export function recordWrite(store: Store, conversation: string, path: string, id: string): void {
  store.write(recordName(path), { conversation, id, at: Date.now() });
}

/** The conversation whose edit tool wrote this very content after the given time. */
export function authorOf(store: Store, path: string, id: string, since: number): string | undefined {
  const record = store.readIfSound(recordName(path), Authorship);
  return record?.id === id && record.at >= since ? record.conversation : undefined;
}
