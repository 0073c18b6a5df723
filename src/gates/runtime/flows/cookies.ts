import type { BrowserContext, Cookie as BrowserCookie } from "playwright-core";
import { Cookie, CookieJar } from "tough-cookie";

export type StoredCookie = BrowserCookie;

const SESSION = -1;
const LONG_AGO = 1;
const SAME_SITE = { strict: "Strict", lax: "Lax", none: "None" } as const;

const keyOf = ({ name, domain, path }: StoredCookie): string =>
  JSON.stringify([name, domain, path]);

function stored(cookie: Cookie): StoredCookie {
  const expiry =
    cookie.expiryTime(cookie.creation instanceof Date ? cookie.creation : undefined) ?? Infinity;
  const host = cookie.domain?.includes(":") ? `[${cookie.domain}]` : cookie.domain;
  return {
    name: cookie.key,
    value: cookie.value,
    domain: `${cookie.hostOnly || !host?.includes(".") ? "" : "."}${host}`,
    path: cookie.path ?? "/",
    expires: expiry === Infinity ? SESSION : Math.max(LONG_AGO, expiry / 1000),
    httpOnly: cookie.httpOnly,
    secure: cookie.secure,
    sameSite: SAME_SITE[cookie.sameSite as keyof typeof SAME_SITE] ?? "Lax",
  };
}

function jarOf(cookies: StoredCookie[]): CookieJar {
  const jar = new CookieJar(undefined, { looseMode: true });
  for (const { name, value, domain, path, expires, httpOnly, secure } of cookies) {
    const host = domain.replace(/^\./, "");
    const cookie = new Cookie({
      key: name,
      value,
      path,
      httpOnly,
      secure,
      domain: domain.startsWith(".") ? host : null,
      expires: expires === SESSION ? "Infinity" : new Date(expires * 1000),
    });
    jar.setCookieSync(cookie, `https://${host}/`, { ignoreError: true });
  }
  return jar;
}

/** One user's cookies. While a page is open the browser holds them, and requests go through it. */
export class Cookies {
  private kept: StoredCookie[];
  private context: BrowserContext | undefined;

  constructor(cookies: StoredCookie[]) {
    this.kept = cookies;
  }

  /** The context must hold these cookies already. */
  handTo(context: BrowserContext): void {
    this.context = context;
  }

  async all(): Promise<StoredCookie[]> {
    return (await this.context?.cookies()) ?? this.kept;
  }

  async headerFor(url: string): Promise<string> {
    return jarOf(await this.all()).getCookieStringSync(url);
  }

  async receive(url: string, lines: string[]): Promise<void> {
    for (const line of lines) {
      const accepted = jarOf([]).setCookieSync(line, url, { ignoreError: true });
      if (!accepted) continue;
      const cookie = stored(accepted);
      const isLive = cookie.expires === SESSION || cookie.expires * 1000 > Date.now();
      this.kept = [
        ...this.kept.filter((other) => keyOf(other) !== keyOf(cookie)),
        ...(isLive ? [cookie] : []),
      ];
      // The browser refuses what it would refuse from the server, such as SameSite=None without
      // Secure.
      await this.context
        ?.addCookies([isLive ? cookie : { ...cookie, expires: LONG_AGO }])
        .catch(() => {});
    }
  }
}
