import { ANONYMOUS, type Flow } from "../../../config/flows.ts";
import type { Driven, Landing } from "../flows/stage.ts";
import type { Page } from "../pages.ts";

const REFUSALS = [401, 403];
const ABOUT_PASSWORDS = /log-?_?in|sign-?_?(?:in|up)|regist|passw|\bjoin\b/i;

export interface Visitor {
  logins: string[];
  /** Undefined when the run cannot go on. */
  drive(flow: Flow): Promise<Driven | undefined>;
  /** Makes a flow and its faults part of the result. */
  keep(driven: Driven): Promise<void>;
  textOf(file: string): string;
}

const bare = (path: string): string =>
  path.replace(/\?[^#]*/, "").replace(/\/(?:index\.html)?$/, "");

/** A language before the path, or a first child after it, is still that page. */
function isAt(landed: string, wanted: string): boolean {
  const [here, there] = [bare(landed), bare(wanted)];
  const withoutLanguage = here.replace(/^\/[a-z]{2}(?:-[A-Za-z]{2})?(?=\/|$)/, "");
  return [here, withoutLanguage].some(
    (one) => one === there || (there !== "" && one.startsWith(`${there}/`)),
  );
}

/** Why a visit did not show the page, if it did not. */
function obstacleOf(
  { status = 200, path, asksForPassword }: Landing,
  page: Page,
  mayAsk: boolean,
): string | undefined {
  if (status >= 400 && status < 500) return `it answered ${status}`;
  const isThere = isAt(path, page.path ?? "");
  const isLoginPage = isThere && bare(path) !== bare(page.path ?? "") && ABOUT_PASSWORDS.test(path);
  if (asksForPassword && (!isThere || isLoginPage || !mayAsk))
    return "the browser landed on a login form";
  return isThere ? undefined : `it led to ${path.replace(/\?.*/, "")}`;
}

export function flowTo(page: Page, user: string): Flow {
  const open = { open: page.path ?? "" };
  const isSignedIn = user !== ANONYMOUS;
  return {
    name: `page ${page.route}${isSignedIn ? ` as ${user}` : ""}`,
    file: page.file,
    steps: isSignedIn ? [{ as: user }, open] : [open],
    lineOf: () => page.line ?? 1,
    isGuess: true,
  };
}

/**
 * Opens a page as nobody and, where that is turned away, as each login in turn. Gives the reason
 * why it was never reached, if it was not.
 */
export async function visit(page: Page, visitor: Visitor): Promise<string | undefined> {
  const users = [ANONYMOUS, ...visitor.logins];
  const isAboutPasswords = ABOUT_PASSWORDS.test(page.route);
  let wasReached = false;
  for (const [at, user] of users.entries()) {
    const driven = await visitor.drive(flowTo(page, user));
    const isLast = at === users.length - 1;
    if (!driven?.landing) {
      if (driven) await visitor.keep(driven);
      if (wasReached || driven?.run.status === "failed") return undefined;
      return driven && !driven.whyUnchecked ? `the login ${user} failed` : "it could not be opened";
    }
    const { landing } = driven;
    // A form at the page's own address is the page's own if a user who signed in gets it too.
    const mayAsk =
      isAboutPasswords ||
      user !== ANONYMOUS ||
      (isLast && /password/i.test(visitor.textOf(page.file)));
    const obstacle = obstacleOf(landing, page, mayAsk);
    const isRefused = REFUSALS.includes(landing.status ?? 0) || landing.asksForPassword;
    const wantsLogin =
      user === ANONYMOUS ? !!obstacle || landing.hadRefusal : !!obstacle && isRefused;
    const goesOn = wantsLogin && !isLast;
    // What a page throws while it turns a stranger away says nothing of the page that was wanted.
    if (!obstacle || !goesOn || (landing.status ?? 0) >= 500) await visitor.keep(driven);
    wasReached ||= !obstacle;
    if (goesOn) continue;
    if (wasReached) return undefined;
    if (user !== ANONYMOUS) return `${obstacle}, also as ${users.slice(1, at + 1).join(" and ")}`;
    return isRefused ? `${obstacle}, and the app has no \`logins\`` : obstacle;
  }
  return undefined;
}
