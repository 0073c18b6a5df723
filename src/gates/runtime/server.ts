import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { causeOf } from "../../model/failure.ts";
import { Failures } from "../../report/failures.ts";
import { Log } from "../../report/log.ts";
import { maskerFor } from "../../report/masker.ts";
import { freePort, isStrangers, listeningHost, portsOf } from "../../system/ports.ts";
import { type Supervised, supervise } from "../../system/supervise.ts";
import { missingProgram, runScript } from "../run-script.ts";
import type { Workplace } from "../workplace.ts";
import { CannotCheck, Failed } from "./fault.ts";
import type { Planned } from "./plan.ts";

const POLL_MS = 20;
const WARMING_UP = [502, 503, 504];
/** Next.js and Vite allow one process of each kind in a folder. */
const LOCKED = /Another next dev server|Unable to acquire lock|Found another Vite \w+ process/;
const LOCK_CAUSE = "another Next.js or Vite process runs in its folder; stop it, with `notyet run --stop` if that started it";

export interface Setting extends Pick<Workplace, "repo" | "store" | "deadline" | "progress"> {
  /** For the build and the run, and for the run alone. */
  env: Record<string, string>;
  runEnv?: Record<string, string>;
  /** The addresses of the apps that are up already. */
  urls: Record<string, string>;
  onLine?(line: string): void;
}

/** One app, built and running. */
export class Server {
  readonly name: string;
  readonly cwd: string;
  url = "";
  env: Record<string, string> = {};
  /** How it ended, once it has by itself. */
  ending: string | undefined;
  private readonly planned: Planned;
  private readonly setting: Setting;
  private readonly output = new Failures();
  private process: Supervised | undefined;
  private log: Log | undefined;
  private missing: string | undefined;
  private hasLoggedReady = false;

  constructor(planned: Planned, setting: Setting) {
    this.name = planned.name;
    this.cwd = resolve(setting.repo.root, planned.app.cwd);
    this.planned = planned;
    this.setting = setting;
  }

  get logEnd(): string[] {
    return this.log ? [`The end of its log, ${this.log.path}:`, ...(this.output.excerpt || "(empty)").split("\n")] : [];
  }

  async launch(): Promise<void> {
    const { app } = this.planned;
    const { store, deadline, progress, urls } = this.setting;
    const logPath = (what: string): string => join(store.folder, "logs", `${this.name}-${what}-${process.pid}.log`);
    const filled = (text: string, port?: number): string =>
      text
        .replaceAll("{port}", String(port ?? "{port}"))
        .replace(/\{url:([\w-]+)\}/g, (whole, name: string) => urls[name] ?? whole);
    const envAt = (port?: number): Record<string, string> => ({
      ...Object.fromEntries(
        Object.entries(urls).map(([name, url]) => [`NOTYET_URL_${name.toUpperCase().replaceAll("-", "_")}`, url]),
      ),
      ...Object.fromEntries(Object.entries(app.env).map(([name, value]) => [name, filled(value, port)])),
      ...this.setting.env,
    });
    if (app.build) {
      progress?.(`${this.name}: building`);
      const ran = await runScript({
        script: filled(app.build),
        cwd: this.cwd,
        env: envAt(),
        logPath: logPath("build"),
        seconds: app.buildTimeout,
        deadline,
      });
      if (ran.is === "unchecked") throw new CannotCheck(ran.cause);
      if (ran.is === "failed" && LOCKED.test(ran.detail)) throw new CannotCheck(LOCK_CAUSE);
      if (ran.is === "failed")
        throw new Failed("build-failed", `the build of ${this.name} (${app.build}) ${ran.how}`, ran.detail.split("\n"));
    }
    this.env = { NO_COLOR: "1", ...envAt(), ...this.setting.runEnv };
    if (!app.start) return;

    const port = await freePort();
    const script = filled(app.start, port);
    progress?.(`${this.name}: starting ${script}`);
    // Vite ends when its standard input does, unless CI is "true".
    this.env = {
      CI: "true",
      BROWSER: "none",
      PYTHONUNBUFFERED: "1",
      ...this.env,
      ...envAt(port),
      ...this.setting.runEnv,
      PORT: String(port),
    };
    const log = new Log(logPath("run"), maskerFor(this.env, this.cwd), (line) => {
      this.output.read(line);
      this.hasLoggedReady ||= typeof app.ready !== "string" && line.includes(app.ready.log ?? "");
      this.setting.onLine?.(line);
    });
    this.log = log;
    this.process = supervise({ script, cwd: this.cwd, env: this.env, onOutput: (chunk) => log.write(chunk) });
    this.process.exited.then((code) => {
      log.close();
      this.missing = code instanceof Error ? `${this.cwd} or sh` : missingProgram(code, this.output);
      if (code !== null) this.ending = `exited with ${code}`;
    });
    await this.untilReady(script, port);
  }

  /** Why the app is not ready yet; undefined once it is. */
  private async probe(port: number, until: number): Promise<string | undefined> {
    const { ready } = this.planned.app;
    if (typeof ready !== "string" && !this.hasLoggedReady) return `its log never said "${ready.log}"`;
    const host = await listeningHost(port);
    if (!host) return `nothing listened on port ${port} of 127.0.0.1 or ::1`;
    if (isStrangers(port, this.process?.processIds() ?? []))
      throw new CannotCheck(`another program took port ${port}; try again`);
    this.url = `http://${host === "::1" ? "[::1]" : "localhost"}:${port}`;
    if (typeof ready !== "string") return undefined;
    try {
      const { status, body } = await fetch(this.url + ready, {
        redirect: "manual",
        signal: AbortSignal.timeout(Math.max(1, Math.round(until - Date.now()))),
      });
      await body?.cancel();
      return WARMING_UP.includes(status) ? `GET ${ready} answered ${status}` : undefined;
    } catch (error) {
      return `GET ${ready} got no answer (${causeOf(error)})`;
    }
  }

  private async untilReady(script: string, port: number): Promise<void> {
    const own = Date.now() + this.planned.app.timeout * 1000;
    const until = Math.min(own, this.setting.deadline ?? Infinity);
    let obstacle = await this.probe(port, until);
    for (; obstacle && !this.ending && Date.now() < until; obstacle = await this.probe(port, until)) await sleep(POLL_MS);
    if (!obstacle) return;
    if (this.missing) throw new CannotCheck(`\`${this.missing}\` was not found; install it`);
    if (LOCKED.test(this.output.excerpt)) throw new CannotCheck(LOCK_CAUSE);
    if (this.ending)
      throw new Failed("start-failed", `${this.name} ${this.ending} before it was ready`, [`Tried: ${script}`, ...this.logEnd]);
    if (until < own) throw new CannotCheck("the hook's own time ran out; run `notyet verify`");
    const others = portsOf(this.process?.processIds() ?? []).filter((other) => other !== port);
    const hint =
      others.length > 0 ? [`It listens on port ${others.join(", ")}. Make it use $PORT, or put {port} into \`start\`.`] : [];
    throw new Failed("start-failed", `${this.name} was not ready after ${this.planned.app.timeout} s`, [
      `Tried: ${script}, but ${obstacle}.`,
      ...hint,
      ...this.logEnd,
    ]);
  }

  async stop(): Promise<void> {
    await this.process?.end();
    this.log?.close();
  }
}

/** Starts the apps in order, lends them to `use`, and ends them all whatever happens. The last is the one that was asked for. */
export async function withServers<T>(
  apps: Planned[],
  setting: Omit<Setting, "urls">,
  use: (servers: Server[]) => Promise<T>,
): Promise<T> {
  // notyet's own requests go to loopback alone, and Bun and Deno would send them through a proxy.
  process.env.NO_PROXY = [process.env.NO_PROXY ?? process.env.no_proxy, "localhost,127.0.0.1,::1,[::1]"]
    .filter(Boolean)
    .join(",");
  process.env.no_proxy = process.env.NO_PROXY;
  const servers: Server[] = [];
  try {
    for (const planned of apps) {
      const server = new Server(planned, { ...setting, urls: urlsOf(servers) });
      servers.push(server);
      await server.launch();
    }
    return await use(servers);
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
  }
}

export const urlsOf = (servers: Pick<Server, "name" | "url">[]): Record<string, string> =>
  Object.fromEntries(servers.filter(({ url }) => url).map(({ name, url }) => [name, url]));
