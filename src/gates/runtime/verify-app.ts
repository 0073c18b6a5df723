import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Flow } from "../../config/flows.ts";
import type { Tree } from "../../graph/tree.ts";
import type { AppRun } from "../../model/app-run.ts";
import type { Finding, Unchecked } from "../../model/finding.ts";
import { CONFIG } from "../../model/layout.ts";
import { once } from "../../model/maps.ts";
import { maskerFor } from "../../report/masker.ts";
import { type FileResult, findingInConfig } from "../findings.ts";
import type { Workplace } from "../workplace.ts";
import { launchBrowser } from "./browser.ts";
import { Canaries } from "./canaries.ts";
import type { Candidate } from "./changed-functions.ts";
import { exercised } from "./coverage.ts";
import { dropEvidence } from "./evidence.ts";
import { CannotCheck, Failed, type Fault } from "./fault.ts";
import { type Driven, drive, needsBrowser, type Stage } from "./flow.ts";
import { NodeCoverage } from "./node-coverage.ts";
import type { Page } from "./pages.ts";
import type { Planned } from "./plan.ts";
import { type Server, urlsOf, withServers } from "./server.ts";
import { Sources } from "./source-maps.ts";

export interface Job extends Pick<Workplace, "repo" | "store" | "deadline" | "progress"> {
  /** The app, after those that it needs. */
  apps: Planned[];
  tree: Tree;
  pages: Page[];
  functions: Candidate[];
  approves?: boolean | undefined;
  shows?: boolean | undefined;
}

export interface Verified extends FileResult {
  run: AppRun;
}

/** How long a server that has just failed a request gets to show that it died of it. */
const DYING_MS = 300;

/** With no flow written, the ready path is opened as a page, or requested if it is none. */
async function defaultFlow({ app, line }: Planned, url: string): Promise<Flow[]> {
  const path = typeof app.ready === "string" ? app.ready : "/";
  const response = await fetch(url + path, { redirect: "manual", signal: AbortSignal.timeout(30_000) }).catch(() => undefined);
  await response?.body?.cancel();
  const status = response?.status ?? 500;
  const isPage = status < 400 && (status >= 300 || /html/.test(response?.headers.get("content-type") ?? ""));
  const request = { request: `GET ${path}`, headers: {}, expect: status < 500 ? { status } : {}, save: {} };
  const opens = isPage || (status >= 500 && /html/.test(response?.headers.get("content-type") ?? ""));
  return [{ name: "starts", file: CONFIG, steps: [opens ? { open: path } : request], lineOf: () => line }];
}

class Verification {
  private readonly job: Job;
  private readonly planned: Planned;
  private readonly result: Verified;
  private readonly canaries: Canaries;
  private readonly sources: Sources;
  private readonly mask: (text: string) => string;

  constructor(job: Job) {
    this.job = job;
    this.planned = job.apps.at(-1) as Planned;
    this.canaries = new Canaries(
      job.repo.root,
      job.apps.flatMap(({ app }) => app.secrets),
    );
    this.sources = new Sources(job.tree, this.planned.app.cwd);
    this.mask = maskerFor(
      Object.assign({}, ...job.apps.map(({ app }) => app.env), this.canaries.env),
      resolve(job.repo.root, this.planned.app.cwd),
    );
    const run = {
      name: this.planned.name,
      flows: [],
      pages: [],
      functions: [],
      canaries: Object.keys(this.canaries.env),
      blockedHosts: [],
    };
    this.result = { findings: [], unchecked: [], run };
  }

  private report(
    { rule, message, place, detail = [], isWarning }: Fault,
    at = { file: CONFIG, line: this.planned.line },
    context = "",
  ): void {
    const code = `${this.planned.name} ${rule} ${message.replace(/\d{3,}/g, "#")}`;
    const finding: Finding = {
      ...findingInConfig(1, { rule, message: this.mask(context + message), code }),
      ...(place ?? at),
      detail: this.mask(detail.join("\n")) || undefined,
    };
    // One broken component is one finding, however many flows meet it.
    const isRepeat =
      rule !== "step-failed" &&
      this.result.findings.some(
        (other) => other.identity.code === finding.identity.code && (!place || other.line === place.line),
      );
    if (!isRepeat) this.result.findings.push(isWarning ? { ...finding, severity: "warn", isAdvice: true } : finding);
  }

  private cannotCheck(cause: string): void {
    const gap: Unchecked = { gate: "runtime", check: `app ${this.planned.name}`, cause };
    if (!this.result.unchecked.some((other) => other.cause === cause)) this.result.unchecked.push(gap);
  }

  private async runFlow(flow: Flow, stage: Stage, servers: Server[]): Promise<Driven | undefined> {
    if (Date.now() > (this.job.deadline ?? Infinity)) this.cannotCheck("the hook's own time ran out; run `notyet verify`");
    if (Date.now() > (this.job.deadline ?? Infinity) || servers.some(({ ending }) => ending)) return undefined;
    this.job.progress?.(`${this.planned.name}: ${flow.name}`);
    const driven = await drive(flow, stage);
    if (driven.faults.some(({ rule }) => rule === "request-failed")) await sleep(DYING_MS);
    const hasDied = servers.some(({ ending }) => ending);
    for (const fault of driven.faults.filter(({ rule }) => !(hasDied && rule === "request-failed"))) {
      const log =
        fault.rule === "request-failed" && /answered 5/.test(fault.message) ? servers.flatMap(({ logEnd }) => logEnd) : [];
      const detail = [...log, ...(fault.detail ?? [])];
      const place = fault.place ?? (fault.rule === "page-error" ? undefined : await this.sources.placeOf(detail.join("\n")));
      const context = `${this.planned.name}, flow "${flow.name}", step ${fault.step + 1} (${driven.run.steps[fault.step]?.text}): `;
      this.report({ ...fault, place, detail }, { file: flow.file, line: flow.lineOf(fault.step) }, context);
    }
    if (driven.gap) this.cannotCheck(driven.gap);
    this.result.run.flows.push({ ...driven.run, outline: driven.run.outline && this.mask(driven.run.outline) });
    return driven;
  }

  private async visitPages(flows: Flow[], stage: Stage, servers: Server[]): Promise<void> {
    const opened = flows.flatMap(({ steps }) => steps.flatMap((step) => ("open" in step ? step.open : [])));
    for (const { route, path, cause, file } of stage.server.url ? this.job.pages : []) {
      const flow =
        path && !opened.includes(path)
          ? { name: `page ${route}`, file, steps: [{ open: path }], lineOf: () => 1, isGuess: true }
          : undefined;
      const driven = flow && (await this.runFlow(flow, stage, servers));
      const obstacle =
        cause ??
        (flow && (driven?.status === 404 ? "it answered 404" : !driven || driven.gap ? "it could not be opened" : undefined));
      this.result.run.pages.push({ route, visited: !obstacle, cause: obstacle });
    }
  }

  private async driveAll(servers: Server[], browser: Stage["browser"], coverage: NodeCoverage | undefined): Promise<void> {
    const { repo, approves = false, shows = false, functions } = this.job;
    const { planned, sources, canaries } = this;
    const server = servers.at(-1) as Server;
    const urls = urlsOf(servers);
    const blockedHosts = new Set<string>();
    const stage: Stage = {
      repo,
      planned,
      server,
      urls,
      browser,
      approves,
      shows,
      sources,
      canaries,
      blockedHosts,
      scripts: coverage && [],
      allow: planned.app.allow,
      origins: Object.values(urls),
    };
    const flows = planned.flows.length > 0 || !server.url ? planned.flows : await defaultFlow(planned, server.url);
    if (flows.length === 0) this.cannotCheck("it has neither `start` nor a flow, so nothing was run");
    for (const flow of flows) await this.runFlow(flow, stage, servers);
    await this.visitPages(flows, stage, servers);
    this.result.run.blockedHosts = [...blockedHosts];
    for (const { name, ending, logEnd } of servers.filter((one) => one.ending)) {
      this.report({
        rule: "app-crashed",
        message: `${name} ${ending} during the run`,
        detail: logEnd,
        place: await sources.placeOf(logEnd.join("\n")),
      });
    }
    // What a failed run did not reach says nothing about the flows.
    if (!coverage || this.result.unchecked.length > 0 || this.result.findings.some(({ isAdvice }) => !isAdvice)) return;
    const node = await coverage.collect();
    const runsOtherJavascript = this.job.apps.some(({ app, flows: own }) =>
      /\b(?:bun|deno)\b/.test(`${app.start} ${JSON.stringify(own)}`),
    );
    const isComplete =
      !runsOtherJavascript &&
      (node.isComplete || (node.scripts.length === 0 && /python|flask|uvicorn/.test(planned.app.start ?? "")));
    this.result.run.functions = await exercised(functions, [...(stage.scripts ?? []), ...node.scripts], sources, isComplete);
    for (const { name, file, line } of this.result.run.functions.filter(({ ran }) => ran === false)) {
      this.report({
        rule: "change-not-exercised",
        message: `\`${name}\` changed, and no flow of ${planned.name} ran it`,
        place: { file, line },
      });
    }
  }

  async verify(): Promise<Verified> {
    const { apps, functions, repo, pages } = this.job;
    const { app, flows, name } = this.planned;
    let launching: ReturnType<typeof launchBrowser> | undefined;
    const browser = once(() => {
      launching = launchBrowser(app.allowHosts);
      return launching;
    });
    const coverage = functions.length > 0 ? new NodeCoverage(app.env.NODE_OPTIONS) : undefined;
    dropEvidence(repo, name);
    // The browser starts while the app does.
    if (app.start && (pages.length > 0 || flows.some(({ steps }) => steps.some(needsBrowser)))) browser().catch(() => {});
    try {
      await withServers(apps, { ...this.job, env: this.canaries.env, runEnv: coverage?.env }, (servers) =>
        this.driveAll(servers, browser, coverage),
      );
    } catch (error) {
      if (error instanceof CannotCheck) this.cannotCheck(error.message);
      else if (error instanceof Failed)
        this.report({ ...error.fault, place: await this.sources.placeOf(error.fault.detail?.join("\n") ?? "") });
      else throw error;
    } finally {
      coverage?.dispose();
      await launching?.then(
        (launched) => launched.close(),
        () => {},
      );
    }
    return this.result;
  }
}

export const verifyApp = (job: Job): Promise<Verified> => new Verification(job).verify();
