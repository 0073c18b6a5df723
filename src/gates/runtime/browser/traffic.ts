import { setTimeout as sleep } from "node:timers/promises";
import type { BrowserContext, Page, Request, Response } from "playwright-core";
import { shortened } from "../../../report/plain.ts";
import type { Got } from "../access/content.ts";
import type { Canaries } from "../canaries.ts";
import type { Fault } from "../fault.ts";
import { isLoopback, isOneOf } from "../sources/addresses.ts";
import type { PageFaults } from "./page-faults.ts";

const AWAITED = /^(?:document|script|stylesheet|fetch|xhr)$/;
/** How long the body of an answer that has begun is waited for. */
const BODY_MS = 2000;

export interface Network {
  canaries: Canaries;
  /** The addresses of the apps that were started. */
  origins: string[];
  blockedHosts: Set<string>;
  /** Whether what pages fetch is kept, to be compared with what others get. */
  keepsAnswers: boolean;
}

function isInTopFrame(request: Request): boolean {
  try {
    return !request.frame().parentFrame();
  } catch {
    // A popup's first request has no frame yet.
    return false;
  }
}

/** The requests of a page, its frames and its popups: which are under way, and which failed. */
export class Traffic {
  readonly inFlight = new Set<Request>();
  /** Work that must end before the faults are complete. */
  readonly chores = new Set<Promise<unknown>>();
  /** Each as its method and path. */
  readonly sent: string[] = [];
  /** The good answers to the GET requests of scripts, and downloads, which have no text. */
  readonly fetched: Promise<Got | undefined>[] = [];
  /** The headers that scripts have sent to the apps. */
  readonly scriptHeaders: Record<string, string> = {};
  /** How the last top document was asked for, and answered. */
  document: { method: string; status: number } | undefined;
  wasLedOutside = false;
  hadRefusal = false;
  private readonly network: Network;
  private readonly faults: PageFaults;

  constructor(context: BrowserContext, network: Network, faults: PageFaults) {
    this.network = network;
    this.faults = faults;
    context.on("request", (request) => {
      if (!AWAITED.test(request.resourceType())) return;
      this.inFlight.add(request);
      this.wasLedOutside ||= request.isNavigationRequest() && !isLoopback(request.url());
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

  async answersFrom(first: number): Promise<Got[]> {
    return (await Promise.all(this.fetched.slice(first))).flatMap((got) => got ?? []);
  }

  private keepAnswer(response: Response): void {
    const [request, url, status] = [response.request(), response.url(), response.status()];
    const { "content-type": type = "", "content-disposition": disposition } = response.headers();
    const isDownload = request.isNavigationRequest() && !!disposition?.startsWith("attachment");
    if (request.isNavigationRequest() && !isDownload && isInTopFrame(request))
      this.document = { method: request.method(), status };
    const isData = /^(?:fetch|xhr)$/.test(request.resourceType());
    if (!isOneOf(this.network.origins, url) || !(isData || isDownload)) return;
    if (isData) Object.assign(this.scriptHeaders, request.headers());
    if (request.method() !== "GET" || !response.ok() || type.includes("event-stream")) return;
    const body = isDownload ? Promise.resolve("") : response.text();
    const got = body.then((text) => ({ url, status, type, text })).catch(() => undefined);
    this.fetched.push(Promise.race([got, sleep(BODY_MS, undefined, { ref: false })]));
  }

  private onResponse(response: Response): void {
    if (this.network.keepsAnswers) this.keepAnswer(response);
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
