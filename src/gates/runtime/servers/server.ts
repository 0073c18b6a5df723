import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isService } from "../../../config/flows.ts";
import { causeOf } from "../../../model/failure.ts";
import { Failures } from "../../../report/failures.ts";
import { Log } from "../../../report/log.ts";
import { hideSecretsOfLine, maskerFor } from "../../../report/masker.ts";
import { freePort, isStrangers, listeningHost, portsOf } from "../../../system/processes/ports.ts";
import { type Supervised, supervise } from "../../../system/processes/supervise.ts";
import { removeScratch, scratchFolder } from "../../../system/storage/scratch.ts";
import { commandThatBuilt } from "../../passed-commands.ts";
import type { RunContext } from "../../run-context.ts";
import { missingProgram, runScript } from "../../run-script.ts";
import { TimeLimit } from "../../time-limit.ts";
import { CannotCheck, Failed, OUT_OF_TIME } from "../fault.ts";
import type { Planned } from "../plan.ts";
import { failIfLocked } from "./own-server.ts";
import { fillIn, type Placeholders, variablesOf } from "./variables.ts";

const POLL_MS = 20;
const PROGRESS_MS = 15_000;
const WARMING_UP = [502, 503, 504];
/** PostgreSQL opens its port a moment before it lets anyone in, and logs when it does. */
const SERVICE_QUIET_MS = 150;
const LONGEST_SERVICE_CHATTER_MS = 2000;
const RECENT_LINES = 300;

export interface Setting extends Pick<RunContext, "store" | "deadline" | "progress"> {
  /** Set where a build that one of its commands has just made may be used. */
  repo?: RunContext["repo"];
  /** The repository's root, or that of a copy. */
  root: string;
  /** For every shell line, and for the running app alone. */
  env: Record<string, string>;
  runEnv?: Record<string, string> | undefined;
  /** Values that no log may show. */
  hidden?: Iterable<string>;
  isPatient?: boolean | undefined;
  onLine?(line: string): void;
}

/** One app, built, set up and running. */
export class Server {
  readonly name: string;
  readonly cwd: string;
  readonly placeholders: Placeholders;
  readonly seconds: { build?: number; start?: number } = {};
  url = "";
  port: number | undefined;
  env: Record<string, string> = {};
  /** How it ended, once it has by itself. */
  ending: string | undefined;
  private readonly planned: Planned;
  private readonly setting: Setting;
  private readonly output = new Failures();
  private readonly dir = scratchFolder("app");
  private recent: string[] = [];
  private process: Supervised | undefined;
  private log: Log | undefined;
  private missing: string | undefined;
  private hasLoggedReady = false;
  private lastOutputAt = 0;

  /** `others` leads to the apps that are up already. */
  constructor(planned: Planned, setting: Setting, others: Placeholders) {
    this.name = planned.name;
    this.cwd = resolve(setting.root, planned.app.cwd);
    this.planned = planned;
    this.setting = setting;
    this.placeholders = new Map([...others, ["dir", this.dir]]);
  }

  get logEnd(): string[] {
    if (!this.log) return [];
    return [
      `The end of its log, ${this.log.path}:`,
      ...(this.output.excerpt || "(empty)").split("\n"),
    ];
  }

  /** What it has logged since this was last asked. */
  takeRecentLines(): string[] {
    return this.recent.splice(0);
  }

  private logPath(what: string): string {
    return join(this.setting.store.folder, "logs", `${this.name}-${what}-${process.pid}.log`);
  }

  /** Tells now and then what is being waited for. */
  private async during<T>(what: string, work: Promise<T>): Promise<[T, number]> {
    const started = Date.now();
    const seconds = (): number => Math.round((Date.now() - started) / 100) / 10;
    const tell = (): void =>
      this.setting.progress?.(`${this.name}: ${what} after ${Math.round(seconds())} s`);
    const timer = setInterval(tell, PROGRESS_MS);
    try {
      return [await work, seconds()];
    } finally {
      clearInterval(timer);
    }
  }

  private async prepare(what: "build" | "setup", rule: string, doing: string): Promise<void> {
    const line = this.planned.app[what];
    if (!line) return;
    const { deadline, isPatient, hidden, progress } = this.setting;
    progress?.(`${this.name}: ${doing}`);
    const running = runScript({
      script: fillIn(line, this.placeholders),
      cwd: this.cwd,
      env: this.env,
      logPath: this.logPath(what),
      seconds: this.planned.app.buildTimeout,
      deadline,
      isPatient,
      hidden,
    });
    const [ran, seconds] = await this.during(`still ${doing}`, running);
    this.seconds.build = Math.max(this.seconds.build ?? 0, seconds);
    if (ran.is === "unchecked") throw new CannotCheck(ran.cause);
    if (ran.is === "passed") return;
    failIfLocked(ran.detail);
    throw new Failed(
      rule,
      `the ${what} of ${this.name} (${line}) ${ran.how}`,
      ran.detail.split("\n"),
    );
  }

  private commandThatBuiltIt(): string | undefined {
    const { build: run, cwd, env, needs } = this.planned.app;
    const { repo, root, env: added } = this.setting;
    // A build may bake in the addresses of the apps that it needs, and the canaries.
    const isPlain = needs.length === 0 && Object.keys(added).length === 0;
    return run && isPlain && repo?.root === root
      ? commandThatBuilt(repo, { run, cwd, env })
      : undefined;
  }

  async launch(): Promise<void> {
    const { app } = this.planned;
    const port = app.start ? await freePort() : undefined;
    if (port) this.placeholders.set("port", String(port));
    const own = Object.entries(app.env).map(([name, value]) => [
      name,
      fillIn(value, this.placeholders),
    ]);
    this.env = {
      ...variablesOf(this.placeholders),
      ...Object.fromEntries(own),
      ...this.setting.env,
    };
    const builder = this.commandThatBuiltIt();
    if (builder) this.setting.progress?.(`${this.name}: built already, by ${builder}`);
    else await this.prepare("build", "build-failed", "building");
    await this.prepare("setup", "app-setup-failed", "setting up");
    this.env = { NO_COLOR: "1", ...this.env, ...(!isService(app) && this.setting.runEnv) };
    if (!app.start || !port) return;

    // Vite ends when its standard input does, unless CI is "true".
    this.env = {
      CI: "true",
      BROWSER: "none",
      PYTHONUNBUFFERED: "1",
      ...this.env,
      PORT: String(port),
    };
    const script = fillIn(app.start, this.placeholders);
    hideSecretsOfLine(script);
    const limit = new TimeLimit(app.timeout, this.setting.isPatient);
    this.setting.progress?.(`${this.name}: starting ${script}`);
    this.start(script, limit);
    [, this.seconds.start] = await this.during("not ready", this.untilReady(script, port, limit));
    this.port = port;
  }

  private start(script: string, limit: TimeLimit): void {
    const { ready } = this.planned.app;
    const readyLine = typeof ready === "string" ? undefined : ready.log;
    const log = new Log(
      this.logPath("run"),
      maskerFor(this.env, this.cwd, this.setting.hidden),
      (line) => {
        this.output.read(line);
        if (this.recent.push(line) > RECENT_LINES * 2)
          this.recent = this.recent.slice(-RECENT_LINES);
        this.hasLoggedReady ||= readyLine !== undefined && line.includes(readyLine);
        this.setting.onLine?.(line);
      },
    );
    const onOutput = (chunk: Buffer): void => {
      this.lastOutputAt = Date.now();
      limit.noteOutput();
      log.write(chunk);
    };
    this.log = log;
    this.process = supervise({ script, cwd: this.cwd, env: this.env, onOutput });
    this.process.exited.then((code) => {
      log.close();
      this.missing =
        code instanceof Error ? `${this.cwd} or sh` : missingProgram(code, this.output);
      if (code !== null) this.ending = `exited with ${code}`;
    });
  }

  private async untilQuiet(): Promise<void> {
    const opened = Date.now();
    const isQuiet = (): boolean =>
      Date.now() - Math.max(opened, this.lastOutputAt) > SERVICE_QUIET_MS;
    while (!isQuiet() && Date.now() - opened < LONGEST_SERVICE_CHATTER_MS) await sleep(POLL_MS);
  }

  /** Why the app is not ready yet; undefined once it is. */
  private async probe(port: number, until: number): Promise<string | undefined> {
    const { app } = this.planned;
    const { ready } = app;
    if (typeof ready !== "string" && ready.log && !this.hasLoggedReady)
      return `its log never said "${ready.log}"`;
    const host = await listeningHost(port);
    if (!host) return `nothing listened on port ${port} of 127.0.0.1 or ::1`;
    if (isStrangers(port, this.process?.processIds() ?? []))
      throw new CannotCheck(`another program took port ${port}; try again`);
    if (!isService(app)) this.url = `http://${host === "::1" ? "[::1]" : "localhost"}:${port}`;
    else if (!this.hasLoggedReady) await this.untilQuiet();
    if (typeof ready !== "string") return undefined;
    try {
      const signal = AbortSignal.timeout(Math.max(1, Math.round(until - Date.now())));
      const { status, body } = await fetch(this.url + ready, { redirect: "manual", signal });
      await body?.cancel();
      return WARMING_UP.includes(status) ? `GET ${ready} answered ${status}` : undefined;
    } catch (error) {
      return `GET ${ready} got no answer (${causeOf(error)})`;
    }
  }

  private async untilReady(script: string, port: number, limit: TimeLimit): Promise<void> {
    const until = (): number => Math.min(limit.end, this.setting.deadline ?? Infinity);
    let obstacle = await this.probe(port, until());
    while (obstacle && !this.ending && Date.now() < until()) {
      await sleep(POLL_MS);
      obstacle = await this.probe(port, until());
    }
    if (!obstacle) return;
    if (this.missing) throw new CannotCheck(`\`${this.missing}\` was not found; install it`);
    failIfLocked(this.output.excerpt);
    if (this.ending)
      throw new Failed("start-failed", `${this.name} ${this.ending} before it was ready`, [
        `Tried: ${script}`,
        ...this.logEnd,
      ]);
    if (until() < limit.end) throw new CannotCheck(OUT_OF_TIME);
    const others = portsOf(this.process?.processIds() ?? []).filter((other) => other !== port);
    const hint =
      others.length > 0 && !obstacle.startsWith("GET")
        ? `It listens on port ${others.join(", ")}. Make it use $PORT, or put {port} into ` +
          "`start`."
        : "If it is only slow, raise the app's `timeout`.";
    throw new Failed(
      "start-failed",
      `${this.name} was not ready after ${this.planned.app.timeout} s`,
      [`Tried: ${script}, but ${obstacle}.`, hint, ...this.logEnd],
    );
  }

  /** Under a watcher such as nodemon, a crash leaves the process alive and only closes the port. */
  async checkAlive(graceMs: number): Promise<void> {
    const until = Date.now() + graceMs;
    while (this.port && !this.ending && !(await listeningHost(this.port))) {
      if (Date.now() > until) this.ending = "stopped listening";
      else await sleep(POLL_MS);
    }
  }

  async stop(): Promise<void> {
    await this.process?.end();
    this.log?.close();
    removeScratch(this.dir);
  }
}
