import * as v from "valibot";
import type { PageLook } from "../../../model/app-run.ts";
import { count } from "../../../report/plain.ts";
import { digest } from "../../../system/digest.ts";
import type { Repo } from "../../../system/git/repo.ts";
import type { Store } from "../../../system/storage/store.ts";
import type { Tab } from "../browser/tab.ts";
import { fileNameOf, keep } from "../evidence.ts";
import type { Fault } from "../fault.ts";
import { FINGERPRINT } from "./in-page.ts";
import { Flaws, measureLook, PHONE_WIDTH } from "./measure.ts";

const Look = v.object({ at: v.number(), fingerprint: v.string(), image: v.string(), flaws: Flaws });
type Look = v.InferOutput<typeof Look>;

const MOST_PAGES = 30;
const LONGEST_ELEMENT = 160;
const MOST_ELEMENTS = 3;
/** Enough that the look from before a turn outlasts the runs of `verify` in it. */
const KEPT_LOOKS = 8;
const NO_FLAWS: Flaws = { overflow: { pixels: 0, element: "" }, violations: [] };
const overflows = ({ overflow }: Flaws): boolean => overflow.pixels > 1;

export interface LookedAt {
  path: string;
  record: string;
}

interface Seen extends LookedAt {
  earlier: Look[];
  before: Look | undefined;
  now: Look;
}

function newFaults(path: string, before: Flaws, now: Flaws): Fault[] {
  const faults: Fault[] = [];
  if (overflows(now) && !overflows(before)) {
    const { pixels, element } = now.overflow;
    const detail = [`By ${pixels} px${element && `, at ${element}`}`];
    faults.push({
      rule: "page-overflows",
      message: `${path} scrolls sideways at ${PHONE_WIDTH} px`,
      detail,
    });
  }
  for (const { id, help, elements } of now.violations) {
    const earlierOnes = before.violations.find((old) => old.id === id)?.elements ?? [];
    // Counted, since an element that was only reworded has other markup.
    if (elements.length <= earlierOnes.length) continue;
    const fresh = elements
      .filter((element) => !earlierOnes.includes(element))
      .slice(0, MOST_ELEMENTS);
    const message =
      `${path}: ${help} (${id}, ` +
      `${count(elements.length - earlierOnes.length, "new element")})`;
    faults.push({ rule: "page-inaccessible", message, detail: fresh });
  }
  return faults;
}

/** How the pages of one run look, beside how they did at the last verified one. */
export class Looks {
  private readonly store: Store;
  private readonly app: string;
  private readonly turnStart: number;
  private readonly seen = new Map<string, Seen>();

  /** A stop compares with the time before its turn, whatever the agent verified meanwhile. */
  constructor(store: Store, app: string, turnStart = Infinity) {
    this.store = store;
    this.app = app;
    this.turnStart = turnStart;
  }

  private historyOf(record: string): Pick<Seen, "earlier" | "before"> {
    const earlier = this.store.readIfSound(record, v.array(Look)) ?? [];
    return { earlier, before: earlier.findLast(({ at }) => at <= this.turnStart) ?? earlier[0] };
  }

  get pages(): LookedAt[] {
    return [...this.seen.values()].map(({ path, record }) => ({ path, record }));
  }

  /** Takes up the looks of a run that is not repeated. */
  recall(pages: LookedAt[]): void {
    for (const { path, record } of pages) {
      const { earlier, before } = this.historyOf(record);
      const now = earlier.at(-1);
      const isFirst = now === before && (now?.at ?? 0) > this.turnStart;
      if (now)
        this.seen.set(record, { path, record, earlier, before: isFirst ? undefined : before, now });
    }
  }

  async add(tab: Tab, user: string, mask: (text: string) => string): Promise<void> {
    const path = tab.path.replace(/\?.*/, "");
    const key = JSON.stringify([this.app, path, user, tab.page.viewportSize()]);
    const record = `looks/${digest(key)}.json`;
    if (this.seen.has(record) || this.seen.size >= MOST_PAGES || !path.startsWith("/")) return;
    const { earlier, before } = this.historyOf(record);
    const fingerprint = digest((await tab.ask<string>(FINGERPRINT)) ?? String(Date.now()));
    let now = earlier.findLast((look) => look.fingerprint === fingerprint);
    if (!now) {
      const measured = await measureLook(tab);
      if (!measured) return;
      const flaws = JSON.parse(JSON.stringify(measured.flaws), (_, item) =>
        typeof item === "string" ? mask(item).slice(0, LONGEST_ELEMENT) : item,
      );
      now = { at: 0, fingerprint, image: measured.image.toString("base64"), flaws };
    }
    this.seen.set(record, { path, record, earlier, before, now: { ...now, at: Date.now() } });
  }

  /** A page with no earlier look has new flaws only if the page itself is new. */
  faults(isNewPage: (path: string) => boolean): (Fault & { path: string })[] {
    return [...this.seen.values()].flatMap(({ path, before, now }) => {
      const old = before?.flaws ?? (isNewPage(path) ? NO_FLAWS : undefined);
      return old ? newFaults(path, old, now.flaws).map((fault) => ({ ...fault, path })) : [];
    });
  }

  /** Writes the images as evidence. */
  pictures(repo: Repo): PageLook[] {
    return [...this.seen.values()].map(({ path, before, now }, at) => {
      const write = (moment: string, { image }: Look): string =>
        keep(
          repo,
          `${this.app}/pages/${at + 1}-${fileNameOf(path)}.${moment}.jpg`,
          Buffer.from(image, "base64"),
        );
      return { path, before: before && write("before", before), after: write("after", now) };
    });
  }

  remember(): void {
    for (const { record, earlier, now } of this.seen.values()) {
      if (earlier.at(-1)?.fingerprint === now.fingerprint) continue;
      this.store.writeIfAble(record, [...earlier.slice(-KEPT_LOOKS), now]);
    }
  }
}
