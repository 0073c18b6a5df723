import type { Page } from "playwright-core";
import type { PageDebugger } from "../browser/page-debugger.ts";
import { isProjectScript, type Script } from "./scripts.ts";
import { type Channel, WorkerSessions } from "./workers.ts";

/** The counts of a document or a worker go with it, so the page is held while they are taken. */
const PAUSE_BEFORE_LOSS = `addEventListener("beforeunload", () => { debugger; });
{
  const { terminate } = Worker.prototype;
  Worker.prototype.terminate = function () { debugger; return terminate.call(this); };
}`;

export interface Recording {
  scripts: Script[];
  /** The addresses of workers that began before the counting, or ended before it was taken. */
  lost: string[];
}

async function start(channel: Channel): Promise<void> {
  await Promise.all([
    channel.send("Profiler.enable"),
    channel.send("Profiler.startPreciseCoverage", { callCount: false, detailed: false }),
  ]);
}

/** Tells whether the counts include the start of a script. */
async function take(channel: Channel, scripts: Script[]): Promise<boolean> {
  const { result } = await channel.send("Profiler.takePreciseCoverage");
  const withSources = result
    .filter(({ url }) => isProjectScript(url))
    .map(async ({ url, scriptId, functions }) => {
      const { scriptSource: source } = await channel.send("Debugger.getScriptSource", { scriptId });
      scripts.push({ url, source, functions });
    });
  await Promise.allSettled(withSources);
  return result.some(({ url, functions: [first] }) => {
    const range = first?.functionName === "" ? first.ranges[0] : undefined;
    return url !== "" && range?.startOffset === 0 && range.count > 0;
  });
}

/**
 * Records what a page and its workers run, across navigations. Gives the function that takes the
 * last document's share.
 */
export async function recordPage(
  page: Page,
  pageDebugger: PageDebugger,
  { scripts, lost }: Recording,
): Promise<() => Promise<void>> {
  const { session } = pageDebugger;
  const workers = new WorkerSessions(session, {
    start,
    take: (channel) => take(channel, scripts),
    onLost: (url) => lost.push(url),
  });
  const takeAll = async (): Promise<void> => {
    await Promise.all([take(session, scripts), workers.takeAll()]);
  };
  pageDebugger.onStatement = takeAll;
  await Promise.all([start(session), workers.attach(), page.addInitScript(PAUSE_BEFORE_LOSS)]);
  return takeAll;
}
