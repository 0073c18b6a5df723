import { randomBytes } from "node:crypto";
import { rmSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isAlive, orElse } from "../processes/inspect.ts";
import { ownPrefix } from "./scratch.ts";
import type { Store } from "./store.ts";

const FOLDER = "locks";
/** Names the holder to its commands, one of which may run notyet and must not wait for it. */
const HOLDER = "NOTYET_LOCK";
const POLL_MS = 50;
const BEAT_MS = 2000;
/** For a holder in another container, or one whose process id has gone to another program. */
const SILENCE_MS = 60_000;
/** The watchdogs of a killed holder take this long to end its commands. */
const AFTERMATH_MS = 700;

interface Waiter {
  store: Store;
  deadline?: number | undefined;
  progress?: ((line: string) => void) | undefined;
}

function isAbandoned({ name, writtenAt }: { name: string; writtenAt: number }): boolean {
  const [ticket, prefix] = [basename(name), ownPrefix()];
  const isDead =
    ticket.startsWith(prefix) && !isAlive(Number.parseInt(ticket.slice(prefix.length), 10));
  return isDead || Date.now() - writtenAt > SILENCE_MS;
}

const drop = (store: Store, name: string): void =>
  orElse(() => rmSync(join(store.folder, name), { force: true }), undefined);

/**
 * Each contender puts down a ticket of its own, and has the lock if it then sees no other. With one
 * shared file, two that found its holder dead could each remove the other's new one.
 */
async function acquire(
  ticket: string,
  { store, deadline = Infinity, progress }: Waiter,
): Promise<boolean> {
  for (let hasWaited = false; ; hasWaited = true) {
    store.markIfAble(ticket);
    const others = store
      .list(FOLDER)
      .filter(({ name, writtenAt }) => name !== ticket && writtenAt > 0);
    const abandoned = others.filter(isAbandoned);
    for (const { name } of abandoned) drop(store, name);
    if (others.length === abandoned.length) {
      if (abandoned.length > 0) await sleep(AFTERMATH_MS);
      return hasWaited;
    }
    drop(store, ticket);
    if (Date.now() >= deadline) return true;
    if (!hasWaited) progress?.("waiting for another run of notyet in this checkout");
    await sleep(POLL_MS * (1 + Math.random()));
  }
}

/**
 * Lets one notyet at a time run the project's code in a checkout. At the deadline the work is
 * called without the lock, and must report that its time ran out.
 */
export async function withLock<T>(
  waiter: Waiter,
  work: (hasWaited: boolean) => Promise<T>,
): Promise<T> {
  const { store } = waiter;
  const outer = process.env[HOLDER];
  if (outer && store.has(outer)) return work(false);
  const ticket = `${FOLDER}/${ownPrefix()}${process.pid}-${randomBytes(4).toString("hex")}`;
  const hasWaited = await acquire(ticket, waiter);
  const touch = (): void => utimesSync(join(store.folder, ticket), new Date(), new Date());
  const beat = setInterval(() => orElse(touch, undefined), BEAT_MS);
  process.env[HOLDER] = ticket;
  try {
    return await work(hasWaited);
  } finally {
    clearInterval(beat);
    process.env[HOLDER] = outer ?? "";
    drop(store, ticket);
  }
}
