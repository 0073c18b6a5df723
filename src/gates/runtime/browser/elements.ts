import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import type { Frame, Locator, Page } from "playwright-core";
import type { Target } from "../../../config/flows.ts";
import { causeOf } from "../../../model/failure.ts";
import { shortened } from "../../../report/plain.ts";
import { type Failed, unmet } from "../fault.ts";

const POLL_MS = 20;
const UNUSABLE =
  /is not (?:visible|enabled|stable|editable)|did not find some options|outside of the viewport/;

export function locate(
  page: Page | Frame,
  { role, name, label, text, placeholder, testId, css = "" }: Target,
  exact = false,
): Locator {
  if (role) return page.getByRole(role as Parameters<Page["getByRole"]>[0], { name, exact });
  if (label !== undefined) return page.getByLabel(label, { exact });
  if (text !== undefined) return page.getByText(text, { exact });
  if (placeholder !== undefined) return page.getByPlaceholder(placeholder, { exact });
  return testId ? page.getByTestId(testId) : page.locator(css);
}

export function describeTarget({
  role,
  name,
  label,
  text,
  placeholder,
  testId,
  css,
}: Target): string {
  const [kind, value] = Object.entries({ label, text, placeholder, "test id": testId, css }).find(
    ([, given]) => given !== undefined,
  ) ?? [role, name];
  return value === undefined ? `a ${kind}` : `${kind} "${value}"`;
}

async function isOnScreen(frame: Frame): Promise<boolean> {
  const parent = frame.parentFrame();
  return !parent || ((await (await frame.frameElement()).isVisible()) && isOnScreen(parent));
}

interface Match {
  frame: Frame;
  count: number;
}

/**
 * The first document that shows the target: the page, one of its frames, or a popup. "unknown" is
 * for a moment in which one of them is being replaced.
 */
async function search(page: Page, target: Target): Promise<Match | "none" | "unknown"> {
  let result: "none" | "unknown" = "none";
  for (const frame of page
    .context()
    .pages()
    .flatMap((one) => one.frames())) {
    try {
      const count = await locate(frame, target).filter({ visible: true }).count();
      if (count >= (target.nth ?? 1) && (await isOnScreen(frame))) return { frame, count };
    } catch (error) {
      if (/selector/i.test(causeOf(error))) throw error;
      if (!frame.isDetached()) result = "unknown";
    }
  }
  return result;
}

/** Gives the last result, which is the wanted one unless the time ran out. */
async function waitUntil(
  page: Page,
  target: Target,
  isWanted: boolean,
  timeout: number,
): Promise<Match | "none" | "unknown"> {
  const until = Date.now() + timeout;
  for (;;) {
    const found = await search(page, target);
    const isMet = isWanted ? typeof found === "object" : found === "none";
    if (isMet || Date.now() > until || page.isClosed()) return found;
    await sleep(POLL_MS);
  }
}

/** Of several matches, the one whose name is exactly the wanted one. */
async function theOne(page: Page, target: Target, timeout: number): Promise<Locator> {
  const what = describeTarget(target);
  const found = await waitUntil(page, target, true, timeout);
  if (typeof found !== "object") {
    const isHidden = (await locate(page, target).count()) >= (target.nth ?? 1);
    throw unmet(
      `${what} was not found`,
      `${what} on the page`,
      isHidden ? "it is there, but hidden" : "no such element",
    );
  }
  const all = locate(found.frame, target).filter({ visible: true });
  if (target.nth) return all.nth(target.nth - 1);
  if (found.count === 1) return all;
  const exact = locate(found.frame, target, true).filter({ visible: true });
  if ((await exact.count()) === 1) return exact;
  throw unmet(
    `${what} is ambiguous`,
    "one element; `nth` chooses among several",
    `${found.count} elements`,
  );
}

/** Playwright's log of an action holds the reason why it never could act. */
function obstacleOf(error: unknown, target: Target): Failed {
  const lines = stripVTControlCharacters(causeOf(error))
    .split("\n")
    .map((line) => line.replace(/^\s*-\s*/, ""));
  const cover = lines
    .findLast((line) => line.includes("intercepts pointer events"))
    ?.replace(/ intercepts pointer events/, "");
  const reason = lines.findLast((line) => UNUSABLE.test(line));
  return unmet(
    `${describeTarget(target)} ${cover ? "is covered" : "cannot be used"}`,
    "an element that a user can operate",
    cover ? `covered by ${cover}` : (reason ?? lines[0] ?? ""),
  );
}

export async function act(
  page: Page,
  target: Target,
  timeout: number,
  action: (element: Locator) => Promise<unknown>,
): Promise<void> {
  const element = await theOne(page, target, timeout);
  await action(element).catch((error) => {
    // A popup's button often closes it.
    if (!element.page().isClosed() || page.isClosed()) throw obstacleOf(error, target);
  });
}

export async function see(page: Page, target: Target, timeout: number): Promise<void> {
  if (typeof (await waitUntil(page, target, true, timeout)) === "object") return;
  const body = await page
    .locator("body")
    .innerText({ timeout: 1000 })
    .catch(() => "");
  const text = shortened(body.replace(/\s+/g, " ").trim(), 300);
  const what = describeTarget(target);
  throw unmet(
    `${what} is not shown`,
    `${what} on the page`,
    text ? `the page reads "${text}"` : "the page has no text",
  );
}

export async function notSee(page: Page, target: Target, timeout: number): Promise<void> {
  if ((await waitUntil(page, target, false, timeout)) === "none") return;
  const what = describeTarget(target);
  throw unmet(`${what} is shown`, `no ${what}`, "it is on the page");
}
