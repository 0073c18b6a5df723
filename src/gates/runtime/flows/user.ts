import type { BrowserContext, Disposable } from "playwright-core";
import type { Got } from "../access/content.ts";
import { fillSessionStorage, READ_SESSION_STORAGE } from "../browser/in-page.ts";
import type { Surroundings, Tab } from "../browser/tab.ts";
import { isOneOf } from "../sources/addresses.ts";
import { Cookies, type StoredCookie } from "./cookies.ts";

type StorageState = Awaited<ReturnType<BrowserContext["storageState"]>>;
type SessionStorage = [origin: string, entries: [string, string][]];

/** All by which an app knows who is asking. */
export interface Credentials {
  cookies: StoredCookie[];
  origins: StorageState["origins"];
  sessionStorage?: SessionStorage | undefined;
  headers: Record<string, string>;
}

export const NOBODY: Credentials = { cookies: [], origins: [], headers: {} };

/** Someone who uses the app, through requests and, once a step needs one, a page. */
export class User {
  readonly name: string;
  readonly cookies: Cookies;
  readonly headers: Record<string, string>;
  /** The requests of steps, each as its method and path. */
  readonly sent: string[] = [];
  /** The answers to those that were GETs, until they are taken. */
  readonly answers: Got[] = [];
  tab: Tab | undefined;
  private readonly given: Credentials;
  private readonly around: Surroundings;
  private sessionFiller: Disposable | undefined;
  private sendsHeaders = false;
  private fetchedTaken = 0;

  constructor(name: string, credentials: Credentials, around: Surroundings) {
    this.name = name;
    this.given = credentials;
    this.around = around;
    this.cookies = new Cookies(credentials.cookies);
    this.headers = { ...credentials.headers };
  }

  async takeOver(tab: Tab): Promise<Tab> {
    const { origins, sessionStorage } = this.given;
    const cookies = await this.cookies.all();
    await (origins.length > 0
      ? tab.context.setStorageState({ cookies, origins })
      : tab.context.addCookies(cookies));
    this.tab = tab;
    this.cookies.handTo(tab.context);
    if (sessionStorage?.[1].length)
      this.sessionFiller = await tab.page.addInitScript(fillSessionStorage(...sessionStorage));
    await this.addHeaders({});
    return tab;
  }

  /** Only the first document gets the login's sessionStorage, or a logout would not last. */
  async pageWasOpened(): Promise<void> {
    await this.sessionFiller?.dispose();
    this.sessionFiller = undefined;
  }

  /** They go to the apps alone, never to a host in `allowHosts`. */
  async addHeaders(headers: Record<string, string>): Promise<void> {
    for (const [name, value] of Object.entries(headers)) this.headers[name.toLowerCase()] = value;
    if (!this.tab || this.sendsHeaders || Object.keys(this.headers).length === 0) return;
    this.sendsHeaders = true;
    await this.tab.context.route(
      ({ href }) => isOneOf(this.around.origins, href),
      (route) =>
        route
          .continue({ headers: { ...this.headers, ...route.request().headers() } })
          .catch(() => {}),
    );
  }

  /** What the user's GET requests and page have fetched since this was last asked. */
  async takeAnswers(): Promise<Got[]> {
    const first = this.fetchedTaken;
    this.fetchedTaken = this.tab?.traffic.fetched.length ?? 0;
    return [...this.answers.splice(0), ...((await this.tab?.traffic.answersFrom(first)) ?? [])];
  }

  async credentials(): Promise<Credentials> {
    const { tab, headers } = this;
    if (!tab) return { ...this.given, cookies: await this.cookies.all(), headers };
    const sessionStorage = await tab.ask<SessionStorage>(READ_SESSION_STORAGE);
    return { ...(await tab.context.storageState({ indexedDB: true })), sessionStorage, headers };
  }

  /** A logout may end the session on the server, after which the kept credentials are worthless. */
  get hasLoggedOut(): boolean {
    const logout = /\b(?:log|sign)[-_]?(?:out|off)\b|^DELETE \S*\/(?:sessions?|tokens?)\b/i;
    return [...this.sent, ...(this.tab?.traffic.sent ?? [])].some((request) =>
      logout.test(request),
    );
  }
}
