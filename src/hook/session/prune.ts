import { AUTHORSHIP_FOLDER } from "../../change/authorship.ts";
import { FAULTY_STASHES } from "../../change/stashes.ts";
import type { Store } from "../../system/storage/store.ts";
import { allSessions, INIT_RECORD, SESSIONS, Start } from "./record.ts";

const HOUR = 3600_000;
const KEPT_DAYS = 30;
const KEPT_LOGS = 40;
const KEPT_LOOKS = 200;
const KEPT_SESSIONS = 100;
const KEPT_STASHES = 100;

/** Drops old conversations, and the copies of files that no baseline names any more. */
export function prune(store: Store): void {
  const olderThan = (age: number) => (record: { writtenAt: number }) =>
    Date.now() - record.writtenAt > age;
  const sessions = store.list(SESSIONS);
  const stale = [
    ...sessions.filter(olderThan(KEPT_DAYS * 24 * HOUR)),
    ...sessions.slice(KEPT_SESSIONS).filter(olderThan(24 * HOUR)),
    ...store.list("looks").slice(KEPT_LOOKS),
    ...store.list("runs").filter(olderThan(KEPT_DAYS * 24 * HOUR)),
    ...store.list(FAULTY_STASHES).slice(KEPT_STASHES),
    ...store.list("logs").slice(KEPT_LOGS),
    ...store.list(AUTHORSHIP_FOLDER).filter(olderThan(7 * 24 * HOUR)),
  ];
  for (const { name } of stale) store.remove(name);

  // A fresh copy may belong to a baseline that another hook is writing just now.
  const copies = store.list("copies").filter(olderThan(HOUR));
  if (copies.length === 0) return;
  const starts = [...allSessions(store), store.readIfSound(INIT_RECORD, Start)];
  const needed = new Set(
    starts.flatMap((start) => start?.baseline.dirty.map(({ id }) => `copies/${id}`) ?? []),
  );
  for (const { name } of copies) if (!needed.has(name)) store.remove(name);
}
