import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Browser } from "playwright-core";
import { copyEnvironment } from "../../../change/copy-environment.ts";
import { type Flow, isService } from "../../../config/flows.ts";
import type { Tree } from "../../../graph/tree.ts";
import type { AppRun } from "../../../model/app-run.ts";
import { CONFIG } from "../../../model/layout.ts";
import { maskerFor } from "../../../report/masker.ts";
import type { RunContext } from "../../run-context.ts";
import { AccessHistory, type Tried } from "../access/history.ts";
import { AccessWatch } from "../access/watch.ts";
import { usesVueOrSvelte } from "../browser/caught-errors.ts";
import { launchBrowser } from "../browser/launch.ts";
import type { Tab } from "../browser/tab.ts";
import { Tabs } from "../browser/tabs.ts";
import { Canaries } from "../canaries.ts";
import type { Candidate } from "../coverage/changed-functions.ts";
import { Coverage } from "../coverage/index.ts";
import { CannotCheck, Failed, type Fault, OUT_OF_TIME, type Place } from "../fault.ts";
import { needsBrowser } from "../flows/actor.ts";
import { drive } from "../flows/driver.ts";
import { Logins } from "../flows/logins.ts";
import { Passwords } from "../flows/passwords.ts";
import type { Driven, Stage } from "../flows/stage.ts";
import type { Looks } from "../looks/history.ts";
import type { Page } from "../pages.ts";
import type { Planned } from "../plan.ts";
import { withServers } from "../servers/index.ts";
import { FolderInUse } from "../servers/own-server.ts";
import type { Server } from "../servers/server.ts";
import { placeholdersOf } from "../servers/variables.ts";
import { Sources } from "../sources/source-maps.ts";
import { defaultFlows } from "./default-flows.ts";
import { flowTo, visit } from "./visits.ts";

export interface Job extends Pick<RunContext, "repo" | "store" | "deadline" | "progress"> {
  /** The app, after those that it needs. */
  apps: Planned[];
  tree: Tree;
  pages: Page[];
  functions: Candidate[];
  looks?: Looks | undefined;
  approves?: boolean | undefined;
  shows?: boolean | undefined;
  isPatient?: boolean | undefined;
  isBaseline?: boolean;
}

/** A fault, with no secret left in it, and where it was met. */
export interface Met extends Fault {
  place: Place;
  /** The place is the source of the fault, not that of the step which met it. */
  isPlaced?: boolean;
  flow?: Flow;
  /** Names the app, the flow and the step. */
  context?: string;
  /** The error that the server logged for it. */
  logged?: string | undefined;
  /** Its stack and what the server logged meanwhile, which are not shown. */
  clues?: string;
}

export interface Outcome {
  run: AppRun;
  faults: Met[];
  /** Why some of it could not be checked. */
  uncheckedCauses: string[];
  /** What nobody got from the addresses that the logins used. */
  tried?: Tried[] | undefined;
}

/** How long a server that has just failed a request gets to log why, or to die of it. */
const DYING_MS = 300;
/** How long the servers must outlive their last answer. */
const AFTERLIFE_MS = 350;
const RESTART_MS = 3000;
/** A development server compiles a page on its first request. */
const OPEN_SECONDS = 30;
const PATIENT_OPEN_SECONDS = 600;

/** Starts an app once, from a folder, and drives its flows and the pages of the change. */
class Run {
  private readonly job: Job;
  private readonly root: string;
  private readonly planned: Planned;
  private readonly outcome: Outcome;
  private readonly canaries: Canaries;
  private readonly sources: Sources;
  private readonly coverage: Coverage;
  private readonly copyEnv: Record<string, string>;
  private readonly passwords = new Passwords();
  private readonly mask: (text: string) => string;
  /** The paths at which a flow has left a sound page, or found a broken one. */
  private readonly reached = new Set<string>();
  private readonly access: AccessWatch | undefined;
  private servers: Server[] = [];
  private launching: Promise<Browser> | undefined;

  constructor(job: Job, root: string) {
    const { apps, repo, tree, functions } = job;
    this.job = job;
    this.root = root;
    this.planned = apps.at(-1) as Planned;
    const { name, app, flows, logins } = this.planned;
    this.canaries = new Canaries(
      repo.root,
      apps.flatMap((one) => one.app.secrets),
    );
    this.sources = new Sources(tree, app.cwd);
    this.copyEnv = root === repo.root ? {} : copyEnvironment(repo.root, root, app.env);
    this.coverage = new Coverage(functions, apps, root, { ...app.env, ...this.copyEnv });
    for (const { steps } of [...flows, ...logins.values()]) this.passwords.addFrom(steps);
    const env = Object.assign({}, ...apps.map((one) => one.app.env), this.canaries.env);
    this.mask = maskerFor(env, resolve(repo.root, app.cwd), this.passwords.values);
    const canaries = Object.keys(this.canaries.env);
    this.outcome = {
      run: { name, flows: [], pages: [], functions: [], canaries, blockedHosts: [] },
      faults: [],
      uncheckedCauses: [],
    };
    if (logins.size === 0 || job.shows) return;
    const history = new AccessHistory(job.store, name);
    this.access = new AccessWatch(history, job.deadline);
    if (!history.isDamaged) return;
    this.outcome.uncheckedCauses.push(
      "the record of what needed a login is damaged, so this run could not be compared with it",
    );
    history.remember([]);
  }

  private browser(): Promise<Browser> {
    this.launching ??= launchBrowser(this.planned.app.allowHosts);
    return this.launching;
  }

  private get flowsOnPages(): number {
    const { flows, logins } = this.planned;
    return [...flows, ...logins.values()].filter(({ steps }) => steps.some(needsBrowser)).length;
  }

  private get hasDied(): boolean {
    return this.servers.some(({ ending }) => ending);
  }

  private async report(fault: Fault & Partial<Met>, log = "", fallback?: Place): Promise<void> {
    const { sources } = this;
    const own = fault.place ?? (await sources.placeOf(fault.trace ?? ""));
    const source = own ?? (await sources.placeOf(log));
    const place = source ?? fallback ?? { file: CONFIG, line: this.planned.line };
    const logged = log.match(/\b\w*(?:Error|Exception)\b:.*/g)?.at(-1);
    this.outcome.faults.push({
      ...fault,
      place,
      isPlaced: !!source,
      logged,
      clues: `${fault.trace} ${log}`,
    });
  }

  private async driveFlow(
    flow: Flow,
    stage: Stage,
  ): Promise<Awaited<ReturnType<typeof drive>> | undefined> {
    const isLate = Date.now() > (this.job.deadline ?? Infinity);
    if (isLate) this.outcome.uncheckedCauses.push(OUT_OF_TIME);
    if (isLate || this.hasDied) return undefined;
    this.job.progress?.(`${this.planned.name}: ${flow.name}`);
    for (const server of this.servers) server.takeRecentLines();
    return drive(flow, stage);
  }

  private async keep({ flow, run, faults, whyUnchecked }: Driven): Promise<void> {
    const mayBeServers = ({ rule, isCaught, isWarning }: Fault): boolean =>
      rule === "request-failed" || !!isCaught || (rule === "page-error" && !isWarning);
    if (faults.some(mayBeServers)) await sleep(DYING_MS);
    const log = this.servers.flatMap((server) => server.takeRecentLines()).join("\n");
    for (const fault of faults.filter(({ rule }) => !(this.hasDied && rule === "request-failed"))) {
      const isServerError = fault.rule === "request-failed" && /answered 5/.test(fault.message);
      const logEnd = isServerError
        ? this.servers.filter(({ url }) => url).flatMap((server) => server.logEnd)
        : [];
      const context =
        `${this.planned.name}, flow "${flow.name}", step ${fault.step + 1} (` +
        `${run.steps[fault.step]?.text}): `;
      const ownLines =
        fault.rule === "page-error"
          ? ""
          : (fault.detail ?? []).filter((line) => !line.startsWith("The page's")).join("\n");
      const met = { ...fault, flow, context, detail: [...logEnd, ...(fault.detail ?? [])] };
      const clues = mayBeServers(fault) ? `${log}\n${ownLines}` : ownLines;
      await this.report(met, clues, { file: flow.file, line: flow.lineOf(fault.step) });
    }
    const broken =
      flow.steps[faults.find(({ rule }) => /blank-page|request-failed/.test(rule))?.step ?? -1];
    if (broken && "open" in broken) this.reached.add(broken.open);
    if (whyUnchecked) this.outcome.uncheckedCauses.push(whyUnchecked);
    this.outcome.run.flows.push(run);
  }

  private async onPageLeft(tab: Tab, user: string): Promise<void> {
    const isPageOfChange = this.job.pages.some(({ path }) => path === tab.path);
    if (isPageOfChange && !(await tab.asksForPassword())) this.reached.add(tab.path);
    await this.job.looks?.add(tab, user, this.mask);
  }

  private stageOf(server: Server): Stage {
    const { repo, tree, approves = false, shows = false, isPatient, isBaseline } = this.job;
    const { planned, canaries, passwords, mask } = this;
    const signIn = async (flow: Flow) => {
      const driven = await this.driveFlow(flow, stage);
      if (driven) await this.keep(driven);
      return driven?.signedIn;
    };
    const stage: Stage = {
      repo,
      planned,
      server,
      canaries,
      passwords,
      access: this.access,
      keepsAnswers:
        !!this.access ||
        planned.flows.some(({ steps }) => steps.some((step) => "hiddenFrom" in step)),
      mask,
      approves,
      shows,
      keepsEvidence: !isBaseline,
      placeholders: placeholdersOf(this.servers),
      origins: this.servers.flatMap(({ url }) => url || []),
      allow: planned.app.allow,
      blockedHosts: new Set(),
      recording: this.coverage.recording,
      usesVueOrSvelte: usesVueOrSvelte(tree),
      openMs:
        1000 * (isPatient ? PATIENT_OPEN_SECONDS : Math.max(OPEN_SECONDS, planned.app.timeout)),
      logins: new Logins(planned.logins, signIn),
      newTab: () => tabs.take(),
      onPageLeft: (tab, user) => this.onPageLeft(tab, user),
    };
    const tabs = new Tabs(() => this.browser(), stage, this.flowsOnPages);
    return stage;
  }

  private async visitPages(stage: Stage): Promise<void> {
    const visitor = {
      logins: stage.logins.names,
      drive: (flow: Flow) => this.driveFlow(flow, stage),
      keep: (driven: Driven) => this.keep(driven),
      textOf: (file: string) => this.sources.textOf(file),
    };
    const reachedByFlows = new Set(this.reached);
    for (const page of this.job.pages) {
      const cause =
        !page.path || reachedByFlows.has(page.path) ? page.cause : await visit(page, visitor);
      this.outcome.run.pages.push({ route: page.route, visited: !cause, cause });
    }
  }

  private async tryAsNobody(access: AccessWatch, stage: Stage): Promise<void> {
    const { job, outcome, planned } = this;
    const changed = job.pages.flatMap(({ path }) => path ?? []);
    // These pages are opened only for their content, so neither their look nor their faults count.
    const quiet = { ...stage, keepsEvidence: false, onPageLeft: async () => {} };
    for (const { path, user } of await access.unvisited(changed, stage)) {
      const page = job.pages.find((one) => one.path === path);
      const inConfig = { route: path, path, file: CONFIG, line: planned.line };
      const driven = await this.driveFlow(flowTo(page ?? inConfig, user), quiet);
      if (driven?.whyUnchecked) outcome.uncheckedCauses.push(driven.whyUnchecked);
    }
    await access.tryAll(stage);
    for (const { step, ...fault } of access.widenings) {
      const place = { file: fault.flow.file, line: fault.flow.lineOf(step) };
      outcome.faults.push({ ...fault, place, context: `${planned.name}: ` });
    }
    if (access.counts.untried > 0 && Date.now() > (job.deadline ?? Infinity))
      outcome.uncheckedCauses.push(OUT_OF_TIME);
    outcome.tried = access.tried;
    outcome.run.withoutLogin = access.counts;
  }

  private async reportCrashes(lastAnswer: number): Promise<void> {
    const served = this.servers.filter(({ port }) => port);
    if (served.length > 0 && !this.hasDied)
      await sleep(Math.max(0, lastAnswer + AFTERLIFE_MS - Date.now()));
    for (const server of served) await server.checkAlive(RESTART_MS);
    for (const { name, ending, logEnd } of this.servers.filter((one) => one.ending))
      await this.report(
        { rule: "app-crashed", message: `${name} ${ending} during the run`, detail: logEnd },
        logEnd.join("\n"),
      );
  }

  private async driveAll(servers: Server[]): Promise<void> {
    const { planned, outcome } = this;
    const server = servers.at(-1) as Server;
    this.servers = servers;
    const stage = this.stageOf(server);
    const flows =
      planned.flows.length > 0 || !server.url
        ? planned.flows
        : await defaultFlows(planned, server.url, stage.openMs);
    if (flows.length === 0 && !(isService(planned.app) && server.port))
      outcome.uncheckedCauses.push("it has neither `start` nor a flow, so nothing was run");
    for (const flow of flows) {
      const driven = await this.driveFlow(flow, stage);
      if (driven) await this.keep(driven);
    }
    if (server.url) await this.visitPages(stage);
    if (this.access && server.url && !this.hasDied) await this.tryAsNobody(this.access, stage);
    const lastAnswer = Date.now();
    const closing = this.closeBrowser();
    outcome.run.functions = await this.coverage.collect(this.sources);
    await this.reportCrashes(lastAnswer);
    await closing;
    outcome.run.blockedHosts = [...stage.blockedHosts];
    outcome.run.seconds = server.seconds;
  }

  private async closeBrowser(): Promise<void> {
    await this.launching?.then((browser) => browser.close()).catch(() => {});
  }

  /** A password may become known only after text that holds it was kept. */
  private masked({ run, faults, uncheckedCauses, tried }: Outcome): Outcome {
    const mask = (text: string): string =>
      this.mask(text).replaceAll(this.root, this.job.repo.root);
    for (const flow of run.flows) {
      for (const step of flow.steps) step.text = mask(step.text);
      flow.outline &&= mask(flow.outline);
    }
    for (const fault of faults) {
      fault.message = mask(fault.message);
      fault.context &&= mask(fault.context);
      fault.detail = mask((fault.detail ?? []).join("\n")).split("\n");
    }
    return { run, faults, tried, uncheckedCauses: [...new Set(uncheckedCauses.map(mask))] };
  }

  async start(): Promise<Outcome> {
    const { apps, repo, store, deadline, progress, isPatient } = this.job;
    // The browser starts while the app does.
    if (this.planned.app.start && this.flowsOnPages > 0) this.browser().catch(() => {});
    const variables = {
      env: { ...this.copyEnv, ...this.canaries.env },
      runEnv: this.coverage.env,
      hidden: this.passwords.values,
    };
    try {
      await withServers(
        apps,
        { repo, root: this.root, store, deadline, progress, isPatient, ...variables },
        (servers) => this.driveAll(servers),
      );
    } catch (error) {
      if (error instanceof FolderInUse && this.root === this.job.repo.root) throw error;
      if (error instanceof CannotCheck) this.outcome.uncheckedCauses.push(error.message);
      else if (error instanceof Failed)
        await this.report(error.fault, error.fault.detail?.join("\n"));
      else throw error;
    } finally {
      await this.closeBrowser();
    }
    return this.masked(this.outcome);
  }
}

/**
 * `root` is the repository's, or a copy's. In the repository, a locked folder throws FolderInUse.
 */
export const runApp = (job: Job, root: string): Promise<Outcome> => new Run(job, root).start();
