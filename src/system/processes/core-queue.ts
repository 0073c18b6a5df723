import { availableParallelism, cpus } from "node:os";

const LOOK_EVERY_MS = 500;
/** How much of one core must have lain idle since the last look. */
const SPARE_CORE = 0.7;

const idleMs = (): number => cpus().reduce((sum, { times }) => sum + times.idle, 0);

/** In a container with fewer cores than its host, the host's idle ones are not ours. */
const seesOwnCores = (): boolean => cpus().length === availableParallelism();

/**
 * Lets as many tasks run as there are cores, in the order in which they ask. More are let in while
 * a core is idle, so tasks that only wait do not hold up the rest.
 */
export class CoreQueue {
  private readonly waiting: (() => void)[] = [];
  private free = Math.max(2, availableParallelism());
  private watch: ReturnType<typeof setInterval> | undefined;

  async run<T>(task: () => Promise<T>): Promise<T> {
    await new Promise<void>((admit) => {
      this.waiting.push(admit);
      this.admitNext();
    });
    try {
      return await task();
    } finally {
      this.free++;
      this.admitNext();
    }
  }

  private admitNext(hasIdleCore = false): void {
    if (this.waiting.length > 0 && (this.free > 0 || hasIdleCore)) {
      this.free--;
      this.waiting.shift()?.();
    }
    clearInterval(this.watch);
    if (this.waiting.length === 0 || !seesOwnCores()) return;
    let before = idleMs();
    this.watch = setInterval(() => {
      const idle = idleMs() - before;
      before += idle;
      if (idle > SPARE_CORE * LOOK_EVERY_MS) this.admitNext(true);
    }, LOOK_EVERY_MS);
  }
}
