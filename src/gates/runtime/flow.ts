import { setTimeout as sleep } from "node:timers/promises";
import type { Browser } from "playwright-core";
import { stringify } from "yaml";
import type { Flow, Step } from "../../config/flows.ts";
import type { FlowRun, StepRun } from "../../model/app-run.ts";
import { causeOf } from "../../model/failure.ts";
import { shortened } from "../../report/plain.ts";
import type { Repo } from "../../system/repo.ts";
import type { Script } from "./coverage.ts";
import { fileNameOf, keep } from "./evidence.ts";
import { runExec } from "./exec-step.ts";
import { filled } from "./expectations.ts";
import { CannotCheck, Failed, type Fault } from "./fault.ts";
import { recordPage } from "./page-coverage.ts";
import { runPageStep } from "./page-steps.ts";
import type { Planned } from "./plan.ts";
import { type Client, runRequest } from "./request-step.ts";
import type { Server } from "./server.ts";
import { type Surroundings, Tab } from "./tab.ts";

export interface Stage extends Surroundings {
  repo: Repo;
  planned: Planned;
  server: Pick<Server, "url" | "cwd" | "env">;
  urls: Record<string, string>;
  browser(): Promise<Browser>;
  /** Collects the scripts that pages ran, where that is wanted. */
  scripts: Script[] | undefined;
  approves: boolean;
  /** The caller wants to see the last page, whatever happens. */
  shows: boolean;
}

export interface Driven {
  run: FlowRun;
  /** Each with the step at which it was seen. */
  faults: (Fault & { step: number })[];
  gap?: string;
  /** The status of the last page that it opened. */
  status?: number | undefined;
}

export const needsBrowser = (step: Step): boolean => !("request" in step || "exec" in step);

function describeStep(step: Step): string {
  const [action = "", value] = Object.entries(step)[0] ?? [];
  const short = "screenshot" in step ? step.screenshot.name : value;
  return shortened(`${action}: ${stringify(short, { collectionStyle: "flow", lineWidth: 0 }).trim()}`, 160);
}

/** How long a step may go on after the page has broken, in which related errors still arrive. */
const AFTERMATH_MS = 150;
/** A page that spins for ever answers nothing, not even to a timeout of Playwright's. */
const HUNG_MS = 45_000;

class Driver {
  private readonly stage: Stage;
  private readonly flow: Flow;
  private readonly client: Client;
  private readonly driven: Driven;
  private tab: Tab | undefined;
  private takeCoverage: (() => Promise<void>) | undefined;

  constructor(flow: Flow, stage: Stage) {
    const saved = new Map<string, unknown>(Object.entries(stage.urls).map(([name, url]) => [`url:${name}`, url]));
    this.stage = stage;
    this.flow = flow;
    this.client = { base: stage.server.url, cookies: new Map(), saved, canaries: stage.canaries, faults: [] };
    this.driven = {
      run: {
        name: flow.name,
        status: "passed",
        steps: flow.steps.map((step) => ({ text: describeStep(step), status: "skipped" })),
      },
      faults: [],
    };
  }

  private nameOf(image: string): string {
    return `${this.stage.planned.name}/${fileNameOf(this.flow.name)}.${fileNameOf(image)}`;
  }

  private async openTab(step: Step): Promise<Tab> {
    if (!this.stage.server.url) throw new Failed("step-failed", "there is no page, since the app has no `start`");
    const tab = await Tab.open(await this.stage.browser(), this.stage);
    this.tab = tab;
    if (this.stage.scripts) this.takeCoverage = await recordPage(tab.page, this.stage.scripts);
    await this.shareCookies("browser");
    if (!("open" in step || "viewport" in step)) await runPageStep(tab, { open: "/" }, this.stage.server.url, 0);
    return tab;
  }

  /** A flow may sign in with a request and go on in the page, or the other way round. */
  private async shareCookies(to: "browser" | "client"): Promise<void> {
    const context = this.tab?.page.context();
    const { cookies, base: url } = this.client;
    if (to === "client") for (const { name, value } of (await context?.cookies(url)) ?? []) cookies.set(name, value);
    else if (cookies.size > 0) await context?.addCookies([...cookies].map(([name, value]) => ({ name, value, url })));
  }

  private async perform(step: Step, record: StepRun, isLast: boolean): Promise<void> {
    const { planned, server, repo, approves } = this.stage;
    const timeout = (step.timeout ?? planned.app.stepTimeout) * 1000;
    if ("exec" in step) return runExec(step, server, this.client.saved, timeout);
    if ("request" in step) {
      await this.shareCookies("client");
      await runRequest(step, this.client, timeout);
      return this.shareCookies("browser");
    }
    const tab = this.tab ?? (await this.openTab(step));
    if ("screenshot" in step) {
      const { images, fault } = await (await import("./looks.ts")).look(
        tab.page,
        step.screenshot,
        repo,
        this.nameOf(step.screenshot.name),
        approves,
      );
      record.images = images;
      if (fault) this.client.faults.push(fault);
    } else {
      const status = await Promise.race([
        runPageStep(tab, step, server.url, timeout),
        tab.broken.then(() => sleep(AFTERMATH_MS, undefined)),
      ]);
      this.driven.status = status ?? this.driven.status;
      // A flow that goes on to check the page may well be about the page for a wrong address.
      if (
        status === 404 &&
        !this.flow.isGuess &&
        this.flow.steps.every((other) => "open" in other || "screenshot" in other || "viewport" in other)
      )
        throw new Failed("request-failed", "the page answered 404");
    }
    if (isLast || !("see" in step || "fill" in step || "screenshot" in step)) await tab.settle(isLast);
    const showsPage = tab.page.url() !== "about:blank" && (this.driven.status ?? 0) !== 204;
    if (showsPage && ("open" in step || isLast)) await tab.checkRendering(timeout);
  }

  /** Adds what a reader needs in order to see the page. */
  private async portray(tab: Tab, record: StepRun, fault: Fault | undefined): Promise<void> {
    await tab.settle(false);
    const shot = await tab.page.screenshot({ timeout: 3000 }).catch(() => undefined);
    const path = shot && keep(this.stage.repo, `${this.nameOf(fault ? "failure" : "last")}.png`, shot);
    if (path) record.images = { ...record.images, [fault ? "at the failure" : "at the end"]: path };
    if (this.stage.shows) this.driven.run.outline = (await tab.outline(200)).join("\n");
    const blocked =
      this.stage.blockedHosts.size > 0
        ? [`Blocked, since \`allowHosts\` does not name them: ${[...this.stage.blockedHosts].join(", ")}`]
        : [];
    if (fault)
      fault.detail = [
        ...(fault.detail ?? []),
        ...blocked,
        `The page ${tab.pathOf(tab.page.url())}:`,
        ...(await tab.outline()),
        ...(path ? [`Screenshot: ${path}`] : []),
      ];
  }

  async drive(): Promise<Driven> {
    const { run, faults } = this.driven;
    const lastOnPage = this.flow.steps.findLastIndex(needsBrowser);
    let seen = 0;
    for (const [at, step] of this.flow.steps.entries()) {
      const record = run.steps[at] as StepRun;
      const hang = sleep(HUNG_MS + (step.timeout ?? this.stage.planned.app.stepTimeout) * 1000, undefined, { ref: false }).then(
        () => new Failed("step-failed", "the page stopped answering"),
      );
      const error = await Promise.race([
        this.perform(filled(step, this.client.saved), record, at === lastOnPage).catch((thrown: unknown) => thrown),
        hang,
      ]);
      if (error instanceof CannotCheck) {
        Object.assign(this.driven, { gap: error.message });
        run.status = "skipped";
        break;
      }
      const fresh = [...(this.tab?.faults.slice(seen) ?? []), ...this.client.faults.splice(0)];
      seen = this.tab?.faults.length ?? 0;
      // A step that fails on a broken page is that breakage over again.
      if (error && !this.tab?.isBroken)
        fresh.push(error instanceof Failed ? error.fault : { rule: "step-failed", message: causeOf(error).split("\n")[0] ?? "" });
      faults.push(...fresh.map((fault) => Object.assign(fault, { step: at })));
      const blocking = fresh.filter(({ isWarning }) => !isWarning);
      const ends = !!error || !!this.tab?.isBroken;
      record.status = blocking.length > 0 ? "failed" : "passed";
      if (blocking.length > 0) run.status = "failed";
      if (this.tab && needsBrowser(step) && (ends || (at === lastOnPage && this.stage.shows)))
        await this.portray(this.tab, record, ends ? blocking[0] : undefined);
      if (ends) break;
    }
    await Promise.race([this.close(), sleep(5000, undefined, { ref: false })]);
    return this.driven;
  }

  private async close(): Promise<void> {
    const page = this.tab?.page;
    await this.takeCoverage?.().catch(() => {});
    await page
      ?.context()
      .close()
      .catch(() => {});
  }
}

export const drive = (flow: Flow, stage: Stage): Promise<Driven> => new Driver(flow, stage).drive();
