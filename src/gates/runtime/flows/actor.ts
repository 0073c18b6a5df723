import { setTimeout as sleep } from "node:timers/promises";
import { ANONYMOUS, type Flow, type Step, type StepOf } from "../../../config/flows.ts";
import type { StepRun } from "../../../model/app-run.ts";
import { shownIn } from "../access/asking.ts";
import { Hiding } from "../access/hidden-step.ts";
import { Trail } from "../access/trail.ts";
import { openPage, runPageStep } from "../browser/page-steps.ts";
import { type Tab, within } from "../browser/tab.ts";
import { fileNameOf } from "../evidence.ts";
import { Failed, type Fault } from "../fault.ts";
import { isHarmfulName } from "../routes/harm.ts";
import { isLoopback } from "../sources/addresses.ts";
import { runExec } from "./exec-step.ts";
import { filled } from "./expectations.ts";
import { withLaterHeaders } from "./logins.ts";
import { type Client, outgoingOf, runRequest, send, serverError } from "./request-step.ts";
import type { Landing, Stage } from "./stage.ts";
import { NOBODY, User } from "./user.ts";

/** How long a step may go on after the page has broken, in which related errors still arrive. */
const AFTERMATH_MS = 150;
/** How long a page must be still after a flow's last step. */
const STILL_MS = 50;
/** With no step to say what to wait for. React holds a finished page back for up to 300 ms. */
const STILL_UNGUIDED_MS = 350;
const CLOSING_MS = 5000;

export const needsBrowser = (step: Step): boolean =>
  !(
    "request" in step ||
    "exec" in step ||
    "as" in step ||
    "headers" in step ||
    "hiddenFrom" in step
  );

const onlyLooks = (step: Step): boolean =>
  "open" in step || "screenshot" in step || "viewport" in step || "as" in step;

const mayDelete = (step: Step): boolean =>
  ("request" in step && !/^(?:GET |[/{])/.test(step.request) && isHarmfulName(step.request)) ||
  ("click" in step && isHarmfulName(Object.values(step.click).join(" ")));

/** Carries out the steps of one flow, as one user at a time. */
export class Actor {
  user: User;
  readonly saved: Map<string, unknown>;
  private answer: Landing | undefined;
  private readonly stage: Stage;
  private readonly flow: Flow;
  private readonly faults: Fault[] = [];
  /** Where the page is opened if a step needs one: where the last user left it. */
  private address = "/";
  private showsPage = false;
  private trail: Trail;

  constructor(flow: Flow, stage: Stage) {
    this.stage = stage;
    this.flow = flow;
    this.saved = new Map(stage.placeholders);
    this.user = new User(ANONYMOUS, NOBODY, stage);
    this.trail = new Trail(this.saved);
  }

  private get client(): Client {
    const { canaries, origins } = this.stage;
    return { user: this.user, faults: this.faults, canaries, origins };
  }

  takeFaults(): Fault[] {
    return [...(this.user.tab?.faults.takeNew() ?? []), ...this.faults.splice(0)];
  }

  nameOf(image: string): string {
    return `${this.stage.planned.name}/${fileNameOf(this.flow.name)}.${fileNameOf(image)}`;
  }

  /** Lets the look of a sound page be recorded, before it is gone. */
  async leavePage(): Promise<void> {
    const { tab, name } = this.user;
    if (!tab || !this.showsPage || tab.faults.isBroken || tab.faults.hasCaught) return;
    this.faults.push(...tab.faults.takeNew());
    this.showsPage = false;
    await this.stage.onPageLeft(tab, name);
  }

  async close(): Promise<void> {
    const { user } = this;
    if (user.hasLoggedOut) this.stage.logins.forget(user.name);
    if (user.tab) await within(CLOSING_MS, user.tab.close());
  }

  private async become(name: string): Promise<void> {
    const { tab } = this.user;
    if (tab && isLoopback(tab.page.url())) this.address = tab.page.url();
    await this.leavePage();
    this.faults.push(...(tab?.faults.takeNew() ?? []));
    await this.close();
    this.user = new User(ANONYMOUS, NOBODY, this.stage);
    this.trail = new Trail(this.saved);
    if (name === ANONYMOUS) return;
    const { credentials, saved } = await this.stage.logins.signIn(name);
    this.user = new User(name, credentials, this.stage);
    for (const [key, value] of saved) this.saved.set(key, value);
  }

  private async request(given: StepOf<"request">, timeout: number): Promise<void> {
    const { server, passwords } = this.stage;
    const { now, later } = this.flow.isLogin ? withLaterHeaders(given) : { now: given, later: {} };
    const step = filled(now as StepOf<"request">, this.saved);
    const request = outgoingOf(step, server.url, timeout);
    const next = this.flow.steps[this.flow.steps.indexOf(given) + 1];
    const earlier =
      request.method === "DELETE" && next && "hiddenFrom" in next
        ? await this.hiding(next).tryDeleting(request)
        : undefined;
    const { got, saved } = await runRequest(step, request, this.client);
    this.trail.begin({ request, got, earlier });
    this.trail.add(step);
    for (const [name, value] of saved) {
      this.saved.set(name, value);
      passwords.addSaved(name, step.save[name] ?? "", value);
    }
    await this.addHeaders(filled(later, this.saved));
  }

  private hiding(step: StepOf<"hiddenFrom">): Hiding {
    return new Hiding(step, this.user, this.trail, this.stage);
  }

  private async checkHidden(step: StepOf<"hiddenFrom">): Promise<void> {
    if (this.trail.last) this.faults.push(...(await this.hiding(step).check(this.trail.last)));
  }

  /** Hands on what a login got in a step, to be tried as nobody. A login's own last step counts. */
  async noteAccess(step: number, hasSignedIn = false): Promise<void> {
    const { stage, flow } = this;
    const { tab, name } = this.user;
    const isLastOfLogin = flow.isLogin && step === flow.steps.length - 1;
    if (!stage.access || (isLastOfLogin && !hasSignedIn)) return;
    const answers = await this.user.takeAnswers();
    if (name === ANONYMOUS && !hasSignedIn) return;
    const user = [...stage.planned.logins].find(([, login]) => login === flow)?.[0] ?? name;
    const where = { user, flow, step, saved: this.trail.savedValues };
    // A login's own request may be the very one that signs in.
    for (const got of hasSignedIn && !tab ? [] : answers)
      stage.access.add({ ...where, got, isPage: false }, stage);
    const page = this.showsPage && tab?.traffic.document?.method === "GET" && (await shownIn(tab));
    if (page) stage.access.add({ ...where, got: page, isPage: true }, stage);
  }

  private async addHeaders(headers: Record<string, string>): Promise<void> {
    this.stage.passwords.addFrom([{ headers }]);
    await this.user.addHeaders(headers);
  }

  private urlOf(path: string): string {
    return path.startsWith("/") ? this.stage.server.url + path : path;
  }

  /** A guessed address needs the browser only if it answers with a page. Says whether it does. */
  private async isPage(path: string): Promise<boolean> {
    const headers = { accept: "text/html,*/*;q=0.8" };
    const request = {
      url: this.urlOf(path),
      method: "GET",
      headers,
      timeout: this.stage.openMs,
      followsRedirects: true,
    };
    const answer = await send(request, this.client);
    const isPage = /html/.test(answer.headers.get("content-type") ?? "");
    const isRedirect = answer.status >= 300 && answer.status < 400;
    if (answer.status >= 500 && !isPage) {
      const failure = serverError(`GET ${path}`, answer);
      if (!this.stage.allow.some((part) => failure.message.includes(part))) throw failure;
    }
    const end = isRedirect
      ? (answer.headers.get("location") ?? "")
      : answer.url.replace(this.stage.server.url, "");
    this.answer = { status: answer.status, path: end, asksForPassword: false };
    return isPage && (answer.status < 300 || answer.status >= 500);
  }

  private async open(tab: Tab, path: string, timeout: number): Promise<void> {
    await this.leavePage();
    const [url, fetchedBefore] = [this.urlOf(path), tab.traffic.fetched.length];
    const { status, isPage } = await openPage(tab, url, timeout);
    this.trail.begin({ url, isPage, fetchedBefore, hasActed: false });
    await this.user.pageWasOpened();
    this.showsPage = isPage;
    this.answer = { status, path, asksForPassword: false };
    // A flow that goes on to check the page may well be about the page for a wrong address.
    if (status === 404 && !this.flow.isGuess && this.flow.steps.every(onlyLooks))
      throw new Failed("request-failed", "the page answered 404");
  }

  private async tabFor(step: Step): Promise<Tab> {
    if (this.user.tab) return this.user.tab;
    if (!this.stage.server.url)
      throw new Failed("step-failed", "there is no page, since the app has no `start`");
    const tab = await this.user.takeOver(await this.stage.newTab());
    if (!("open" in step || "viewport" in step))
      await this.open(tab, this.address, this.stage.openMs);
    return tab;
  }

  private async screenshot(
    tab: Tab,
    { screenshot }: StepOf<"screenshot">,
    record: StepRun,
  ): Promise<void> {
    const { repo, approves, keepsEvidence } = this.stage;
    const { look } = await import("../looks/screenshot-step.ts");
    const { images, fault } = await look(tab.page, screenshot, repo, this.nameOf(screenshot.name), {
      approves,
      keepsEvidence,
    });
    record.images = images;
    if (fault) this.faults.push(fault);
  }

  private async onPage(
    step: Step,
    record: StepRun,
    timeout: number,
    isLast: boolean,
  ): Promise<void> {
    const { openMs, passwords } = this.stage;
    if ("open" in step && this.flow.isGuess && !(await this.isPage(step.open))) return;
    const tab = await this.tabFor(step);
    const unlessBroken = (work: Promise<void>): Promise<void> =>
      Promise.race([work, tab.faults.broken.then(() => sleep(AFTERMATH_MS))]);
    if ("screenshot" in step) await this.screenshot(tab, step, record);
    else if ("open" in step) await this.open(tab, step.open, step.timeout ? timeout : openMs);
    else await unlessBroken(runPageStep(tab, step, timeout, (value) => passwords.add(value)));

    const isGuided = "see" in step || "notSee" in step || "screenshot" in step;
    const lastStillMs = isGuided ? STILL_MS : STILL_UNGUIDED_MS;
    const stillMs = isLast ? lastStillMs : 0;
    if (isLast || !("see" in step || "fill" in step || "screenshot" in step))
      await tab.settle(stillMs);
    if (!this.showsPage || !("open" in step || isLast)) return;
    await tab.checkRendering(timeout, stillMs);
  }

  /** Where the flow's last address has led by now. */
  async landing(): Promise<Landing | undefined> {
    const { tab } = this.user;
    if (!tab || !this.showsPage || !this.answer) return this.answer;
    const { hadRefusal } = tab.traffic;
    return {
      status: this.answer.status,
      path: tab.path,
      asksForPassword: await tab.asksForPassword(),
      hadRefusal,
    };
  }

  /** `isLast` is for the last step that this user's page gets. */
  async perform(given: Step, record: StepRun, timeout: number, isLast: boolean): Promise<void> {
    // Tries wait for the end of the run, where they disturb no flow, unless the record is going.
    if (mayDelete(given)) await this.stage.access?.tryAll(this.stage);
    if ("request" in given) return this.request(given, timeout);
    const step = filled(given, this.saved);
    if ("as" in step) return this.become(step.as);
    if ("exec" in step) return runExec(step, this.stage.server, this.saved, timeout);
    if ("headers" in step) return this.addHeaders(step.headers);
    if ("hiddenFrom" in step) return this.checkHidden(step);
    await this.onPage(step, record, timeout, isLast);
    this.trail.add(step);
  }
}
