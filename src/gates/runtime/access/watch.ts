import type { Flow } from "../../../config/flows.ts";
import { digest } from "../../../system/digest.ts";
import type { Fault } from "../fault.ts";
import type { Sighting, Stage } from "../flows/stage.ts";
import { isOneOf } from "../sources/addresses.ts";
import { carriesKey, isAmong, isAsset, mayDoHarm, placeOf, queryOf, routeOf } from "./addresses.ts";
import { isHtml, isSuccess } from "./content.ts";
import type { AccessHistory, Entry, Revisit, Tried } from "./history.ts";
import { type Reply, requestAsNobody, tryAsNobody } from "./stranger.ts";

const MOST_TRIED = 100;
const MOST_LOOKS = 12;
const MOST_OF_ROUTE = 3;

interface Seen extends Sighting {
  key: string;
  route: string;
  isTried?: boolean;
}

export type Widening = Fault & Pick<Sighting, "flow" | "step">;

const spellsOut = ({ steps }: Flow, address: string): boolean =>
  steps.some(
    (step) =>
      ("open" in step && step.open === address) ||
      ("request" in step && step.request.replace(/^GET +/, "") === address),
  );

function wideningOf(seen: Seen, before: Entry["answer"], now: Reply): Widening | undefined {
  const { route, user, flow, step, isPage } = seen;
  const what = isPage ? `the page ${route}` : `GET ${route}`;
  const fault = { rule: "access-widened", flow, step };
  const accept = `If the user wants it open to all, list ${route} under the app's \`public\`.`;
  if (before === "refused" && now.answer === "served")
    return {
      ...fault,
      message: `${what} needed a login at the last verified run, and is now served without one`,
      detail: [`With no login it answers ${now.status}, with what ${user} got.`, accept],
    };
  if (before === "refused" && now.answer === "other")
    return {
      ...fault,
      isWarning: true,
      message: `${what} no longer asks for a login, though it does not show what ${user} got`,
      detail: [accept],
    };
  // A handler that has lost its guard most often trips over the missing user.
  if (before === "refused" && now.answer === "failed")
    return {
      ...fault,
      isWarning: true,
      message: `${what} refused a visitor with no login before, and now answers ${now.status}`,
    };
  if (before !== "other" || !now.isWhole) return undefined;
  const message = `${what} now shows all that ${user} got to a visitor with no login`;
  return { ...fault, isWarning: true, message };
}

/** Collects what a run got under its logins, and tries it as nobody. */
export class AccessWatch {
  readonly tried: Tried[] = [];
  readonly widenings: Widening[] = [];
  readonly counts = { tried: 0, refused: 0, untried: 0 };
  private readonly history: AccessHistory;
  private readonly deadline: number;
  private readonly seen = new Map<string, Seen>();
  private readonly timesMet = new Map<string, number>();
  private looks = 0;

  constructor(history: AccessHistory, deadline = Infinity) {
    this.history = history;
    this.deadline = deadline;
  }

  add(sighting: Sighting, { origins, mask, planned }: Stage): void {
    const { got, saved, flow } = sighting;
    const { url } = got;
    if (!isOneOf(origins, url) || !isSuccess(got) || isAsset(url) || mayDoHarm(url)) return;
    const { search } = new URL(url);
    if (carriesKey(url) || isAmong(planned.public, url) || mask(search) !== search) return;
    const app = origins.findLastIndex((origin) => isOneOf([origin], url)) - origins.length;
    const keyOf = (...parts: unknown[]): string =>
      digest(JSON.stringify([app, isHtml(got), ...parts]));
    const exact = keyOf(placeOf(url), search);
    const known = this.seen.get(exact);
    if (known) {
      if (sighting.isPage || !known.isPage) Object.assign(known, { got, isPage: sighting.isPage });
      return;
    }
    const [route, query] = [routeOf(url, saved), queryOf(url, saved)];
    // One route may hold public records and private ones, so a record goes by where it was met.
    const place = keyOf(route, query, flow.name);
    const nth = this.timesMet.get(place) ?? 0;
    this.timesMet.set(place, nth + 1);
    const isFixed = !`${route}${query}`.includes(":id") || spellsOut(flow, placeOf(url) + search);
    const key = isFixed ? exact : keyOf(place, nth);
    if (nth < MOST_OF_ROUTE || isFixed) this.seen.set(exact, { ...sighting, key, route });
  }

  /**
   * The addresses that were refused before and may be open now, where no login has been in this
   * run. A page of the change that lets nobody in is not opened as a login.
   */
  async unvisited(changedPages: string[], stage: Stage): Promise<Revisit[]> {
    const routes = new Set([...this.seen.values()].map(({ route }) => route));
    const found: Revisit[] = [];
    for (const revisit of this.history.revisits.slice(-MOST_TRIED)) {
      const { path, user, byServer } = revisit;
      const url = stage.server.url + path;
      const isGone = !stage.logins.names.includes(user) || Date.now() > this.deadline;
      if (isGone || routes.has(path) || isAmong(stage.planned.public, url)) continue;
      const got = byServer && (await requestAsNobody(url, "text/html", stage).catch(() => {}));
      if (got ? isSuccess(got) : changedPages.includes(path)) found.push(revisit);
    }
    return found.slice(0, MOST_LOOKS);
  }

  private keep(seen: Seen, reply: Reply, stage: Stage): void {
    const { key, route, user, got } = seen;
    const { answer, status } = reply;
    const before = this.history.answerTo(key);
    const widening = before && wideningOf(seen, before, reply);
    this.counts.tried++;
    if (answer === "refused") this.counts.refused++;
    if (widening) this.widenings.push(widening);
    // No answer replaces a refusal, or a route could be opened in two quiet steps.
    if (answer === "failed" || (before === "refused" && answer !== "refused")) return;
    const isPlain = answer === "refused" && got.url === stage.server.url + stage.mask(route);
    const revisit = isPlain ? { path: route, user, byServer: status >= 300 } : undefined;
    this.tried.push({ key, entry: { answer, revisit } });
  }

  /** Tries what has not been tried. Those that were refused before go first. */
  async tryAll(stage: Stage): Promise<void> {
    const wasRefused = ({ key }: Seen): number => Number(this.history.answerTo(key) === "refused");
    const waiting = [...this.seen.values()].filter(({ isTried }) => !isTried);
    for (const seen of waiting.sort((a, b) => wasRefused(b) - wasRefused(a))) {
      seen.isTried = true;
      const hasRoom = this.counts.tried < MOST_TRIED && Date.now() < this.deadline;
      const mayLook = seen.isPage ? () => this.looks++ < MOST_LOOKS : undefined;
      const reply = hasRoom && (await tryAsNobody(seen, mayLook, stage).catch(() => {}));
      if (reply) this.keep(seen, reply, stage);
      else this.counts.untried++;
    }
  }
}
