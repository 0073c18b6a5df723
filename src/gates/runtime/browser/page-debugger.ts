import type { CDPSession, Page } from "playwright-core";

type Pause = () => Promise<unknown>;

/** One debugger for all who need to hold a page, since any of several could let it go too soon. */
export class PageDebugger {
  readonly session: CDPSession;
  /** The ids of scripts that were loaded, for whoever takes them. */
  readonly newScripts: string[] = [];
  onException: Pause | undefined;
  onStatement: Pause | undefined;

  static async attach(page: Page): Promise<PageDebugger> {
    const attached = new PageDebugger(await page.context().newCDPSession(page));
    await attached.session.send("Debugger.enable");
    return attached;
  }

  private constructor(session: CDPSession) {
    this.session = session;
    session.on(
      "Debugger.scriptParsed",
      ({ scriptId, url }) => url && this.newScripts.push(scriptId),
    );
    session.on("Debugger.paused", async ({ reason }) => {
      const isThrown = reason === "exception" || reason === "promiseRejection";
      await (isThrown ? this.onException : this.onStatement)?.().catch(() => {});
      await session.send("Debugger.resume").catch(() => {});
    });
  }
}
