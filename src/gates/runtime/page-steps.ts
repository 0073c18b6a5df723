import type { URL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import type { Locator, Page } from "playwright-core";
import type { Step, Target } from "../../config/flows.ts";
import { causeOf } from "../../model/failure.ts";
import { type Failed, unmet } from "./fault.ts";
import type { Tab } from "./tab.ts";

/** A development server compiles a page on its first request. */
const OPEN_MS = 30_000;

export function locate(page: Page, { role, name, label, text, placeholder, testId, css = "" }: Target, exact = false): Locator {
  if (role) return page.getByRole(role as Parameters<Page["getByRole"]>[0], { name, exact });
  if (label !== undefined) return page.getByLabel(label, { exact });
  if (text !== undefined) return page.getByText(text, { exact });
  if (placeholder !== undefined) return page.getByPlaceholder(placeholder, { exact });
  return testId ? page.getByTestId(testId) : page.locator(css);
}

export function describeTarget({ role, name, label, text, placeholder, testId, css }: Target): string {
  const [kind, value] = Object.entries({ label, text, placeholder, "test id": testId, css }).find(
    ([, given]) => given !== undefined,
  ) ?? [role, name];
  return value === undefined ? `a ${kind}` : `${kind} "${value}"`;
}

/** Of several matches, the one whose name is exactly the wanted one. */
async function theOne(page: Page, target: Target, timeout: number): Promise<Locator> {
  const all = locate(page, target).filter({ visible: true });
  await all
    .first()
    .waitFor({ timeout })
    .catch(async () => {
      const hidden = await locate(page, target).count();
      throw unmet(
        `${describeTarget(target)} was not found`,
        `${describeTarget(target)} on the page`,
        hidden > 0 ? "it is there, but hidden" : "no such element",
      );
    });
  if (target.nth) return all.nth(target.nth - 1);
  const count = await all.count();
  const exact = locate(page, target, true).filter({ visible: true });
  if (count <= 1 || (await exact.count()) === 1) return count <= 1 ? all : exact;
  throw unmet(`${describeTarget(target)} is ambiguous`, "one element; `nth` chooses among several", `${count} elements`);
}

/** Playwright's log of an action holds the reason why it never could act. */
function obstacleOf(error: unknown, target: Target): Failed {
  const lines = stripVTControlCharacters(causeOf(error))
    .split("\n")
    .map((line) => line.replace(/^\s*-\s*/, ""));
  const cover = lines.findLast((line) => line.includes("intercepts pointer events"))?.replace(/ intercepts pointer events/, "");
  const reason = lines.findLast((line) =>
    /is not (?:visible|enabled|stable|editable)|did not find some options|outside of the viewport/.test(line),
  );
  return unmet(
    `${describeTarget(target)} ${cover ? "is covered" : "cannot be used"}`,
    "an element that a user can operate",
    cover ? `covered by ${cover}` : (reason ?? lines[0] ?? ""),
  );
}

async function act(page: Page, target: Target, timeout: number, action: (element: Locator) => Promise<unknown>): Promise<void> {
  const element = await theOne(page, target, timeout);
  await action(element).catch((error) => Promise.reject(obstacleOf(error, target)));
}

async function see(page: Page, target: Target, isWanted: boolean, timeout: number): Promise<void> {
  const element = locate(page, target)
    .filter({ visible: true })
    .nth((target.nth ?? 1) - 1);
  await element.waitFor({ state: isWanted ? "attached" : "detached", timeout }).catch(async () => {
    const text = (
      await page
        .locator("body")
        .innerText({ timeout: 1000 })
        .catch(() => "")
    )
      .replace(/\s+/g, " ")
      .trim()
      .slice(0, 300);
    const what = describeTarget(target);
    throw isWanted
      ? unmet(`${what} is not shown`, `${what} on the page`, text ? `the page reads "${text}"` : "the page has no text")
      : unmet(`${what} is shown`, `no ${what}`, "it is on the page");
  });
}

/** Gives the status of the page that an `open` loaded. */
export async function runPageStep(tab: Tab, step: Step, base: string, timeout: number): Promise<number | undefined> {
  const { page } = tab;
  page.setDefaultTimeout(timeout);
  if ("open" in step) {
    const response = await page
      .goto(step.open.startsWith("/") ? base + step.open : step.open, { timeout: step.timeout ? timeout : OPEN_MS })
      .catch((error) => {
        throw unmet(`${step.open} did not load`, "a page", causeOf(error).split("\n")[0] ?? "");
      });
    return response?.status();
  }
  if ("click" in step) await act(page, step.click, timeout, (element) => element.click());
  else if ("fill" in step) await act(page, step.fill, timeout, (element) => element.fill(step.fill.with));
  else if ("select" in step) await act(page, step.select, timeout, (element) => element.selectOption(step.select.option));
  else if ("check" in step) await act(page, step.check, timeout, (element) => element.setChecked(step.check.checked));
  else if ("press" in step) await page.keyboard.press(step.press);
  else if ("see" in step) await see(page, step.see, true, timeout);
  else if ("notSee" in step) await see(page, step.notSee, false, timeout);
  else if ("viewport" in step) await page.setViewportSize(step.viewport);
  else if ("url" in step) {
    const matches = ({ pathname, search, hash, href }: URL): boolean =>
      [pathname, pathname + search, pathname + search + hash, href].some(
        (one) => one === step.url || decodeURI(one) === step.url,
      );
    await page
      .waitForURL(matches, { waitUntil: "commit" })
      .catch(() => Promise.reject(unmet("the address is another", step.url, tab.pathOf(page.url()))));
  }
  return undefined;
}
