import type { Page } from "playwright-core";
import { isProjectScript, type Script } from "./coverage.ts";

/** A document's counts go with it, so the page is held in the debugger while they are taken. */
const PAUSE_BEFORE_LEAVING = 'addEventListener("beforeunload", () => { debugger; })';

/** Records what a page runs into `scripts`, across navigations. Gives the function that takes the last document's share. */
export async function recordPage(page: Page, scripts: Script[]): Promise<() => Promise<void>> {
  const session = await page.context().newCDPSession(page);
  const take = async (): Promise<void> => {
    const { result } = await session.send("Profiler.takePreciseCoverage");
    const withSources = result
      .filter(({ url }) => isProjectScript(url))
      .map(async ({ url, scriptId, functions }) => {
        const { scriptSource: source } = await session.send("Debugger.getScriptSource", { scriptId });
        scripts.push({ url, source, functions });
      });
    await Promise.allSettled(withSources);
  };
  session.on("Debugger.paused", () =>
    take()
      .finally(() => session.send("Debugger.resume"))
      .catch(() => {}),
  );
  await Promise.all([
    session.send("Profiler.enable"),
    session.send("Profiler.startPreciseCoverage", { callCount: false, detailed: false }),
    session.send("Debugger.enable"),
    page.addInitScript(PAUSE_BEFORE_LEAVING),
  ]);
  return take;
}
