import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, BrowserContext, CDPSession, Page } from "playwright-core";
import { shortened } from "../../../report/plain.ts";
import { type Recording, recordPage } from "../coverage/page.ts";
import { WATCH_FOR_CAUGHT, watchHandlers } from "./caught-errors.ts";
import { ASKS_FOR_PASSWORD, OVERLAY_TEXT, SHOWS_SOMETHING, untilStill } from "./in-page.ts";
import { PageDebugger } from "./page-debugger.ts";
import { PageFaults } from "./page-faults.ts";
import { type Network, Traffic } from "./traffic.ts";

const SETTLE_MS = 2000;
const POLL_MS = 25;
const OUTLINE_LINES = 25;

export interface Surroundings extends Network {
  allow: string[];
  mask(text: string): string;
  /** Collects the scripts that pages ran, where that is wanted. */
  recording: Recording | undefined;
  usesVueOrSvelte: boolean;
}

/** Gives undefined when the work takes longer, since a page that spins for ever answers nothing. */
export const within = <T>(ms: number, work: Promise<T>): Promise<T | undefined> =>
  Promise.race([work, sleep(ms, undefined, { ref: false })]);

/**
 * One user's page in a context of its own, watched for everything that fails with no step asking.
 */
export class Tab {
  readonly context: BrowserContext;
  readonly page: Page;
  readonly faults: PageFaults;
  readonly traffic: Traffic;
  private readonly session: CDPSession;
  private readonly around: Surroundings;
  private takeCoverage: (() => Promise<void>) | undefined;

  static async open(browser: Browser, around: Surroundings): Promise<Tab> {
    const viewport = { width: 1280, height: 720 };
    const context = await browser.newContext({ viewport, locale: "en-US", timezoneId: "UTC" });
    await context.addInitScript(WATCH_FOR_CAUGHT);
    const page = await context.newPage();
    const tab = new Tab(page, await context.newCDPSession(page), around);
    await tab.instrument();
    return tab;
  }

  private constructor(page: Page, session: CDPSession, around: Surroundings) {
    const context = page.context();
    const faults = new PageFaults(around.allow, around.mask);
    this.page = page;
    this.session = session;
    this.context = context;
    this.around = around;
    this.faults = faults;
    this.traffic = new Traffic(context, around, faults);
    // The context also hears of the pages that this one opens.
    context.on("weberror", (event) => faults.noteThrown(event.error(), false));
    context.on("console", (entry) => faults.noteConsole(entry));
    context.on("dialog", (dialog) => this.traffic.chore(dialog.accept()));
    page.on("crash", () => faults.note({ rule: "page-error", message: "the page crashed" }));
  }

  private async instrument(): Promise<void> {
    const { canaries, recording, usesVueOrSvelte } = this.around;
    if (!canaries.isEmpty) await this.traffic.searchStreams(this.page);
    if (!recording && !usesVueOrSvelte) return;
    const pageDebugger = await PageDebugger.attach(this.page);
    if (usesVueOrSvelte) await watchHandlers(pageDebugger);
    if (recording) this.takeCoverage = await recordPage(this.page, pageDebugger, recording);
  }

  /** Where the page is, without the app's own origin. */
  get path(): string {
    return this.traffic.pathOf(this.page.url());
  }

  /**
   * Undefined while the page is between two documents. It goes past Playwright, which would first
   * load a helper of its own into each document.
   */
  async ask<T>(expression: string): Promise<T | undefined> {
    const asked = this.session.send("Runtime.evaluate", {
      expression,
      returnByValue: true,
      awaitPromise: true,
    });
    const answer = await within(
      SETTLE_MS,
      asked.catch(() => undefined),
    );
    return answer?.result.subtype === "error" ? undefined : answer?.result.value;
  }

  async asksForPassword(): Promise<boolean> {
    return (await this.ask<boolean>(ASKS_FOR_PASSWORD)) ?? false;
  }

  /** Waits until what the last step set off has happened and the page was still for a time. */
  async settle(stillMs = 0): Promise<void> {
    const { inFlight, chores, sent } = this.traffic;
    const until = Date.now() + SETTLE_MS + stillMs * 10;
    for (let isBusy = true; isBusy && Date.now() < until; ) {
      while (inFlight.size > 0 && Date.now() < until) await sleep(5);
      const requests = sent.length;
      await this.ask(untilStill(stillMs));
      isBusy = inFlight.size > 0 || sent.length > requests;
    }
    // A request that never ends, such as a long poll, is waited for once.
    inFlight.clear();
    await within(SETTLE_MS, Promise.all(chores));
    chores.clear();
  }

  /** Asked from here, since a page's Content-Security-Policy forbids Playwright's own polling. */
  async untilShown(ms: number): Promise<"at once" | "late" | "never"> {
    const until = Date.now() + ms;
    for (let isFirst = true; isFirst || Date.now() < until; isFirst = false) {
      if (this.faults.isBroken || (await this.ask(SHOWS_SOMETHING)))
        return isFirst ? "at once" : "late";
      await sleep(POLL_MS);
    }
    return "never";
  }

  async checkRendering(ms: number, stillMs: number): Promise<void> {
    let [shown, overlay] = await Promise.all([
      this.untilShown(ms),
      this.ask<string | null>(OVERLAY_TEXT),
    ]);
    if (shown === "late") await this.settle(stillMs);
    if (shown !== "at once") overlay = await this.ask<string | null>(OVERLAY_TEXT);
    const isExplained = this.faults.isBroken || this.faults.hasCaught;
    if (typeof overlay === "string" && !isExplained) {
      const message = `the framework shows its error overlay: ${overlay}`;
      this.faults.note({
        rule: "page-error",
        message,
        trace: ` ${overlay.replaceAll("\n", "\n ")}`,
      });
    } else if (shown === "never" && !isExplained)
      this.faults.note({ rule: "blank-page", message: `${this.path} shows nothing` });
    if (!this.around.canaries.isEmpty)
      this.traffic.search(await this.page.content().catch(() => ""), `the page ${this.path}`);
  }

  async outline(mostLines = OUTLINE_LINES): Promise<string[]> {
    const snapshot = await this.page
      .locator("body")
      .ariaSnapshot({ timeout: 2000 })
      .catch(() => "(the page does not answer)");
    const lines = this.around
      .mask(snapshot || "(empty)")
      .split("\n")
      .map((line) => shortened(line, 160));
    const left = lines.length - mostLines;
    return left > 0 ? [...lines.slice(0, mostLines), `… and ${left} more lines`] : lines;
  }

  async close(): Promise<void> {
    await this.takeCoverage?.().catch(() => {});
    // The next flow need not wait for it.
    this.context.close().catch(() => {});
  }
}
