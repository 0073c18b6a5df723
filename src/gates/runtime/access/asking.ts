import { READ_SHOWN } from "../browser/in-page.ts";
import { openPage } from "../browser/page-steps.ts";
import { type Tab, within } from "../browser/tab.ts";
import { gotOf, type Outgoing, send } from "../flows/request-step.ts";
import type { Stage } from "../flows/stage.ts";
import type { User } from "../flows/user.ts";
import { mayDoHarm } from "./addresses.ts";
import type { Got } from "./content.ts";

/** A guard in the page may let it show for a moment before it leads to the login. */
const STILL_MS = 350;
const CLOSING_MS = 5000;

export const getOf = (url: string, stage: Stage, accept = "*/*"): Outgoing => ({
  url,
  method: "GET",
  headers: { accept },
  timeout: stage.openMs,
  followsRedirects: false,
});

export async function ask(request: Outgoing, user: User, stage: Stage): Promise<Got> {
  const { canaries, origins } = stage;
  return gotOf(await send(request, { user, canaries, origins, faults: [] }));
}

/** What a tab shows now. */
export async function shownIn(tab: Tab): Promise<Got | undefined> {
  const shown = await tab.ask<Omit<Got, "status">>(READ_SHOWN);
  return shown && { ...shown, status: tab.traffic.document?.status ?? 200 };
}

/**
 * Opens a page in a tab of its own. What it throws at a stranger is no fault of the run. With
 * `onlyReads`, the page's scripts can send nothing but harmless GET requests.
 */
export async function look(
  url: string,
  user: User,
  stage: Stage,
  { onlyReads = false } = {},
): Promise<Got> {
  const tab = await user.takeOver(await stage.newTab());
  try {
    if (onlyReads)
      await tab.context.route(/^http/, (route) => {
        const request = route.request();
        const isData = /^(?:document|fetch|xhr)$/.test(request.resourceType());
        const isSafe = request.method() === "GET" && !(isData && mayDoHarm(request.url()));
        return (isSafe ? route.continue() : route.abort()).catch(() => {});
      });
    // A redirect to an outside login does not load, since the browser is kept off the network.
    const opened = await openPage(tab, url, stage.openMs).catch((error) =>
      tab.traffic.wasLedOutside ? undefined : Promise.reject(error),
    );
    if (!opened) return { url, status: 302, type: "", text: "" };
    const nothing = { url, status: opened.status ?? 200, type: "", text: "" };
    if (!opened.isPage) return nothing;
    await tab.settle(STILL_MS);
    if ((await tab.untilShown(stage.planned.app.stepTimeout * 1000)) === "late")
      await tab.settle(STILL_MS);
    return (await shownIn(tab)) ?? nothing;
  } finally {
    await within(CLOSING_MS, tab.close());
  }
}
