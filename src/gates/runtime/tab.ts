import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, ConsoleMessage, Page, Request, Response } from "playwright-core";
import { shortened } from "../../report/plain.ts";
import type { Canaries } from "./canaries.ts";
import type { Fault } from "./fault.ts";
import { isLoopback, type Sources } from "./source-maps.ts";

const HYDRATION =
  /hydrat\w+.*(?:fail|mismatch|error|did(?: not|n't) match)|(?:error|mismatch).*hydrat|did not match.*server|Minified React error #4(?:18|2[235])/is;
const OVERLAYS = "vite-error-overlay, [data-nextjs-dialog], #webpack-dev-server-client-overlay";
const AWAITED = /^(?:document|script|stylesheet|fetch|xhr)$/;
const SETTLE_MS = 2000;
const QUIET_MS = 60;
const OUTLINE_LINES = 25;

/** Runs in the page. */
const SHOWS_SOMETHING = `(function shows(root) {
  return [...root.querySelectorAll("*")].some((element) => {
    if (element.shadowRoot && element.localName !== "nextjs-portal" && shows(element.shadowRoot)) return true;
    const { width, height } = element.getBoundingClientRect();
    if (!width || !height || !element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
    const hasText = [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
    return hasText || element.matches("img, svg, canvas, video, iframe, embed, object, input, select, textarea, button") || getComputedStyle(element).backgroundImage.includes("url(");
  });
})(document)`;

export interface Surroundings {
  sources: Sources;
  canaries: Canaries;
  allow: string[];
  /** The addresses of the apps that were started. */
  origins: string[];
  blockedHosts: Set<string>;
}

/** One flow's page in a context of its own, watched for everything that fails with no step asking. */
export class Tab {
  readonly page: Page;
  readonly faults: Fault[] = [];
  /** Resolves on the first fault that blocks, after which waiting on is pointless. */
  readonly broken: Promise<void>;
  private readonly around: Surroundings;
  private readonly inFlight = new Set<Request>();
  private readonly chores = new Set<Promise<unknown>>();
  private onBroken = (): void => {};

  static async open(browser: Browser, around: Surroundings): Promise<Tab> {
    const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, locale: "en-US", timezoneId: "UTC" });
    const tab = new Tab(await context.newPage(), around);
    if (!around.canaries.isEmpty) await tab.searchStreams();
    return tab;
  }

  /** An answer that stays open has no body to ask for, so its pieces are searched as they come. */
  private async searchStreams(): Promise<void> {
    const session = await this.page.context().newCDPSession(this.page);
    const search = (base64 = ""): void => this.search(Buffer.from(base64, "base64").toString(), "an event stream");
    session.on("Network.eventSourceMessageReceived", ({ data }) => this.search(data, "an event stream"));
    session.on("Network.dataReceived", ({ data }) => search(data));
    session.on("Network.responseReceived", ({ requestId, response }) => {
      if (response.mimeType === "text/event-stream")
        this.chore(session.send("Network.streamResourceContent", { requestId }).then(({ bufferedData }) => search(bufferedData)));
    });
    await session.send("Network.enable");
  }

  private constructor(page: Page, around: Surroundings) {
    this.page = page;
    this.around = around;
    this.broken = new Promise((resolve) => {
      this.onBroken = resolve;
    });
    // The context also hears of the pages that this one opens.
    page.context().on("weberror", (event) => {
      const { name, message, stack } = event.error();
      this.note({ rule: "page-error", message: `uncaught ${name || "error"}: ${message}` }, stack);
    });
    page.on("crash", () => this.note({ rule: "page-error", message: "the page crashed" }));
    page.on("console", (message) => this.onConsole(message));
    page.on("dialog", (dialog) => this.chore(dialog.accept()));
    page.on("request", (request) => AWAITED.test(request.resourceType()) && this.inFlight.add(request));
    page.on("requestfinished", (request) => this.inFlight.delete(request));
    page.on("requestfailed", (request) => this.onFailure(request));
    page.on("response", (response) => this.onResponse(response));
    page.on("websocket", (socket) =>
      socket.on("framereceived", ({ payload }) => this.search(String(payload), `a message on ${this.pathOf(socket.url())}`)),
    );
  }

  private chore(work: Promise<unknown>): void {
    this.chores.add(work.catch(() => {}));
  }

  private isOwn(url: string): boolean {
    return isLoopback(url) && this.around.origins.some((origin) => new URL(origin).port === new URL(url).port);
  }

  pathOf(url: string): string {
    return shortened(this.isOwn(url) ? url.replace(/^\w+:\/\/[^/]+/, "") : url, 200);
  }

  note(given: Fault, stack?: string): void {
    const [message = "", ...more] = given.message.trim().split("\n");
    const fault = {
      ...given,
      message: shortened(message, 400),
      detail: [...more.filter(Boolean).slice(0, 8), ...(given.detail ?? [])],
    };
    if (
      this.around.allow.some((part) => given.message.includes(part)) ||
      this.faults.some((other) => other.message === fault.message) ||
      this.faults.length > 50
    )
      return;
    this.faults.push(fault);
    if (stack) this.chore(this.around.sources.placeOf(stack).then((place) => Object.assign(fault, { place })));
    if (!fault.isWarning && fault.rule !== "secret-reached-browser") this.onBroken();
  }

  private search(text: string, where: string): void {
    for (const fault of this.around.canaries.faultsIn(text, where)) this.note(fault);
  }

  private onConsole(message: ConsoleMessage): void {
    const text = message.text();
    const isHydration = HYDRATION.test(text) && /^(?:error|warning)$/.test(message.type());
    // A failed request is judged where it fails.
    if ((message.type() !== "error" && !isHydration) || text.startsWith("Failed to load resource")) return;
    const { url, lineNumber, columnNumber } = message.location();
    this.note(
      { rule: "page-error", message: `console.${message.type()}: ${text}`, isWarning: !isHydration },
      `${text} ${url}:${lineNumber + 1}:${columnNumber + 1}`,
    );
  }

  private onFailure(request: Request): void {
    this.inFlight.delete(request);
    const cause = request.failure()?.errorText ?? "";
    if (!isLoopback(request.url()) && cause.includes("NAME_NOT_RESOLVED"))
      this.around.blockedHosts.add(new URL(request.url()).host);
    else if (!cause.includes("ABORTED")) this.fail(request, `could not load (${cause})`);
  }

  private fail(request: Request, how: string): void {
    const matters = this.isOwn(request.url()) && AWAITED.test(request.resourceType()) && !/favicon/.test(request.url());
    if (matters) this.note({ rule: "request-failed", message: `${request.method()} ${this.pathOf(request.url())} ${how}` });
  }

  private onResponse(response: Response): void {
    const request = response.request();
    const isCode = /^(?:script|stylesheet)$/.test(request.resourceType());
    const type = response.headers()["content-type"] ?? "";
    if (response.status() >= (isCode ? 400 : 500)) this.fail(request, `answered ${response.status()}`);
    else if (isCode && response.ok() && type.includes("text/html"))
      this.fail(request, `answered with a page in place of the ${request.resourceType()}, which is missing`);
    if (type.includes("event-stream")) this.inFlight.delete(request);
    if (this.around.canaries.isEmpty || /^(?:image\/(?!svg)|font|video|audio)/.test(type)) return;
    const where = `the answer to ${request.method()} ${this.pathOf(request.url())}`;
    this.chore(response.allHeaders().then((headers) => this.search(JSON.stringify(headers), where)));
    if (!type.includes("event-stream")) this.chore(response.text().then((text) => this.search(text, where)));
  }

  /** Waits until what the last step set off has happened, within bounds. */
  async settle(isLast: boolean): Promise<void> {
    const until = Date.now() + SETTLE_MS;
    do {
      while (this.inFlight.size > 0 && Date.now() < until) await sleep(5);
      await Promise.race([
        this.page.evaluate(`new Promise((done) => setTimeout(done, ${isLast ? QUIET_MS : 0}))`).catch(() => {}),
        sleep(SETTLE_MS, undefined, { ref: false }),
      ]);
    } while (this.inFlight.size > 0 && Date.now() < until);
    // A request that never ends, such as a long poll, is waited for once.
    this.inFlight.clear();
    await Promise.race([Promise.all(this.chores), sleep(SETTLE_MS, undefined, { ref: false })]);
    this.chores.clear();
  }

  async checkRendering(ms: number): Promise<void> {
    const { page } = this;
    const shown = page.waitForFunction(SHOWS_SOMETHING, undefined, { timeout: ms, polling: 25 }).then(
      () => true,
      () => false,
    );
    const isShown = await Promise.race([shown, this.broken.then(() => true)]);
    const overlay = page.locator(OVERLAYS).first();
    if (!this.isBroken && (await overlay.count())) {
      const text = await overlay
        .evaluate("(element) => (element.shadowRoot?.querySelector('.message') ?? element).innerText")
        .catch(() => "");
      this.note({ rule: "page-error", message: `the framework shows its error overlay: ${text ?? ""}` });
    }
    if (!isShown && !this.isBroken) this.note({ rule: "blank-page", message: `${this.pathOf(page.url())} shows nothing` });
    if (!this.around.canaries.isEmpty) this.search(await page.content(), `the page ${this.pathOf(page.url())}`);
  }

  get isBroken(): boolean {
    return this.faults.some(({ isWarning, rule }) => !isWarning && rule !== "secret-reached-browser");
  }

  async outline(mostLines = OUTLINE_LINES): Promise<string[]> {
    const snapshot = await this.page
      .locator("body")
      .ariaSnapshot({ timeout: 2000 })
      .catch(() => "(the page does not answer)");
    const lines = (snapshot || "(empty)").split("\n").map((line) => shortened(line, 160));
    return lines.length > mostLines ? [...lines.slice(0, mostLines), `… and ${lines.length - mostLines} more lines`] : lines;
  }
}
