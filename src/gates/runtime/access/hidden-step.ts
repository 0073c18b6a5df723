import { ANONYMOUS, type StepOf } from "../../../config/flows.ts";
import { shortened } from "../../../report/plain.ts";
import { isSecretName } from "../../../secrets/names.ts";
import { Failed, type Fault, unmet } from "../fault.ts";
import type { Outgoing } from "../flows/request-step.ts";
import type { Stage } from "../flows/stage.ts";
import { NOBODY, User } from "../flows/user.ts";
import { isAmong, isAsset, mayDoHarm, routeOf } from "./addresses.ts";
import { ask, getOf, look, shownIn } from "./asking.ts";
import { contentOf, type Got, isHtml, isSuccess } from "./content.ts";
import {
  bringsSubject,
  type Clues,
  hasText,
  isSameOutcome,
  isServed,
  leakOf,
  mayLeak,
} from "./leaks.ts";
import type { Opening, Sending, Trail } from "./trail.ts";

const MOST_DATA_REQUESTS = 10;
const MOST_QUOTED = 3;

const isCredential = (header: string): boolean =>
  /^(?:authorization|cookie)$|auth|token|session|api-?key|^x-user/i.test(header) ||
  isSecretName(header);

const headersWhere = (
  headers: Record<string, string>,
  isKept: (name: string) => boolean,
): Record<string, string> =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => isKept(name)));

const withoutCredentials = (request: Outgoing): Outgoing => ({
  ...request,
  headers: headersWhere(request.headers, (name) => !isCredential(name)),
});

/** Repeats what an owner last opened or requested, as each of the users that a step names. */
export class Hiding {
  private readonly step: StepOf<"hiddenFrom">;
  private readonly owner: User;
  private readonly stage: Stage;
  private readonly trail: Trail;
  private readonly clues: Clues;
  private readonly leaks: { name: string; what: string; lines: string[] }[] = [];
  private readonly doubts: Fault[] = [];

  constructor(step: StepOf<"hiddenFrom">, owner: User, trail: Trail, stage: Stage) {
    this.step = step;
    this.owner = owner;
    this.stage = stage;
    this.trail = trail;
    this.clues = trail.cluesWith(step.text);
  }

  private async userNamed(name: string): Promise<User> {
    const signedIn = name === ANONYMOUS ? undefined : await this.stage.logins.signIn(name);
    return new User(name, signedIn?.credentials ?? NOBODY, this.stage);
  }

  private async ownersTwin(): Promise<User> {
    return new User(this.owner.name, await this.owner.credentials(), this.stage);
  }

  private nameOf(method: string, url: string): string {
    return `${method} ${routeOf(url, this.clues.saved)}`;
  }

  /** Only the flow's own words are quoted, since the rest of a private answer may be a secret. */
  private note(name: string, what: string, other: Got, pieces: string[]): void {
    const { text, expected, written } = this.clues;
    const quoted = [...new Set(text ? [text] : [...expected, ...written])]
      .filter((one) => pieces.some((piece) => piece.includes(one)))
      .slice(0, MOST_QUOTED)
      .map((one) => shortened(JSON.stringify(one), 80));
    const content = quoted.length > 0 ? quoted.join(", ") : "the same content";
    this.leaks.push({
      name,
      what,
      lines: [`actual:   ${name} got ${other.status}, with ${content}`],
    });
  }

  private conclude(): void {
    const [first] = this.leaks;
    if (!first) return;
    const names = this.leaks.filter(({ what }) => what === first.what).map(({ name }) => name);
    const owner = this.owner.name === ANONYMOUS ? "the flow" : this.owner.name;
    throw new Failed(
      "access-not-checked",
      `${first.what} gives ${names.join(" and ")} what ${owner} got`,
      [
        "expected: a refusal, a redirect to a login, or other content",
        ...this.leaks.flatMap(({ lines }) => lines),
      ],
    );
  }

  private requireContent(own: Got): void {
    const { text } = this.clues;
    if (own.status >= 400)
      throw unmet("the owner was refused too", "an answer to hide", `the status ${own.status}`);
    if (text !== undefined && !hasText(own, text))
      throw unmet("the owner did not get the text either", text, "an answer without it");
  }

  /** Says whether it leaked. */
  private async compare(
    name: string,
    what: string,
    [own, other]: [Got, Got],
    again: () => Promise<Got>,
  ): Promise<boolean> {
    const isDoubtful = this.clues.text === undefined && isServed(other, own);
    if (isDoubtful && contentOf(own).all.length + contentOf(other).all.length === 0)
      throw unmet(
        `${what} is empty for the owner and for ${name}, which proves nothing`,
        "some of the owner's data; for a page that scripts fill, use `open`",
        "no content",
      );
    const leak =
      leakOf(own, other, this.clues) ??
      (isDoubtful ? leakOf(own, other, this.clues, await again()) : undefined);
    if (leak) this.note(name, what, other, leak);
    else if (mayLeak(own, other, this.clues))
      this.doubts.push({
        rule: "access-not-checked",
        isWarning: true,
        message: `${what} gives ${name} much of what the owner got`,
        detail: ["Give the step a `text` that only the owner may see, which settles it."],
      });
    return !!leak;
  }

  private async checkRequest({ request, got, earlier }: Sending): Promise<void> {
    const { stage, owner } = this;
    const what = this.nameOf(request.method, request.url);
    this.requireContent(got);
    for (const name of this.step.hiddenFrom) {
      if (earlier && !earlier.has(name)) continue;
      const other =
        earlier?.get(name) ??
        (await ask(withoutCredentials(request), await this.userNamed(name), stage));
      if (request.method !== "GET" && isServed(other, got)) this.trail.forgetWritten();
      if (request.method === "GET" || this.clues.text !== undefined)
        await this.compare(name, what, [got, other], () => ask(request, owner, stage));
      else if (isSameOutcome(got, other)) this.note(name, what, other, []);
    }
  }

  /** A page that turns a user away may leave its data open to them. */
  private async checkData(user: User, data: Got[]): Promise<void> {
    const { stage } = this;
    // A script adds the user's token by itself, so it is taken from what their page sent.
    const headers = headersWhere(user.tab?.traffic.scriptHeaders ?? {}, isCredential);
    for (const own of data) {
      const request = getOf(own.url, stage, own.type);
      const asker = await this.userNamed(user.name);
      const other = await ask(
        { ...request, headers: { ...request.headers, ...headers } },
        asker,
        stage,
      );
      const leak = leakOf(own, other, this.clues);
      if (leak)
        return this.note(user.name, `the page's ${this.nameOf("GET", own.url)}`, other, leak);
    }
  }

  private async checkPage({ url, hasActed, fetchedBefore }: Opening): Promise<void> {
    const { stage, owner, clues } = this;
    const viewer = hasActed ? await this.ownersTwin() : owner;
    const own = hasActed ? await look(url, viewer, stage) : owner.tab && (await shownIn(owner.tab));
    if (!own) throw new Failed("step-failed", "the page stopped answering");
    if (!isHtml(own)) return this.checkFile(url);
    this.requireContent(own);
    const fetched = await viewer.tab?.traffic.answersFrom(hasActed ? 0 : fetchedBefore);
    const data = (fetched ?? [])
      .filter((one) => !isAsset(one.url) && !mayDoHarm(one.url) && bringsSubject(one, own, clues))
      .filter((one) => !isAmong(stage.planned.public, one.url))
      .slice(0, MOST_DATA_REQUESTS);
    let second: Got | undefined;
    const again = async (): Promise<Got> => {
      second ??= await look(url, await this.ownersTwin(), stage);
      return second;
    };
    for (const name of this.step.hiddenFrom) {
      const user = await this.userNamed(name);
      const other = await look(url, user, stage);
      if (!(await this.compare(name, routeOf(url, clues.saved), [own, other], again)))
        await this.checkData(user, data);
    }
  }

  private async checkFile(url: string): Promise<void> {
    const request = { ...getOf(url, this.stage), followsRedirects: true };
    return this.checkRequest({ request, got: await ask(request, this.owner, this.stage) });
  }

  /** Throws for a leak, and gives warnings for what may be one. */
  async check(last: Opening | Sending): Promise<Fault[]> {
    if ("request" in last) await this.checkRequest(last);
    else if (last.isPage) await this.checkPage(last);
    else await this.checkFile(last.url);
    this.conclude();
    return this.doubts;
  }

  /**
   * The others send a DELETE before the owner does, since afterwards nothing is left to refuse
   * them. Gives the answers that only the owner's own can explain.
   */
  async tryDeleting(request: Outgoing): Promise<Map<string, Got>> {
    const { stage, owner } = this;
    const reading = { ...request, method: "GET", body: undefined };
    const read = (): Promise<Got> => ask(reading, owner, stage);
    const isReadable = isSuccess(await read());
    const answers = new Map<string, Got>();
    for (const name of this.step.hiddenFrom) {
      const other = await ask(withoutCredentials(request), await this.userNamed(name), stage);
      if (!isReadable) answers.set(name, other);
      else if (!isSuccess(await read()))
        throw new Failed(
          "access-not-checked",
          `${this.nameOf("DELETE", request.url)} lets ${name} delete what is not theirs`,
          ["expected: a refusal", `actual:   ${name} got ${other.status}, and the record is gone`],
        );
    }
    return answers;
  }
}
