import type { BrowserContext, Page, Request, Response } from "playwright-core";
import { shortened } from "../../../report/plain.ts";
import type { Canaries } from "../canaries.ts";
import type { Fault } from "../fault.ts";
import { isLoopback, isOneOf } from "../sources/addresses.ts";
import type { PageFaults } from "./page-faults.ts";

const AWAITED = /^(?:document|script|stylesheet|fetch|xhr)$/;

export interface Network {
  canaries: Canaries;
  /** The addresses of the apps that were started. */
  origins: string[];
  blockedHosts: Set<string>;
}

/** The requests of a page, its frames and its popups: which are under way, and which failed. */
export class Traffic {
  readonly inFlight = new Set<Request>();
  /** Work that must end before the faults are complete. */
  readonly chores = new Set<Promise<unknown>>();
  /** Each as its method and path. */
  readonly sent: string[] = [];
  hadRefusal = false;
  private readonly network: Network;
  private readonly faults: PageFaults;

  constructor(context: BrowserContext, network: Network, faults: PageFaults) {
    this.network = network;
    this.faults = faults;
    context.on("request", (request) => {
      if (!AWAITED.test(request.resourceType())) return;
      this.inFlight.add(request);
      if (!/^(?:script|stylesheet)$/.test(request.resourceType()))
        this.sent.push(`${request.method()} ${this.pathOf(request.url())}`);
    });
    context.on("requestfinished", (request) => this.inFlight.delete(request));
    context.on("requestfailed", (request) => this.onFailure(request));
    context.on("response", (response) => this.onResponse(response));
  }

  chore(work: Promise<unknown>): void {
    this.chores.add(work.catch(() => {}));
  }

  pathOf(url: string): string {
    const isOwn = isOneOf(this.network.origins, url);
    return shortened(isOwn ? url.replace(/^\w+:\/\/[^/]+/, "") : url, 200);
  }

  search(text: string, where: string): void {
    for (const fault of this.network.canaries.faultsIn(text, where)) this.faults.note(fault);
  }

  /** An answer that stays open has no body to ask for, so its pieces are searched as they come. */
  async searchStreams(page: Page): Promise<void> {
    page.on("websocket", (socket) => {
      const where = `a message on ${this.pathOf(socket.url())}`;
      socket.on("framereceived", ({ payload }) => this.search(String(payload), where));
    });
    const session = await page.context().newCDPSession(page);
    const search = (base64 = ""): void =>
      this.search(Buffer.from(base64, "base64").toString(), "an event stream");
    session.on("Network.eventSourceMessageReceived", ({ data }) =>
      this.search(data, "an event stream"),
    );
    session.on("Network.dataReceived", ({ data }) => search(data));
    session.on("Network.responseReceived", ({ requestId, response }) => {
      if (response.mimeType !== "text/event-stream") return;
      const streaming = session.send("Network.streamResourceContent", { requestId });
      this.chore(streaming.then(({ bufferedData }) => search(bufferedData)));
    });
    await session.send("Network.enable");
  }

  private onFailure(request: Request): void {
    this.inFlight.delete(request);
    const cause = request.failure()?.errorText ?? "";
    if (!isLoopback(request.url()) && cause.includes("NAME_NOT_RESOLVED"))
      this.network.blockedHosts.add(new URL(request.url()).host);
    else if (!cause.includes("ABORTED")) this.fail(request, `could not load (${cause})`);
  }

  private fail(request: Request, how: string): Fault | undefined {
    const url = request.url();
    const isOwn = isOneOf(this.network.origins, url);
    if (!isOwn || !AWAITED.test(request.resourceType()) || /favicon/.test(url)) return undefined;
    return this.faults.note({
      rule: "request-failed",
      message: `${request.method()} ${this.pathOf(url)} ${how}`,
    });
  }

  private onResponse(response: Response): void {
    const request = response.request();
    const isCode = /^(?:script|stylesheet)$/.test(request.resourceType());
    const type = response.headers()["content-type"] ?? "";
    this.hadRefusal ||= [401, 403].includes(response.status());
    if (response.status() >= (isCode ? 400 : 500)) {
      const fault = this.fail(request, `answered ${response.status()}`);
      if (fault) this.chore(response.text().then((trace) => Object.assign(fault, { trace })));
    } else if (isCode && response.ok() && type.includes("text/html"))
      this.fail(
        request,
        `answered with a page in place of the ${request.resourceType()}, which is missing`,
      );
    if (type.includes("event-stream")) this.inFlight.delete(request);
    if (this.network.canaries.isEmpty || /^(?:image\/(?!svg)|font|video|audio)/.test(type)) return;
    const where = `the answer to ${request.method()} ${this.pathOf(request.url())}`;
    this.chore(
      response.allHeaders().then((headers) => this.search(JSON.stringify(headers), where)),
    );
    if (!type.includes("event-stream"))
      this.chore(response.text().then((text) => this.search(text, where)));
  }
}
