import { setTimeout as sleep } from "node:timers/promises";
import type { CDPSession } from "playwright-core";

/** A worker that is busy for good answers nothing. */
const ANSWER_MS = 2000;
const PAUSE_BEFORE_CLOSE = "{ const { close } = self; self.close = () => { debugger; close(); }; }";

export type Channel = Pick<CDPSession, "send">;

interface Recorder {
  start(channel: Channel): Promise<void>;
  /** Tells whether the counts include the start of a script. */
  take(channel: Channel): Promise<boolean>;
  onLost(url: string): void;
}

interface Attached {
  url: string;
  channel: Channel;
  wasTaken: boolean;
  /** Playwright also releases a new worker, and on a busy machine before the counting is on. */
  wasCountedFromStart: boolean;
}

/** Playwright has no session for a worker, so its messages are passed through that of its page. */
export class WorkerSessions {
  private readonly page: CDPSession;
  private readonly recorder: Recorder;
  private readonly workers = new Map<string, Attached>();
  private readonly waiting = new Map<number, (result: unknown) => void>();
  private lastId = 0;

  constructor(page: CDPSession, recorder: Recorder) {
    this.page = page;
    this.recorder = recorder;
  }

  async attach(): Promise<void> {
    const { page } = this;
    page.on("Target.attachedToTarget", ({ sessionId, targetInfo }) => {
      this.begin(sessionId, targetInfo.url).catch(() => {});
    });
    page.on("Target.receivedMessageFromTarget", ({ sessionId, message }) => {
      this.receive(sessionId, message).catch(() => {});
    });
    page.on("Target.detachedFromTarget", ({ sessionId }) => {
      const worker = this.workers.get(sessionId);
      if (worker && !worker.wasTaken) this.recorder.onLost(worker.url);
      this.workers.delete(sessionId);
    });
    await page.send("Target.setAutoAttach", {
      autoAttach: true,
      waitForDebuggerOnStart: true,
      flatten: false,
      filter: [{ type: "worker" }, { type: "service_worker" }],
    });
  }

  private channelTo(sessionId: string): Channel {
    const send = async (method: string, params?: object): Promise<unknown> => {
      const id = ++this.lastId;
      const answer = new Promise((resolve) => this.waiting.set(id, resolve));
      const message = JSON.stringify({ id, method, params });
      await this.page.send("Target.sendMessageToTarget", { sessionId, message });
      return Promise.race([answer, sleep(ANSWER_MS, undefined, { ref: false })]);
    };
    return { send } as Channel;
  }

  private async begin(sessionId: string, url: string): Promise<void> {
    const channel = this.channelTo(sessionId);
    this.workers.set(sessionId, { url, channel, wasTaken: false, wasCountedFromStart: false });
    await Promise.all([
      this.recorder.start(channel),
      channel.send("Debugger.enable"),
      channel.send("Runtime.evaluate", { expression: PAUSE_BEFORE_CLOSE }),
      channel.send("Runtime.runIfWaitingForDebugger"),
    ]);
  }

  private async receive(sessionId: string, message: string): Promise<void> {
    const { id, method, result } = JSON.parse(message);
    this.waiting.get(id)?.(result);
    this.waiting.delete(id);
    const worker = this.workers.get(sessionId);
    if (method !== "Debugger.paused" || !worker) return;
    await this.take(worker);
    await worker.channel.send("Debugger.resume");
  }

  private async take(worker: Attached): Promise<void> {
    try {
      if (await this.recorder.take(worker.channel)) worker.wasCountedFromStart = true;
      if (!worker.wasCountedFromStart) this.recorder.onLost(worker.url);
      worker.wasTaken = true;
    } catch {
      this.recorder.onLost(worker.url);
    }
  }

  async takeAll(): Promise<void> {
    await Promise.all([...this.workers.values()].map((worker) => this.take(worker)));
  }
}
