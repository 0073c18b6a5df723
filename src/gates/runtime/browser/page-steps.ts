import type { URL } from "node:url";
import type { Locator, Response } from "playwright-core";
import type { Step } from "../../../config/flows.ts";
import { causeOf } from "../../../model/failure.ts";
import { unmet } from "../fault.ts";
import { act, notSee, see } from "./elements.ts";
import type { Tab } from "./tab.ts";

export interface Opened {
  status: number | undefined;
  /** False for a download, a stream or an empty answer, which leave nothing to look at. */
  isPage: boolean;
}

export async function openPage({ page }: Tab, url: string, timeout: number): Promise<Opened> {
  let last: Response | undefined;
  const remember = (response: Response): void => {
    if (response.request().isNavigationRequest() && response.frame() === page.mainFrame())
      last = response;
  };
  const isStream = (): boolean => !!last?.headers()["content-type"]?.includes("event-stream");
  page.on("response", remember);
  try {
    await page.goto(url, { timeout, waitUntil: "commit" });
    if (!isStream()) await page.waitForLoadState("load", { timeout });
    return { status: last?.status(), isPage: !isStream() };
  } catch (error) {
    const [cause = ""] = causeOf(error).split("\n");
    const isEmpty =
      last?.status() === 204 ||
      (cause.includes("RESPONSE_CODE_FAILURE") && (last?.status() ?? 0) >= 400);
    if (cause.includes("Download is starting") || isEmpty)
      return { status: last?.status(), isPage: false };
    throw unmet(`${url.replace(/^\w+:\/\/[^/]+/, "")} did not load`, "a page", cause);
  } finally {
    page.off("response", remember);
  }
}

async function waitForAddress(tab: Tab, wanted: string): Promise<void> {
  const matches = ({ pathname, search, hash, href }: URL): boolean =>
    [pathname, pathname + search, pathname + search + hash, href].some(
      (one) => one === wanted || decodeURI(one) === wanted,
    );
  await tab.page
    .waitForURL(matches, { waitUntil: "commit" })
    .catch(() => Promise.reject(unmet("the address is another", wanted, tab.path)));
}

/**
 * Any step on the page but `open` and `screenshot`. `hide` hears of what is typed as a password.
 */
export async function runPageStep(
  tab: Tab,
  step: Step,
  timeout: number,
  hide: (value: string) => void,
): Promise<void> {
  const { page } = tab;
  tab.context.setDefaultTimeout(timeout);
  const fill = async (element: Locator, value: string): Promise<void> => {
    const [type] = await Promise.all([element.getAttribute("type"), element.fill(value)]);
    if (type === "password") hide(value);
  };
  if ("click" in step) await act(page, step.click, timeout, (element) => element.click());
  else if ("fill" in step)
    await act(page, step.fill, timeout, (element) => fill(element, step.fill.with));
  else if ("select" in step)
    await act(page, step.select, timeout, (element) => element.selectOption(step.select.option));
  else if ("check" in step)
    await act(page, step.check, timeout, (element) => element.setChecked(step.check.checked));
  else if ("press" in step) await page.keyboard.press(step.press);
  else if ("see" in step) await see(page, step.see, timeout);
  else if ("notSee" in step) await notSee(page, step.notSee, timeout);
  else if ("viewport" in step) await page.setViewportSize(step.viewport);
  else if ("url" in step) await waitForAddress(tab, step.url);
}
