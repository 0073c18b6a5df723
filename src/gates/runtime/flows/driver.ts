import { setTimeout as sleep } from "node:timers/promises";
import { stringify } from "yaml";
import type { Flow, Step } from "../../../config/flows.ts";
import type { StepRun } from "../../../model/app-run.ts";
import { causeOf } from "../../../model/failure.ts";
import { shortened } from "../../../report/plain.ts";
import { MASK } from "../../../secrets/mask.ts";
import type { Tab } from "../browser/tab.ts";
import { keep } from "../evidence.ts";
import { CannotCheck, Failed, type Fault } from "../fault.ts";
import { Actor, needsBrowser } from "./actor.ts";
import { LoginFailed, type SignedIn } from "./logins.ts";
import type { Driven, Stage } from "./stage.ts";

/** A page that spins for ever answers nothing, not even to a timeout of Playwright's. */
const HUNG_MS = 15_000;
const POLL_MS = 25;
const MOST_ERRORS_SHOWN = 5;

function describeStep(step: Step, flow: Flow, mask: Stage["mask"]): string {
  const [action = "", given] = Object.entries(step)[0] ?? [];
  let value: unknown = given;
  if ("screenshot" in step) value = step.screenshot.name;
  if ("fill" in step && flow.isLogin) value = { ...step.fill, with: MASK };
  if (action === "headers") value = Object.keys(given as object);
  const hidden = JSON.parse(
    JSON.stringify(value, (_, item) => (typeof item === "string" ? mask(item) : item)),
  );
  return shortened(
    `${action}: ${stringify(hidden, { collectionStyle: "flow", lineWidth: 0 }).trim()}`,
    160,
  );
}

/** Whether the page that this step is on must be finished after it: to be left, or to be compared. */
function isLastOnPage({ steps }: Flow, at: number): boolean {
  const next = steps
    .slice(at + 1)
    .find((step) => needsBrowser(step) || "as" in step || "hiddenFrom" in step);
  return !next || !needsBrowser(next);
}

/** Takes a flow through its steps, and keeps what a reader needs of each. */
class Driver {
  readonly driven: Driven;
  private readonly stage: Stage;
  private readonly flow: Flow;
  private readonly actor: Actor;

  constructor(flow: Flow, stage: Stage) {
    const steps = flow.steps.map(
      (step): StepRun => ({ text: describeStep(step, flow, stage.mask), status: "skipped" }),
    );
    this.stage = stage;
    this.flow = flow;
    this.actor = new Actor(flow, stage);
    this.driven = { flow, run: { name: flow.name, status: "passed", steps }, faults: [] };
  }

  /** Adds what a reader needs in order to see the page. */
  private async portray(tab: Tab, record: StepRun, fault: Fault | undefined): Promise<void> {
    const { repo, keepsEvidence, shows, blockedHosts } = this.stage;
    if (!keepsEvidence) return;
    const shot = await tab.page.screenshot({ timeout: 3000 }).catch(() => undefined);
    const path = shot && keep(repo, `${this.actor.nameOf(fault ? "failure" : "last")}.png`, shot);
    if (path) record.images = { ...record.images, [fault ? "at the failure" : "at the end"]: path };
    if (shows) this.driven.run.outline = (await tab.outline(200)).join("\n");
    if (!fault) return;
    fault.detail ??= [];
    if (blockedHosts.size > 0)
      fault.detail.push(
        `Blocked, since \`allowHosts\` does not name them: ${[...blockedHosts].join(", ")}`,
      );
    fault.detail.push(`The page ${tab.path}:`, ...(await tab.outline()));
    if (path) fault.detail.push(`Screenshot: ${path}`);
  }

  private failureOf(error: unknown): Fault {
    const [cause = ""] = causeOf(error).split("\n");
    const fault: Fault =
      error instanceof Failed ? error.fault : { rule: "step-failed", message: cause };
    const errors = this.actor.user.tab?.faults.errors.slice(0, MOST_ERRORS_SHOWN) ?? [];
    return {
      ...fault,
      detail: [...(fault.detail ?? []), ...errors.map((one) => `The page's error: ${one}`)],
    };
  }

  /** Gives what the step threw, if anything. */
  private attempt(step: Step, at: number, record: StepRun): Promise<unknown> {
    const timeout = (step.timeout ?? this.stage.planned.app.stepTimeout) * 1000;
    const work = this.actor
      .perform(step, record, timeout, isLastOnPage(this.flow, at))
      .catch((thrown: unknown) => thrown);
    if (!needsBrowser(step)) return work;
    const hung = sleep(HUNG_MS + this.stage.openMs + timeout, undefined, { ref: false });
    return Promise.race([
      work,
      hung.then(() => new Failed("step-failed", "the page stopped answering")),
    ]);
  }

  /** Says whether the flow goes on. */
  private async take(step: Step, at: number): Promise<boolean> {
    const { run, faults } = this.driven;
    const record = run.steps[at] as StepRun;
    const error = await this.attempt(step, at, record);
    if (error instanceof CannotCheck || error instanceof LoginFailed) {
      if (error instanceof CannotCheck) this.driven.whyUnchecked = error.message;
      run.status = "skipped";
      return false;
    }
    const { tab } = this.actor.user;
    const ends = !!error || !!tab?.faults.isBroken;
    if (ends) await tab?.settle();
    if (!ends) await this.actor.noteAccess(at);
    const fresh = this.actor.takeFaults();
    // A step that fails on a broken page is that breakage over again.
    const failure = error && !tab?.faults.isBroken ? [this.failureOf(error)] : [];
    const blocking = [...failure, ...fresh.filter(({ isWarning }) => !isWarning)];
    record.status = blocking.length > 0 ? "failed" : "passed";
    if (blocking.length > 0) run.status = "failed";
    const isShown = ends || blocking.some(({ isCaught }) => isCaught);
    if (
      tab &&
      needsBrowser(step) &&
      (isShown || (this.stage.shows && !this.flow.isLogin && isLastOnPage(this.flow, at)))
    )
      await this.portray(tab, record, isShown ? blocking[0] : undefined);
    faults.push(...[...fresh, ...failure].map((fault) => ({ ...fault, step: at })));
    return !ends;
  }

  /**
   * A page that signs in by script is done when its form has gone, unless a step has said
   * otherwise.
   */
  private async untilSignedIn(): Promise<void> {
    const { tab } = this.actor.user;
    const last = this.flow.steps.at(-1) as Step;
    if (!tab || !("click" in last || "press" in last)) return;
    const until = Date.now() + this.stage.planned.app.stepTimeout * 1000;
    while (Date.now() < until && (await tab.asksForPassword())) await sleep(POLL_MS);
    await tab.settle();
  }

  /** For a login that went through, gives what it brought. */
  async drive(): Promise<SignedIn | undefined> {
    const { actor, flow, driven } = this;
    try {
      let goesOn = true;
      for (const [at, step] of flow.steps.entries()) goesOn &&= await this.take(step, at);
      if (flow.isGuess && !driven.whyUnchecked) driven.landing = await actor.landing();
      if (!goesOn) return undefined;
      if (flow.isLogin) {
        await this.untilSignedIn();
        await actor.noteAccess(flow.steps.length - 1, true);
        return { credentials: await actor.user.credentials(), saved: actor.saved };
      }
      // A login form that stood in the way is not the page whose look is wanted.
      const wasTurnedAway =
        driven.landing?.asksForPassword &&
        flow.steps.every((step) => !("open" in step) || step.open !== driven.landing?.path);
      if (driven.run.status === "passed" && !wasTurnedAway) await actor.leavePage();
      return undefined;
    } finally {
      await actor.close();
    }
  }
}

export async function drive(
  flow: Flow,
  stage: Stage,
): Promise<Driven & { signedIn: SignedIn | undefined }> {
  const driver = new Driver(flow, stage);
  const signedIn = await driver.drive();
  return { ...driver.driven, signedIn };
}
